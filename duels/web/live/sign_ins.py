"""A stream outlasts the request that signed it in, so its token or session is checked again and again."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone
from rest_framework.request import Request

from duels.players import tokens
from duels.players.models import Player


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


def revoked(sign_ins: Sequence[SignIn]) -> list[SignIn]:
    active = Player.objects.filter(id__in={p.player for p in sign_ins}, is_active=True)
    passwords = dict(active.values_list("id", "password"))
    kept = tokens.working().filter(digest__in=[p.token for p in sign_ins if p.token])
    unexpired = Session.objects.filter(
        session_key__in=[p.session for p in sign_ins if p.session], expire_date__gt=timezone.now()
    )
    digests, sessions = set(kept.values_list("pk", flat=True)), set(unexpired.values_list("pk", flat=True))

    def holds(p: SignIn) -> bool:
        return p.token in digests or (p.session in sessions and p.password == passwords[p.player])

    return [p for p in sign_ins if p.player not in passwords or not holds(p)]
