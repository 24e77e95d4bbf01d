from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec.structs import asdict

from duels import wording
from duels.players import accounts, links, origins
from duels.players.models import Player
from duels.services import batches
from ledger import clock
from ledger.management.base import table
from tournaments import exports, selectors, shapes
from tournaments.exports import drawing
from tournaments.imports import files, rosters
from tournaments.management.arguments import add_cascade, add_file, add_reason, definition, path
from tournaments.management.results import ResultsCommand
from tournaments.management.sharing import SharingCommand
from tournaments.rules import waiting_list
from tournaments.services import entries, imports, rulings, setup

MAX_LISTED = 5_000  # entries or links, after a change
NO_LINKS = (
    "There are no links to write: `duelctl` imported no new account here, or its links are used or too old. "
    "The admin has the rest: open the tournament, and choose Links for players with no password."
)


class Command(SharingCommand, ResultsCommand):
    kind = "tournament"
    help = "Create tournaments, run them and decide their disputes."
    example = "tournament create club-evening.toml"

    def add_verbs(self) -> None:
        add_file(self.verb(self.create, "tournament create club-evening.toml"))
        add_file(self.on_one(self.edit, "later-start.toml"))
        self.verb(self.list_, "tournament list").add_argument(
            "--all", action="store_true", help="past ones too"
        )
        self.on_one(self.show_)
        roster = self.on_one(self.import_, "members.xlsx --create")
        add_file(roster, "the roster")
        roster.add_argument("--create", action="store_true", help="make accounts for unknown names")
        roster.add_argument(
            "--column", default="", metavar="HEADING", help="the players' column, or two as 'First+Last'"
        )
        roster.add_argument(
            "--encoding", default="", metavar="NAME", help="of a CSV file, such as windows-1251"
        )
        self.on_one(self.links_, "--output links.csv").add_argument(
            "--output", type=path, metavar="FILE", help="default: standard output"
        )
        self.add_results_verbs()
        for handler in (self.enter, self.reseed):
            parser = self.on_one(handler, "ada bob")
            parser.add_argument("names", nargs="+", metavar="NAME", help="a username")
        add_reason(parser, required=False)
        self.on_one(self.check_in, "ada").add_argument("name", metavar="NAME", help="a username")
        for decision, why in (
            (self.withdraw, "Left the hall"),
            (self.disqualify, "Had help"),
            (self.reinstate, "Withdrawn by mistake"),
        ):
            parser = self.on_one(decision, f"ada --reason '{why}'")
            parser.add_argument("name", metavar="NAME", help="a username")
            add_reason(parser, required=decision == self.disqualify)
        add_cascade(parser)
        fill = self.on_one(self.fill, "--bots 15")
        fill.add_argument("--bots", type=int, required=True, metavar="N", help="how many to add")
        self.on_one(self.start)
        for control in (self.pause, self.resume, self.cancel):
            add_reason(self.on_one(control, "--reason 'Fire alarm'"), required=False)
        rule = self.verb(
            self.rule, "tournament rule k7m2x9qe4wtn-s1w2m1 --winner ada --reason 'Shared phone'"
        )
        rule.add_argument("match", metavar="MATCH", help="the match's id, from `tournament show`")
        result = rule.add_mutually_exclusive_group(required=True)
        result.add_argument("--winner", metavar="NAME", help="one of its two players")
        result.add_argument("--draw", action="store_true", help="in a round robin, a Swiss or an arena")
        add_reason(rule, required=True)
        add_cascade(rule)
        self.add_sharing_verbs()

    def on_one(self, handler: Callable[..., None], more: str = "") -> CommandParser:
        return self.verb_on_one("tournament", handler, more)

    def report(self, id: str, *done: str) -> None:
        tournament = selectors.tournament(id)
        self.show(tournament, *done, *drawing.heading(tournament))

    def print_lines(self, lines: Iterable[str]) -> None:
        """Unlike `show`, it is quick for any number of them."""
        for line in lines:
            self.stdout.write(line.rstrip())

    def create(self, *, file: Path, **_: Any) -> None:
        """Create one from a JSON or TOML definition."""
        with definition(file) as fields:
            if isinstance(fields, dict) and "tournament" in fields:
                raise CommandError(f"{file.name} is a schedule. Add it with `duelctl schedule add`.")
            self.report(setup.create(fields=fields, by=None))

    def edit(self, *, id: str, file: Path, **_: Any) -> None:
        """Change the fields that a file gives, before the start. Entries are kept."""
        with definition(file) as fields:
            setup.edit(tournament_id=id, fields=fields, by=None)
        self.report(id)

    def list_(self, *, all: bool, **_: Any) -> None:
        """List those that are not over, newest first."""
        rows = selectors.search(unfinished=not all).order_by("-created_at")
        found = [selectors.shown(row) for row in rows]
        cells = [
            (t.id, t.name, _status(t), _players(t), wording.when(t.starts_at), t.champion) for t in found
        ]
        none = "There are no tournaments." if all else "None is open or under way. --all lists past ones too."
        self.show(
            found, table(["Id", "Name", "Status", "Players", "Starts", "Champion"], cells) if cells else none
        )

    def show_(self, *, id: str, **_: Any) -> None:
        """Draw its brackets and tables, with each match's id."""
        if self.wants_json:
            self.write_bytes(exports.export(id, "json").content)
        else:
            self.print_lines(drawing.everything(selectors.full(id), with_ids=True))

    def enter(self, *, id: str, names: Sequence[str], **_: Any) -> None:
        """Enter players who have accounts."""
        players = [accounts.find(name) for name in names]
        entries.enter(tournament_id=id, players=players, by=None)
        with selectors.opened(id) as t:
            waiting = [player for player in players if waiting_list.is_on_it(t, player.pk)]
        self.report(id, *(f"{player.username} is on the waiting list." for player in waiting))

    def import_(self, *, id: str, file: Path, create: bool, column: str, encoding: str, **_: Any) -> None:
        """Enter a roster: CSV or xlsx, with a column of usernames or real names, and perhaps a `seed`.

        A `group` or `division` column fixes the groups of a round robin.

        One bad row enters nobody. Whoever withdrew or was disqualified stays out. With --create, a real name
        gets a free username, and the same account at every later import. It says whatever it had to guess.

        Each new account is printed with the link that sets its password, unless there are over 5,000:
        `tournament links` gives them all. If it is stopped, run it again.
        """
        say = partial(self.stderr.write, style_func=str) if self.wants_json else self.stdout.write
        warnings: list[str] = []

        def tell(remark: str) -> None:
            (warnings.append if remark.startswith(rosters.WARNING) else say)(remark)

        content = files.read(file, rosters.MAX_BYTES)
        rows = rosters.read(content, file.name, encoding=encoding, column=column, tell=tell)
        made = imports.import_roster(
            tournament_id=id, rows=rows, source=file.name, create=create, by=None, tell=tell
        )
        if self.wants_json:
            self.show(_imported(id, rows, made))
        else:
            self.print_imported(id, made, in_batches=create and len(rows) > batches.SIZE)
        for warning in warnings:  # last, where a terminal leaves them in sight
            say(warning)

    def print_imported(self, id: str, made: Sequence[Player], *, in_batches: bool) -> None:
        self.print_lines(_field(id) or drawing.heading(selectors.tournament(id)))
        if len(made) <= MAX_LISTED:
            self.print_lines(f"{p.username} sets a password at {url}" for p, url in links.urls(made).items())
        if in_batches:  # an earlier run may have been stopped before it printed any
            saving = f" To save the password links: duelctl tournament links {id} --output links.csv"
            has_links = any(imports.links_from_command_line(id))
            self.print_lines([f"New accounts: {len(made):,}.{saving if has_links else ''}"])

    def links_(self, *, id: str, output: Path | None, **_: Any) -> None:
        """Write out, as CSV, the password links that `tournament import` made and that still work.

        The links of a roster that was imported in the admin are saved there.
        """
        found = list(imports.links_from_command_line(selectors.tournament(id).id))
        if self.wants_json and not output:
            self.show([{"username": link.player.username, "link": links.url(link)} for link in found])
            return
        if not found:
            raise CommandError(NO_LINKS)
        if output:
            output.touch(mode=0o600)  # whoever reads it can set these passwords
        what = f"{len(found):,} {'link' if len(found) == 1 else 'links'} to "
        self.write_file([exports.links(found).content], "csv", output, what)

    def fill(self, *, id: str, bots: int, **_: Any) -> None:
        """Enter bots, to rehearse an evening. They take their own turns, and their duels are unrated."""
        entries.fill_with_bots(tournament_id=id, count=bots, by=None)
        self.report(id)

    def reseed(self, *, id: str, names: Sequence[str], reason: str, **_: Any) -> None:
        """Make these the top seeds, in this order, before the start."""
        entries.reseed(
            tournament_id=id, players=[accounts.find(name) for name in names], by=None, reason=reason
        )
        self.report(id, *_field(id), "")

    def check_in(self, *, id: str, name: str, **_: Any) -> None:
        """Check a player in."""
        entries.check_in(tournament_id=id, player=accounts.find(name), by=None)
        self.report(id, f"{name} is checked in.")

    def withdraw(self, *, id: str, name: str, reason: str, **_: Any) -> None:
        """Withdraw a player, who forfeits all that is left."""
        player = accounts.find(name)
        with selectors.opened(id) as t:
            if not t.entries.get(player.pk):
                raise CommandError(f"{player.username} never entered this tournament.")
        entries.withdraw(tournament_id=id, player=player, by=None, reason=reason)
        self.report(id, f"{player.username} is withdrawn.")

    def disqualify(self, *, id: str, name: str, reason: str, **_: Any) -> None:
        """Withdraw a player, who cannot enter again and is ranked last. It works after the final too."""
        entries.disqualify(tournament_id=id, player=accounts.find(name), by=None, reason=reason)
        self.report(id, f"{name} is disqualified.")

    def reinstate(self, *, id: str, name: str, reason: str, cascade: bool, **_: Any) -> None:
        """Put back a player who was withdrawn or disqualified. They play the matches that this cost them."""
        player = accounts.find(name)
        entries.reinstate(tournament_id=id, player=player, by=None, reason=reason, cascade=cascade)
        self.report(id, f"{player.username} is in the tournament.")

    def start(self, *, id: str, **_: Any) -> None:
        """Start it now. The server's worker opens the duels."""
        setup.start(tournament_id=id, by=None)
        self.report(id)

    def pause(self, *, id: str, reason: str, **_: Any) -> None:
        """Open no new duel. Open ones go on, and a no-show meanwhile is replayed."""
        rulings.pause(tournament_id=id, by=None, reason=reason)
        self.report(id)

    def resume(self, *, id: str, reason: str, **_: Any) -> None:
        """Go on after a pause."""
        rulings.resume(tournament_id=id, by=None, reason=reason)
        self.report(id)

    def cancel(self, *, id: str, reason: str, **_: Any) -> None:
        """Cancel it, and void its open duels."""
        rulings.cancel(tournament_id=id, by=None, reason=reason)
        self.report(id)

    def rule(self, *, match: str, winner: str | None, reason: str, cascade: bool, **_: Any) -> None:
        """Name a match's winner, or call it a draw."""
        player = None if winner is None else accounts.find(winner)
        rulings.rule(match_id=match, winner=player, by=None, reason=reason, cascade=cascade)
        result = f"{player.username} wins {match}." if player else f"{match} is a draw."
        self.report(selectors.split_match_id(match)[0], result)


