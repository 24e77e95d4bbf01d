"""One file with the password links of a tournament's players."""

from django.urls import reverse

from duels.players.models import Player
from tournaments import models
from tournaments.admin.decisions import TournamentDecision
from tournaments.services import password_links


class GetLinks(TournamentDecision):
    slug, title, least_players, reason_is = "links", "Links for players with no password", 1, "none"
    about = "Saves one file, with a link for each player here who has not set a password."

    @classmethod
    def download(cls, subject: models.Tournament) -> str:
        return reverse("admin:tournaments_tournament_export", args=[subject.id, "links"])

    @classmethod
    def obstacle(cls, subject: models.Tournament, operator: Player) -> str | None:
        return (
            super().obstacle(subject, operator)
            if operator.is_staff
            else "Only an operator can make new links."
        )

    def carry_out(self) -> None:
        password_links.share(tournament_id=self.subject.id, by=self.operator)
