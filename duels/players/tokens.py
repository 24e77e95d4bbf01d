"""API tokens. Each has 256 random bits, so a plain SHA-256 is enough to store it by."""

import hashlib
import secrets
from datetime import datetime

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet

from duels.players.models import Player, Scope, Token
from duels.rules.refusals import Invalid, Refusal
from ledger import clock, sql

ID_LENGTH = 16  # a token is listed by this much of its digest
_LOADED = ("id", "username", "is_staff", "is_active", "is_bot", "is_organiser", "is_marked_bot")
_OWNER = """SELECT t.scope,
        p.id, p.username, p.is_staff, p.is_active, p.is_bot, p.is_organiser, p.is_marked_bot
    FROM players_token t JOIN players_player p ON p.id = t.player_id
    WHERE t.digest = ? AND p.is_active AND (t.expires_at IS NULL OR t.expires_at > ?)"""


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def id_of(token: str) -> str:
    return digest(token)[:ID_LENGTH]


def issue(
    player: Player, *, name: str = "", scope: Scope = "manage", expires_at: datetime | None = None
) -> str:
    if expires_at and expires_at <= clock.now():
        raise Invalid({"expires_at": "This time has passed."})
    if not name.isprintable():
        raise Invalid({"name": "Must be one line of plain text."})
    player.tokens.filter(expires_at__lte=clock.now()).delete()
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=digest(token), player=player, name=name, scope=scope, expires_at=expires_at)
    return token


def owner(token: str) -> Player | None:
    """With only the fields that most requests need. Django loads any other when it is first read."""
    for scope, id, username, *flags in sql.execute(_OWNER, [digest(token), *sql.adapted([clock.now()])]):
        player = Player.from_db(DEFAULT_DB_ALIAS, _LOADED, (id, username, *map(bool, flags)))
        player.scope = scope
        return player
    return None


def working() -> QuerySet[Token]:
    return Token.objects.exclude(expires_at__lte=clock.now())


def revoke_by_id(player: Player, id: str) -> None:
    if not (
        len(id) == ID_LENGTH and id.isalnum() and player.tokens.filter(digest__startswith=id).delete()[0]
    ):
        raise Refusal("not_found", "You have no token with this id. GET /me/tokens lists them.")


def revoke(token: str) -> None:
    Token.objects.filter(digest=digest(token)).delete()


def revoke_all(player: Player, *, but: str | None = None) -> None:
    player.tokens.exclude(digest=digest(but or "")).delete()