def _status(t: shapes.Tournament) -> str:
    if t.waits_for:
        return f"{t.status}, waits for {t.waits_for}"
    is_arena_on = t.status == "running" and t.ends_at and clock.now() < t.ends_at
    return f"{t.status} until {wording.when(t.ends_at)}" if is_arena_on else t.status


def _players(t: shapes.Tournament) -> str:
    return f"{t.players} and {t.waiting} waiting" if t.status == "open" and t.waiting else str(t.players)


def _imported(id: str, rows: Sequence[rosters.Row], made: Sequence[Player]) -> list[dict[str, Any]]:
    """Every entry, with the link of a new account and the real name that the roster gave."""
    real_names = {row.origin: row.real_name for row in rows if row.origin}
    named = {p.username: {"real_name": real_names[o]} for o, p in origins.accounts(real_names).items()}
    urls = {player.username: {"link": url} for player, url in links.urls(made).items()}
    with selectors.opened(id) as t:
        return [asdict(e) | named.get(e.player, {}) | urls.get(e.player, {}) for e in selectors.entries(t)]


def _field(id: str) -> list[str]:
    """Nothing, if it is too long to read."""
    with selectors.opened(id) as t:
        word = drawing.group_word_of(selectors.tournament(id), 1)
        return drawing.entries(selectors.entries(t), word) if t.players + t.waiting <= MAX_LISTED else []
