from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from django.core.management.base import CommandParser
from msgspec.structs import asdict
from rich.table import Table

from duels import selectors, wording
from duels.logbook import references
from duels.logbook.references import Reader
from duels.players import accounts, links, names
from duels.players.models import ROLES, Player, Role
from duels.services import credentials, operations, players
from ledger.management.base import table
from tournaments.management.arguments import add_private_reason, add_reason
from tournaments.management.suspects import SuspectsCommand
from tournaments.services import moderation, roles


class Command(SuspectsCommand):
    help = "Make and look after accounts."
    example = "player create ada --staff"

    def add_verbs(self) -> None:
        create = self.verb(
            self.create, "player create ada bob\nplayer create olga --staff\nplayer create hal --bot"
        )
        create.add_argument("names", nargs="+", metavar="NAME", help="a new username")
        create.add_argument(
            "--staff", action="store_true", help="make operators, who can use the whole admin"
        )
        create.add_argument(
            "--bot", action="store_true", help="mark them, for good, as programs that play through the API"
        )
        self.verb(self.list_, "player list\nplayer list ada").add_argument(
            "search", nargs="?", default="", metavar="SEARCH", help="part of a name, in any case"
        )
        add_private_reason(self.on_one(self.link))
        rename = self.on_one(self.rename, "ada.l", metavar="OLD")
        rename.add_argument("new", metavar="NEW", help="the new username")
        ban = self.on_one(self.ban, "--reason 'Two accounts' --refund")
        add_reason(ban, required=False)
        ban.add_argument(
            "--refund", action="store_true", help="give their opponents back the rating that they lost"
        )
        ban.add_argument("--preview", action="store_true", help="only say what would change")
        add_private_reason(self.on_one(self.unban))
        role = self.on_one(self.role, "organiser")
        role.add_argument("role", choices=ROLES)
        add_private_reason(role)
        for parser in (rename, self.on_one(self.erase)):
            add_private_reason(parser)
            parser.add_argument(
                "--take-away", action="store_true", help="for abuse: no account can get the old name again"
            )
        self.add_suspects_verbs()

    def on_one(self, handler: Callable[..., None], more: str = "", metavar: str = "NAME") -> CommandParser:
        parser = self.verb(handler, f"player {handler.__name__} ada {more}".rstrip())
        parser.add_argument("name", metavar=metavar, help="the player's username")
        return parser

    def hand_over(self, tokens: Mapping[Player, str | None]) -> None:
        urls = links.urls(tokens)
        made = [{"username": p.username, "token": token, "link": urls[p]} for p, token in tokens.items()]
        self.show(
            made,
            *("{username}\n  Set a password  {link}\n  API token       {token}".format(**m) for m in made),
        )

    def create(self, *, names: Sequence[str], staff: bool, bot: bool, **_: Any) -> None:
        """Make accounts, each with an API token and a link that sets its password once."""
        self.hand_over(players.add(usernames=names, by=None, staff=staff, bot=bot, with_tokens=True))

    def list_(self, *, search: str, **_: Any) -> None:
        """List the accounts, by name."""
        found = (
            Player.objects.filter(name_key__contains=names.key(search))
            .select_related("identity")
            .order_by("name_key")
        )
        listed = list(found) if search.isprintable() else []
        rows = [
            (p.username, selectors.account(p).status, p.role, p.kind_of_bot, wording.when(p.joined_at))
            for p in listed
        ]
        self.show(
            [_account(player) for player in listed],
            table(["Username", "Status", "Role", "Bot", "Joined"], rows)
            if rows
            else "No players were found.",
        )

    def link(self, *, name: str, reason: str, **_: Any) -> None:
        """Give a new API token, and a link that sets the password once and lifts a lockout.

        It ends any earlier link. Replacing a password ends all of the player's tokens, this one too.
        """
        player = accounts.find(name)
        self.hand_over(
            {player: credentials.make_link(player=player, by=None, reason=reason, with_token=True)}
        )

    def rename(self, *, name: str, new: str, reason: str, take_away: bool, **_: Any) -> None:
        """Change a username, in past results too. The password and tokens stay."""
        player = accounts.find(name)
        old = player.username
        players.rename(player=player, username=new, by=None, reason=reason, take_away=take_away)
        self.show(_account(player), f"{old} is now {player.username}.")

    def ban(self, *, name: str, reason: str, refund: bool, preview: bool, **_: Any) -> None:
        """Shut a player out, and withdraw them from every unfinished tournament.

        A refund can also follow the ban. Repeating it gives back only what has been lost since.
        """
        player = accounts.find(name)
        ban = partial(moderation.ban, player=player, by=None, reason=reason, refund=refund)
        if preview:
            changes = _plain(operations.preview(ban))
            self.show({"changes": changes}, *changes, "This is a preview, so nothing was changed.")
            return
        done = ban()
        self.show(
            _account(player) | done._asdict(),
            f"{player.username} is banned, and withdrawn from every unfinished tournament.",
            *(_refund_lines(done) if refund else []),
            "Their places and titles in finished ones stand. To take one away, use `tournament disqualify`.",
        )

    def unban(self, *, name: str, reason: str, **_: Any) -> None:
        """Let a player back in. Their withdrawals stand."""
        player = accounts.find(name)
        players.unban(player=player, by=None, reason=reason)
        self.show(_account(player), f"{player.username} may play again.")

    def role(self, *, name: str, role: Role, reason: str, **_: Any) -> None:
        """Make them a player, an organiser of their own tournaments, or an operator of the whole site."""
        player = accounts.find(name)
        roles.set_role(player=player, role=role, by=None, reason=reason)
        self.show(_account(player), f"The role of {player.username} is {role}.")

    def erase(self, *, name: str, reason: str, take_away: bool, **_: Any) -> None:
        """Remove a player's name, password and tokens, for good. Their results stay, under a number.

        It lists any place where the name must stay.
        """
        player = accounts.find(name)
        kept = moderation.erase(player=player, by=None, reason=reason, take_away=take_away)
        said = _plain(kept)
        self.show(
            _account(player) | {"not_removed": said},
            f"Erased. Their results are now those of {player.username}.",
            *said,
        )


def _plain(sentences: Sequence[str]) -> list[str]:
    return list(map(Reader(sentences).plain, sentences))


def _refund_lines(done: moderation.Refunded) -> list[str | Table]:
    rows = [(each.player, f"{each.points:+,}", len(each.duels)) for each in done.refunds]
    return [
        table(["Refunded", "Rating", "Duels"], rows) if rows else "There is no lost rating to give back.",
        *_plain([f"They played in {references.to('tournament', id)}." for id in done.tournaments]),
    ]


def _account(p: Player) -> dict[str, object]:
    return asdict(selectors.account(p)) | {"is_staff": p.is_staff}
