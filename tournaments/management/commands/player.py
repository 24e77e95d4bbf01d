from collections.abc import Sequence
from typing import Any

from duels.players import accounts, tokens
from duels.players.models import Player
from duels.web.console import DuelsCommand
from ledger.locks import writing


class Command(DuelsCommand):
    help = "Make and look after accounts."
    example = "player create ada --staff"

    def add_verbs(self) -> None:
        create = self.verb(self.create, "player create ada bob\nplayer create olga --staff")
        create.add_argument("names", nargs="+", metavar="NAME")
        create.add_argument(
            "--staff", action="store_true", help="make operators, who can use the whole admin"
        )

    def create(self, *, names: Sequence[str], staff: bool, **_: Any) -> None:
        """Make accounts, each with an API token and a link that sets its password once."""
        with writing():
            players = accounts.create_players(usernames=names, staff=staff)
            made = [_credentials(player, tokens.issue(player)) for player in players]
        self.show(
            made,
            *("{username}\n  Set a password  {link}\n  API token       {token}".format(**m) for m in made),
        )


def _credentials(player: Player, token: str | None) -> dict[str, str | None]:
    return {"username": player.username, "token": token, "link": accounts.password_link(player)}
