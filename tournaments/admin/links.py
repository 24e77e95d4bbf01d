"""One file with the password links of a tournament's players."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import QuerySet
from django.urls import reverse

from duels.logbook import references
from duels.players.models import Player
from duels.players.queries import among
from duels.services import credentials
from tournaments import exports, models, selectors
from tournaments.admin.decisions import TournamentDecision
from tournaments.rules import indexes, keyed


class GetLinks(TournamentDecision):
    slug, title, least_players, reason_is = "links", "Links for players with no password", 1, "none"
    about = "Saves one file, with a link for each player here who has not set a password."

    @classmethod
    def download(cls, subject: models.Tournament) -> str:
        return reverse("admin:tournaments_tournament_export", args=[subject.id, "links"])

    def carry_out(self) -> None:
        players, about = list(without_password(self.subject.id)), references.to("tournament", self.subject.id)
        credentials.share_links(players=players, by=self.operator, about=about)


def without_password(tournament_id: str) -> QuerySet[Player]:
    with selectors.opened(tournament_id) as t:
        waiting = keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "waiting") if t.status == "open" else {}
        people = Player.objects.filter(id__in=among([*t.field, *waiting]), is_active=True, is_bot=False)
    return people.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX).order_by("name_key")


def links_file(tournament_id: str, operator: Player) -> exports.Export:
    """A script that has not been through `GetLinks` gets the missing links too."""
    players = without_password(tournament_id)
    ids = set(players.values_list("id", flat=True))
    if credentials.links_lacking(operator, ids):
        about = references.to("tournament", tournament_id)
        credentials.share_links(players=list(players), by=operator, about=about)
    return exports.links(credentials.links_held(operator, player__in=among(ids)))
