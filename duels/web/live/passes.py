"""A stream outlasts the request that signed it in, so its token or session is checked again and again."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone
from rest_framework.request import Request

from duels.players import tokens
from duels.players.models import Player, Token


class Pass(NamedTuple):
    """A token's digest, or else a session's key and the password hash that the session is signed with."""

    player: int
    token: str | None = None
    session: str | None = None
    password: str | None = None


def pass_of(request: Request) -> Pass | None:
    player = request.user
    if not isinstance(player, Player):
        return None
    if isinstance(request.auth, str):
        return Pass(player.pk, token=tokens.digest(request.auth))
    return Pass(player.pk, session=request.session.session_key, password=player.password)


def revoked(passes: Sequence[Pass]) -> list[Pass]:
    active = Player.objects.filter(id__in={p.player for p in passes}, is_active=True)
    passwords = dict(active.values_list("id", "password"))
    kept = Token.objects.filter(digest__in=[p.token for p in passes if p.token])
    unexpired = Session.objects.filter(
        session_key__in=[p.session for p in passes if p.session], expire_date__gt=timezone.now()
    )
    digests, sessions = set(kept.values_list("pk", flat=True)), set(unexpired.values_list("pk", flat=True))

    def holds(p: Pass) -> bool:
        return p.token in digests or (p.session in sessions and p.password == passwords[p.player])

    return [p for p in passes if p.player not in passwords or not holds(p)]
