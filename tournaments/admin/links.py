"""One file with the password links of a tournament's players."""

from django.urls import reverse

from duels.logbook import references
from duels.players.models import Player
from duels.services import credentials
from tournaments import exports, models, selectors
from tournaments.admin.decisions import TournamentDecision


class GetLinks(TournamentDecision):
    slug, title, least_players, reason_is = "links", "Links for players with no password", 1, "none"
    about = "Saves one file, with a link for each player here who has not set a password."

    @classmethod
    def download(cls, subject: models.Tournament) -> str:
        return reverse("admin:tournaments_tournament_export", args=[subject.id, "links"])

    def carry_out(self) -> None:
        about = references.to("tournament", self.subject.id)
        credentials.share_links(players=without_password(self.subject.id), by=self.operator, about=about)


def without_password(tournament_id: str) -> list[Player]:
    field = Player.objects.filter(id__in=selectors.state(tournament_id).field, is_active=True, is_bot=False)
    return [player for player in field.order_by("name_key") if not player.has_usable_password()]


def links_file(tournament_id: str, operator: Player) -> exports.Export:
    """A script that has not been through `GetLinks` gets the missing links too."""
    players = without_password(tournament_id)
    has = {link.player_id for link in credentials.links_held(operator, player__in=players)}
    if {player.pk for player in players} - has - credentials.opponents_of(operator):
        credentials.share_links(
            players=players, by=operator, about=references.to("tournament", tournament_id)
        )
    return exports.links(credentials.links_held(operator, player__in=players))
