"""A stream outlasts the request that signed it in, so its token or session is checked again and again."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone
from rest_framework.request import Request

from duels.players import tokens
from duels.players.models import Player
from ledger import clock, sql

_TOKENS = """SELECT t.digest FROM players_token t JOIN players_player p ON p.id = t.player_id
    WHERE t.digest {0} AND p.is_active AND (t.expires_at IS NULL OR t.expires_at > ?)"""
_SESSIONS = "SELECT session_key FROM django_session WHERE session_key {0} AND expire_date > ?"
_PASSWORDS = "SELECT id, password FROM players_player WHERE id {0} AND is_active"


class SignIn(NamedTuple):
    """A token's digest, or else a session's key and the password hash that the session is signed with."""

    player: int
    token: str | None = None
    session: str | None = None
    password: str | None = None


def sign_in_of(request: Request) -> SignIn | None:
    player = request.user
    if not isinstance(player, Player):
        return None
    if isinstance(request.auth, str):
        return SignIn(player.pk, token=tokens.digest(request.auth))
    return SignIn(player.pk, session=request.session.session_key, password=player.password)


def revoked(sign_ins: Sequence[SignIn]) -> set[SignIn]:
    """In plain SQL, since a process asks about thousands every few seconds."""
    by_token = {each.token: each for each in sign_ins if each.token}
    by_session = [each for each in sign_ins if not each.token]
    working = sql.select_among(_TOKENS, list(by_token), clock.now())
    unexpired = set(sql.select_among(_SESSIONS, [each.session or "" for each in by_session], timezone.now()))
    passwords = dict(sql.select_among(_PASSWORDS, [each.player for each in by_session]))
    for (digest,) in working:
        del by_token[digest]
    ended = (s for s in by_session if (s.session,) not in unexpired or s.password != passwords.get(s.player))
    return {*by_token.values(), *ended}
