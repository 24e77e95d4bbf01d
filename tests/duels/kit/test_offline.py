"""What a strategy file meets offline. These play in this process, without the workers."""

import json
from functools import reduce
from random import Random

import pytest

from duels.kit import contestants, offline, reports
from duels.kit.errors import StrategyError
from duels.kit.offline import FailedDuel, Plan
from duels.kit.tally import Tally
from duels.rules import commands, referee
from duels.rules.duel import evolve
from duels.rules.settings import Rules
from duels.services import seeds
from duels.strategy.advice import best_action, expected_points
from duels.strategy.levels import HOUSE_LEVELS
from tests.duels.kit.strategies import flat
from tests.duels.rules.table import NOON, random_move

RULES = Rules()
BOLD = """
def choose(game):
    if game["phase"] == "betting":
        return {"action": "deal", "bets": [10, 0, 20]}
    return {"action": next(a for a in ("insure", "split", "double", "stand") if a in game["legal"])}
"""


def plan_of(*names, seed=1, rules=RULES, move_seconds=30):
    return Plan(names, 100, seed, rules, move_seconds)


def tally_of(*names, duels=20, **options):
    return offline.play(plan_of(*names, **options), (1, 2), range(1, duels + 1))


def steps_of(plan, number):
    steps, failure = offline.replay(plan, (1, 2), range(number, number + 1))
    assert failure is None
    return steps


def test_a_strategy_gets_the_json_that_the_api_sends_on_the_same_cards(write, clock, ada, bob, monkeypatch):
    plan, actions = plan_of(write("bold.py", BOLD), write("flat.py", flat())), set()
    for number in range(1, 9):
        with monkeypatch.context() as patch:
            patch.setattr(seeds.secrets, "token_bytes", lambda _, n=number: plan.derive("cards", n))
            duel = ada.open(against=bob)
        for name, ours, move in steps_of(plan, number):
            player = ada if name == plan.names[0] else bob
            if not ours["step"]:
                theirs = player.start(duel)
            own = {key: ours[key] for key in ("duel", "player", "deadline")}
            assert all(type(theirs[key]) is type(value) for key, value in own.items())
            assert repr(ours) == repr(theirs | own)  # so that a tuple is no list, and 1 is not True
            if move:
                theirs = player.act(duel, move.action, bets=move.bets)
                actions.add(move.action)
        winner = ada.get(f"/duels/{duel}")["result"]["winner"]
        expected = Tally(winner == "ada", winner is None, winner == "bob")
        assert offline.play(plan, (1, 2), range(number, number + 1)) == expected
    assert actions >= {"insure", "decline", "split", "double", "hit", "stand"}
    assert theirs["rules"] == ada.get(f"/duels/{duel}")["rules"]


def test_each_duel_has_its_own_id_and_the_two_take_turns_to_go_first(write):
    path = write("flat.py", flat())
    games = [
        steps_of(plan_of(path, path, seed=seed), number)[0].game for seed in (1, 2) for number in (1, 2, 3)
    ]
    assert len({game["duel"] for game in games}) == 6
    assert [game["player"] for game in games if game["first"]] == ["player-1", "player-2", "player-1"] * 2


@pytest.mark.slow
def test_the_odds_for_json_are_those_for_the_rules_own_game():
    rng, seen = Random(1), set()
    for _ in range(6):
        seed = rng.randbytes(32)
        duel = reduce(evolve, referee.open_duel(commands.Open("d", RULES, (1, 2)), NOON, seed), None)
        duel = reduce(evolve, referee.decide(duel, commands.Start(1), NOON, seed), duel)
        while game := duel.running_game:
            if game.phase != "betting":
                shown = contestants.shown(duel, 1)
                assert expected_points(shown) == expected_points(game)
                assert best_action(shown) == best_action(game)
                seen |= set(expected_points(shown))
            act = commands.Act(1, random_move(game, rng))
            duel = reduce(evolve, referee.decide(duel, act, NOON, seed), duel)
    assert seen == {"insure", "decline", "hit", "stand", "double", "split"}
    with pytest.raises(ValueError, match="this game is finished"):
        best_action(contestants.shown(duel, 1))


