"""What an organiser defines: the same fields in the API, the admin and a file."""

from datetime import datetime, timedelta
from typing import Any, Literal

from msgspec import Struct, structs

from duels.rules.settings import Rules

Format = Literal["single_elimination", "double_elimination", "round_robin", "swiss"]
Scoring = Literal["wins", "points"]
Seeding = Literal["random", "rating", "entry"]
EntryPolicy = Literal["open", "staff"]

MAX_PLAYERS = 4_096
MAX_GROUP = 32
MAX_SWISS_ROUNDS = 20
COMMON_OPTIONS = ("format", "duels", "scoring", "break_seconds", "advance")
FORMAT_OPTIONS: dict[Format, tuple[str, ...]] = {
    "single_elimination": ("third_place",),
    "double_elimination": ("reset",),
    "round_robin": ("groups", "legs"),
    "swiss": ("rounds",),
}


class StagePlan(Struct, frozen=True):
    format: Format
    duels: int = 1
    scoring: Scoring = "wins"
    break_seconds: int = 0
    advance: int | None = None
    third_place: bool = False
    reset: bool = True
    groups: int = 1
    legs: int = 1
    rounds: int | None = None

    @property
    def is_knockout(self) -> bool:
        return self.format in ("single_elimination", "double_elimination")

    def groups_for(self, players: int) -> int:
        """Fewer than planned, if that many would leave someone alone."""
        return max(1, min(self.groups, players // 2))

    def advancing_from(self, players: int) -> int:
        return min(players, (self.advance or 1) * self.groups_for(players))

    def as_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COMMON_OPTIONS + FORMAT_OPTIONS[self.format]}


class Definition(Struct, frozen=True):
    name: str
    stages: tuple[StagePlan, ...]
    starts_at: datetime | None = None
    max_players: int | None = None
    entry: EntryPolicy = "open"
    check_in_minutes: int | None = None
    start_seconds: int = 600
    seeding: Seeding = "random"
    rules: dict[str, int] = {}

    @property
    def capacity(self) -> int:
        first = self.stages[0]
        room = first.groups * MAX_GROUP if first.format == "round_robin" else MAX_PLAYERS
        return self.max_players or min(room, MAX_PLAYERS)

    @property
    def check_in_opens_at(self) -> datetime | None:
        if self.starts_at and self.check_in_minutes:
            return self.starts_at - timedelta(minutes=self.check_in_minutes)
        return None

    def duel_rules(self, site: Rules) -> Rules:
        return structs.replace(site, start_seconds=self.start_seconds, **self.rules)

    def as_fields(self) -> dict[str, Any]:
        """What `parse` reads back as the same definition."""
        return structs.asdict(self) | {"stages": [stage.as_fields() for stage in self.stages]}
