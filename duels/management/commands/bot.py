import argparse
import os
import secrets
import shlex
import sys
from contextlib import redirect_stdout
from typing import Any

import msgspec
from django.core.management.base import CommandError, CommandParser

from duels.kit import comparing, reports, runner
from duels.kit.client import Client, Refused
from duels.kit.errors import KitError
from duels.kit.offline import FailedDuel, Plan
from duels.kit.seeking import Seeker, Wishes
from duels.kit.strategy_file import MOVE_SECONDS, StrategyFile
from duels.management.base import DuelsCommand
from duels.rules import settings
from duels.rules.refusals import Invalid
from duels.rules.settings import Rules
from duels.strategy.levels import HOUSE_LEVELS
from ledger.workers import cores

COMPARE = "bot compare mine.py house --duels 10000 --seed 1"
RUN = "bot run mine.py --url http://127.0.0.1:8000 --tournaments"
MOST = 100_000_000


class Command(DuelsCommand):
    help = "Strategy files: Python files with a function `choose(game)`. They run here, never on a server."
    example = f"{COMPARE}\n{RUN}"
    expected_errors = (*DuelsCommand.expected_errors, KitError)

    def add_verbs(self) -> None:
        compare = self.verb(self.compare, COMPARE, needs_database=False)
        compare.add_argument("first", metavar="A", help=f"a strategy file, {' or '.join(HOUSE_LEVELS)}")
        compare.add_argument("others", metavar="B", nargs="+", help="one or more to compare it with")
        compare.add_argument(
            "--duels", type=_count, default=1_000, metavar="N", help="a pair (default: 1000)"
        )
        compare.add_argument("--seed", type=int, metavar="S", help="fixes the deals (default: a new one)")
        compare.add_argument("--replay", type=_count, metavar="N", help="show just this duel, move by move")
        compare.add_argument("--processes", type=_count, metavar="N", help="(default: one for each core)")
        compare.add_argument(
            "--rule", type=_rule, action="append", default=[], metavar="NAME=N", help="such as hands=10"
        )
        _add_move_seconds(compare)

        run = self.verb(self.run_, RUN, needs_database=False)
        run.add_argument("file", metavar="FILE", help="a strategy file")
        run.add_argument("--url", required=True, help="the server's address")
        run.add_argument("--tournaments", action="store_true", help="enter all but arenas, and check in")
        run.add_argument("--arenas", action="store_true", help="enter arenas, check in, and keep playing")
        run.add_argument(
            "--only", action="append", default=[], metavar="ID", help="enter only this tournament or schedule"
        )
        run.add_argument("--quick", action="store_true", help="keep asking for quick matches")
        _add_move_seconds(run)

    def compare(self, *, first: str, others: list[str], seed: int | None, **options: Any) -> None:
        """Play strategies against each other on the same deals, with no server or database."""
        rules = Rules(**dict(options["rule"]))
        if problems := settings.problems(rules):
            raise Invalid(problems)
        if options["replay"] and seed is None:
            raise CommandError("--replay needs the --seed of the comparison.", returncode=2)
        seed = secrets.randbelow(10**12) if seed is None else seed
        plan = Plan((first, *others), options["duels"], seed, rules, options["move_seconds"])
        try:
            if options["replay"]:
                self._replay(plan, options["replay"])
            else:
                self._compare(plan, options["processes"] or cores())
        except FailedDuel as failure:
            raise KitError(f"{failure.message}\nTo replay it: {_replaying(plan, failure.number)}") from None

    def _compare(self, plan: Plan, processes: int) -> None:
        with self.progress("Playing", plan.duels * len(comparing.pairs(plan))) as advance:
            tallies = comparing.compare(plan, processes, advance)
        self.show(reports.as_json(plan, tallies), *reports.for_people(plan, tallies))

    def _replay(self, plan: Plan, number: int) -> None:
        steps, failure = comparing.replay(plan, number)
        self.show([step._asdict() for step in steps], reports.steps_table(steps))
        if failure:
            raise KitError(failure)

    def run_(self, *, file: str, url: str, move_seconds: int, **options: Any) -> None:
        """Play on a server until stopped, with the token in DUELS_TOKEN.

        It plays every turn, and accepts every invitation. With --json, each Game that ends is one line.
        """
        wishes = Wishes(*(options[name] for name in Wishes._fields))
        if wishes.only and not (wishes.tournaments or wishes.arenas):
            raise CommandError("--only needs --tournaments or --arenas.", returncode=2)
        client = Client(url, token := _token(), self._say)
        seeker = Seeker(client, wishes, self._say)
        with redirect_stdout(sys.stderr):  # what the strategy prints
            strategy = StrategyFile(file, move_seconds)
            name = client.sign_in()
            try:
                seeker.check_wishes()
            except Refused as refusal:
                raise KitError(f"--only takes the id of a tournament or a schedule. {refusal}") from None
            if not client.get("/me")["bot"]:
                self._say(f"Warning: {name} is a person's account. A program should have a marked bot's.")
            self._say(f"Playing {file} as {name} on {client.url}. Ctrl-C stops it.")
            news = runner.follow(Client(url, token, say=lambda _: None))
            runner.Runner(client, strategy, seeker, say=self._say, on_game_end=self._show_game).run(news)

    def _say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)  # most of it is no error, so not in red

    def _show_game(self, game: runner.Game) -> None:
        if self.wants_json:
            self.write_bytes(msgspec.json.encode(game) + b"\n")
        else:
            score = "no score" if game["score"] is None else f"{game['score']:,} points"
            self.stdout.write(f"Duel {game['duel']}: {game['end']}, with {score}.")
            self.stdout.flush()


def _add_move_seconds(parser: CommandParser) -> None:
    help = f"the longest that one move may take (default: {MOVE_SECONDS})"
    parser.add_argument("--move-seconds", type=_count, default=MOVE_SECONDS, metavar="N", help=help)


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MOST:,}, not {text!r}")
    return int(text)


def _rule(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    if name not in settings.LIMITS:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of: {', '.join(settings.LIMITS)}")
    return name, _count(value)


def _token() -> str:
    token = os.environ.get("DUELS_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise KitError("Set DUELS_TOKEN to the bot's token, as `duelctl player create` printed it.")
    return token


def _replaying(plan: Plan, number: int) -> str:
    words = ["duelctl", "bot", "compare", *plan.names, "--seed", str(plan.seed), "--replay", str(number)]
    for name in settings.LIMITS:
        if (value := getattr(plan.rules, name)) != getattr(Rules(), name):
            words += ["--rule", f"{name}={value}"]
    if plan.move_seconds != MOVE_SECONDS:
        words += ["--move-seconds", str(plan.move_seconds)]
    return shlex.join(words)