def test_copies_of_a_strategy_draw_every_duel_unless_it_is_random(write):
    fixed, lucky = write("fixed.py", flat()), write("lucky.py", flat("10 * random.randint(1, 200)"))
    assert tally_of(fixed, fixed) == Tally(draws=20)
    assert tally_of(lucky, lucky).draws <= 1
    assert tally_of(lucky, lucky) == tally_of(lucky, lucky)


@pytest.mark.slow
@pytest.mark.parametrize("level", HOUSE_LEVELS)
def test_the_house_beats_whoever_leaves(write, level):
    leaver = write("leaver.py", "def choose(game): return {'action': 'leave'}")
    assert tally_of(level, leaver, duels=3, rules=Rules(penalty=5_000)) == Tally(wins=3)


def test_two_files_import_their_own_neighbours_of_the_same_name(write):
    for folder, bet in (("old", 10), ("new", 20)):
        write(f"{folder}/betting.py", f"BET = {bet}")
    paths = [
        write(f"{folder}/bot.py", "from betting import BET\n" + flat("BET")) for folder in ("old", "new")
    ]
    assert [step.move.bets[0] for step in steps_of(plan_of(*paths), 1) if not step.game["step"]] == [10, 20]


@pytest.mark.parametrize(
    ("statement", "saying"),
    [
        ("return {'action': 'hit'}", "You cannot hit in the betting phase"),
        ("return {'action': 'deal', 'bets': [15, 0, 0]}", "must be a multiple of 10"),
        ("return {'action': 'deal', 'bets': [10.0, 0, 0]}", "must be a plain int"),
        ("return {'action': 'deal'}", "A deal needs bets"),
        ("return {'action': 'deal', 'bet': 10}", "unknown field `bet`"),
        ("return 'hit'", "It returned 'hit'"),
        ("return None", "It returned None"),
        ("game.clear(); 1 / 0", "ZeroDivisionError"),
        ("sys.exit(0)", "SystemExit: 0"),
        ("import time; time.sleep(60)", "no move in 1 s"),
    ],
)
def test_a_failure_names_the_file_and_the_game(write, statement, saying):
    bad = write("bad.py", flat(before=f"if game['first']: {statement}"))
    with pytest.raises(FailedDuel) as caught:
        tally_of(write("good.py", flat()), bad, move_seconds=1)
    message, _, game = caught.value.message.partition("\nIts game: ")
    assert message.startswith(f"{bad} failed in duel 2 ({json.loads(game)['duel']}), at step 0.")
    assert saying in message
    assert "strategy_file.py" not in message


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("def choose(game)", "SyntaxError"),
        ("import nothing_of_the_kind", "ModuleNotFoundError"),
        ("raise SystemExit", "SystemExit"),
        ("choose = 1", "has no function `choose`"),
        (flat().encode("utf-16"), "is not text in UTF-8"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_named(write, text, saying):
    with pytest.raises(StrategyError, match=rf"(?s)bad\.py.*{saying}"):
        tally_of("house", write("bad.py", text))


def test_a_file_as_windows_saves_it_plays_the_same(write):
    windows = flat().replace("\n", "\r\n").encode("utf-8-sig")
    assert tally_of(write("plain.py", flat()), write("windows.py", windows)) == Tally(draws=20)


@pytest.mark.parametrize(
    ("tally", "interval", "verdict"),
    [
        (Tally(60, 7, 40), (0.5020, 0.6906), "real: a is stronger"),
        (Tally(59, 0, 41), (0.4920, 0.6813), "could be chance"),
        (Tally(0, 0, 10), (0, 0.2775), "real: b is stronger"),
        (Tally(0, 5, 0), (0, 1), "Every duel was drawn"),
    ],
)
def test_the_verdict_follows_wilsons_interval(tally, interval, verdict):
    assert tally.interval == pytest.approx(interval, abs=1e-4)
    assert verdict in reports.for_people(plan_of("a", "b"), {(1, 2): tally})[-1]
