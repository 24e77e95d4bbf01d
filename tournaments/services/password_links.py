"""The password links of a tournament's players who have not set one."""

from collections.abc import Iterator

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import QuerySet

from duels.logbook import references
from duels.players.models import PasswordLink, Player
from duels.players.queries import among
from duels.services import authority, credentials
from tournaments import selectors
from tournaments.rules import indexes, keyed
from tournaments.services.operated import running


def share(*, tournament_id: str, by: Player) -> None:
    """An organiser gets no new link: entering any account without a password would then let them take it."""
    authority.require(by, running(tournament_id, "organiser"))
    if not authority.has(by, authority.OPERATOR):
        return
    players, about = list(_without_password(tournament_id)), references.to("tournament", tournament_id)
    credentials.share_links(players=players, by=by, about=about)


def held(*, tournament_id: str, by: Player) -> Iterator[PasswordLink]:
    """Any that the operator lacks are shared with them first."""
    authority.require(by, running(tournament_id, "organiser"))
    ids = set(_without_password(tournament_id).values_list("id", flat=True))
    if credentials.links_lacking(by, ids):
        share(tournament_id=tournament_id, by=by)
    return credentials.links_held(by, player__in=among(ids))


def _without_password(tournament_id: str) -> QuerySet[Player]:
    """Not those whom a backend or a provider signs in."""
    with selectors.opened(tournament_id) as t:
        waiting = keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "waiting") if t.status == "open" else {}
        people = Player.objects.filter(id__in=among([*t.field, *waiting]), is_active=True, is_bot=False)
    return people.filter(
        password__startswith=UNUSABLE_PASSWORD_PREFIX, identity=None, provider_login=None
    ).order_by("name_key")
