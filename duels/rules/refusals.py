"""Saying no, with a stable code and a sentence that says what to do."""

from collections.abc import Mapping
from typing import Literal

Code = Literal[
    "invalid_request",
    "invalid_bet",
    "insufficient_points",
    "private_table",
    "unauthenticated",
    "forbidden",
    "hidden",
    "not_found",
    "method_not_allowed",
    "illegal_action",
    "game_over",
    "not_started",
    "not_your_turn",
    "stale_step",
    "seat_taken",
    "wrong_status",
    "name_taken",
    "tournament_full",
    "too_many_duels",
    "play_has_begun",
    "cursor_expired",
    "too_many_tournaments",
    "key_reused",
    "in_progress",
    "external_id_taken",
    "request_timeout",
    "too_large",
    "headers_too_large",
    "rate_limited",
    "server_error",
    "unavailable",
]


class Refusal(Exception):
    def __init__(self, code: Code, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


class Invalid(Refusal):
    """Input of the wrong shape, with the cause for each field."""

    def __init__(self, errors: Mapping[str, str]) -> None:
        super().__init__("invalid_request", " ".join(f"{field}: {why}" for field, why in errors.items()))
        self.errors = dict(errors)
