"""API tokens. Each has 256 random bits, so a plain SHA-256 is enough to store it by."""

import hashlib
import secrets

from django.db import DEFAULT_DB_ALIAS

from duels.players.models import Player, Token
from ledger import sql

_LOADED = ("id", "username", "is_staff", "is_active", "is_bot")
_OWNER = """SELECT p.id, p.username, p.is_staff, p.is_bot FROM players_token t
    JOIN players_player p ON p.id = t.player_id WHERE t.digest = ? AND p.is_active"""


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue(player: Player) -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=digest(token), player=player)
    return token


def owner(token: str) -> Player | None:
    """With only the fields that most requests need. Django loads any other when it is first read."""
    for id, username, is_staff, is_bot in sql.execute(_OWNER, [digest(token)]):
        return Player.from_db(DEFAULT_DB_ALIAS, _LOADED, (id, username, bool(is_staff), True, bool(is_bot)))
    return None


def revoke(token: str) -> None:
    Token.objects.filter(digest=digest(token)).delete()


def revoke_all(player: Player, *, but: str | None = None) -> None:
    player.tokens.exclude(digest=digest(but or "")).delete()
