"""`duelctl bot compare`, with its real worker processes."""

import json
import shlex

import pytest
from django.core.management import CommandError

from tests.duels.kit.strategies import flat
from tests.helpers import duelctl

FICKLE = "import numpy\nseen = [__import__('random').random()]\n" + flat(
    "10 + 10 * ((random.randrange(99) + numpy.random.randint(99) + hash(game['duel']) + len(seen)) % 99)",
    before="seen.append(game['step']); len(seen) == 2 and print('thinking')",
)


@pytest.mark.slow
def test_the_result_is_the_same_in_any_number_of_processes_and_is_all_that_is_printed(write, empty_site):
    arguments = ("bot", "compare", write("a.py", FICKLE), write("b.py", FICKLE), "--duels", 250, "--seed", 7)
    alone = duelctl(*arguments, "--processes", 1, "--json")
    shared = empty_site.run(*arguments, "--processes", 2, "--json", DATABASE_URL="")
    assert json.loads(shared.stdout) == alone
    assert "thinking" in shared.stderr
    assert alone["wins"] + alone["draws"] + alone["losses"] == 250
    assert (
        alone["interval"][0] < alone["share"] == alone["wins"] / (250 - alone["draws"]) < alone["interval"][1]
    )
    assert not list(empty_site.folder.glob("data/*.sqlite3"))


@pytest.mark.slow
def test_a_failure_gives_a_command_that_replays_it(write):
    tired = "duels = set()\n" + flat(
        before="duels.add(game['duel']); assert len(duels) < 3 or not game['step']"
    )
    files = write("good.py", flat()), write("gets tired.py", tired)
    with pytest.raises(CommandError, match=r"gets tired\.py failed in duel 3 .* at step 1") as first:
        duelctl("bot", "compare", *files, "--duels", 50, "--rule", "hands=2")
    failure, _, command = str(first.value).partition("\nTo replay it: ")
    with pytest.raises(CommandError) as again:
        duelctl(*shlex.split(command)[1:])
    assert str(again.value) == failure


def test_a_strategy_that_kills_its_process_is_reported(write):
    with pytest.raises(CommandError, match=r"fatal\.py and house has died"):
        duelctl("bot", "compare", write("fatal.py", flat(before="os._exit(3)")), "house", "--duels", 1)


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--duels 0", "must be a whole number from 1"),
        ("--rule decks=1", "'decks' is not one of"),
        ("--rule max_bet=15", "max_bet: Must be a multiple of 10"),
        ("--replay 3", "needs the --seed"),
    ],
)
def test_a_bad_option_is_named(options, saying):
    with pytest.raises(CommandError, match=saying):
        duelctl("bot", "compare", "house", "house", *options.split())
