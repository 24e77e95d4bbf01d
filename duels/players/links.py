"""Password links. A player has one at a time, which works until it is used, replaced or too old."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from duels.players.models import PasswordLink, Player
from duels.players.queries import among
from ledger import sql
from ledger.locks import writing

FIRST_READ, LARGEST_READ = 200, 10_000
# Not the ORM, which would hold the lock several times as long for a roster's links.
_SAVE = f"""
    INSERT INTO {PasswordLink._meta.db_table} (player_id, replaces, "key", made_at, holders)
    VALUES (?, ?, ?, ?, ?) ON CONFLICT (player_id) DO UPDATE
    SET replaces = excluded.replaces, "key" = excluded."key", made_at = excluded.made_at,
        holders = excluded.holders
"""


def make(players: Sequence[Player], *, key: str, holder: int | None = None) -> list[PasswordLink]:
    """Each ends the player's earlier link."""
    now, given = timezone.now(), [holder] if holder else []
    made = [
        PasswordLink(player=p, key=key, made_at=now, replaces=_digest(p.password), holders=given)
        for p in players
    ]
    shared = sql.adapted([key, now, json.dumps(given)])
    with writing():
        sql.execute_many(_SAVE, [[link.player_id, link.replaces, *shared] for link in made])
    return made


def working(**filters: object) -> list[PasswordLink]:
    return list(each_working(**filters))


def each_working(**filters: object) -> Iterator[PasswordLink]:
    """By name. They are read in growing parts, so that one page of a long list does not load it all."""
    in_order = _recent().filter(**filters).select_related("player").order_by("player__name_key")
    rest, size = in_order, FIRST_READ
    while True:
        part = list(rest[:size])
        yield from (link for link in part if link.replaces == _digest(link.player.password))
        if len(part) < size:
            return
        rest = in_order.filter(player__name_key__gt=part[-1].player.name_key)
        size = min(10 * size, LARGEST_READ)


def holders(players: Iterable[int]) -> dict[int, list[int]]:
    """For each of these players whose link works, the operators who were given it."""
    found = _recent().filter(player__in=among(players))
    rows = found.values_list("player_id", "holders", "replaces", "player__password")
    return {player: given for player, given, replaces, password in rows if replaces == _digest(password)}


def _recent() -> QuerySet[PasswordLink]:
    since = timezone.now() - timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    return PasswordLink.objects.filter(made_at__gte=since, player__is_active=True)


def url(link: PasswordLink) -> str:
    uid = urlsafe_base64_encode(str(link.player_id).encode())
    return settings.PUBLIC_URL + reverse("set-password", args=[uid, _token(link)])


def urls(players: Iterable[Player]) -> dict[Player, str]:
    return {link.player: url(link) for link in each_working(player__in=among(p.pk for p in players))}


class Tokens(PasswordResetTokenGenerator):
    """For Django's view. Its own kind of link, which release 0.1.0 gave out, works until there is a newer."""

    def check_token(self, user: Player | None, token: str | None) -> bool:
        if not PasswordLink.objects.filter(player=user).exists():
            return bool(user and user.is_active) and super().check_token(user, token)
        return any(constant_time_compare(token or "", _token(link)) for link in working(player=user))


def _token(link: PasswordLink) -> str:
    signed = f"{link.player_id} {link.key} {link.replaces}"
    return salted_hmac(__name__, signed, algorithm="sha256").hexdigest()[:32]


def _digest(password: str) -> str:
    return hashlib.sha256(password.encode()).hexdigest()
