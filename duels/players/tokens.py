"""API tokens. Each has 256 random bits, so a plain SHA-256 is enough to store it by."""

import hashlib
import secrets

from duels.players.models import Player, Token


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue(player: Player) -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=digest(token), player=player)
    return token


def owner(token: str) -> Player | None:
    return Player.objects.filter(tokens=digest(token), is_active=True).first()


def revoke(token: str) -> None:
    Token.objects.filter(digest=digest(token)).delete()


def revoke_all(player: Player, *, but: str | None = None) -> None:
    player.tokens.exclude(digest=digest(but or "")).delete()
