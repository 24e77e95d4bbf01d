from functools import reduce
from random import Random
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from duels.rules import commands as c
from duels.rules import events as e
from duels.rules.audit import audit
from duels.rules.duel import evolve
from duels.rules.legality import legal
from duels.rules.refusals import Refusal
from duels.rules.shoe import SeededDeal
from ledger.codec import Codec
from tests.duels.rules.table import ADA, BOB, EVE, Solo, Table, random_move

seeds = st.binary(min_size=32, max_size=32)
choices = st.integers(0, 2**32).map(Random)


@given(seeds, choices)
def test_equal_choices_give_equal_scores(seed, rng):
    table = Table((ADA, BOB), seed)
    first = table.play(ADA, rng)
    table.do(c.Start(BOB, "ignored"))
    for move in first.moves:
        table.do(c.Act(BOB, move))
    assert table.duel.game_of(BOB).hands == first.hands
    assert table.duel.score_of(BOB) == first.score
    assert (table.duel.status, table.duel.winner) == ("finished", None)


@given(seeds, choices, choices)
def test_the_dealers_cards_never_depend_on_choices(seed, ada, bob):
    table = Table((ADA, BOB), seed)
    for hers, his in zip(table.play(ADA, ada).hands, table.play(BOB, bob).hands, strict=False):
        assert hers.dealer == his.dealer
        assert hers.plays[0].cards[0] == his.plays[0].cards[0]


@given(seeds, choices)
def test_points_are_conserved(seed, rng):
    game = Table(seed=seed).play(ADA, rng)
    net = {"blackjack": 1.5, "win": 1, "push": 0, "lose": -1, "bust": -1}
    points = 10_000
    for hand in game.hands:
        ranks = sorted(card[0] for card in hand.dealer)
        insurance_won = ranks in (["A", ten] for ten in "TJQK")
        points += sum(play.stake * net[play.outcome] for play in hand.plays)
        points += sum(hand.insurance) * (2 if insurance_won else -1)
        assert hand.points_after == points >= 0
    assert game.score == points - 1_000 * (5 - len(game.hands))


@given(seeds, choices)
def test_an_action_is_accepted_exactly_when_it_is_legal(seed, rng):
    solo = Solo(SeededDeal(seed, ""))
    while not solo.game.end:
        before, accepted = solo.game, []
        for action in get_args(e.Action):
            try:
                solo.act(action, [10, 0, 0] if action == "deal" else None)
                accepted.append(action)
            except Refusal:
                pass
            solo.game = before
        assert accepted == legal(before)
        move = random_move(before, rng)
        solo.act(move.action, move.bets)


@given(seeds, choices)
def test_replaying_the_stored_events_gives_the_state_and_passes_the_audit(seed, rng):
    table = Table(seed=seed)
    while not table.duel.is_over:
        player = rng.choice([ADA, BOB, EVE])
        game = table.duel.running_game
        commands = [c.Join(player), c.Start(player, "x"), c.Decline(player), c.Invite(player, table.now)]
        commands += [c.CloseWindow(player, table.now.replace(year=2028)), c.Extend(5, e.Note("phone"))]
        commands += [c.Act(game.player, random_move(game, rng))] * 12 if game else []
        table.wait(rng.choices([1, 900, 86_400], [200, 2, 1])[0])
        try:
            table.do(rng.choice(commands) if rng.random() > 0.005 else c.Void(e.Note("test")))
        except Refusal:
            continue
    codec = Codec(e)
    stored = [codec.encode(event) for event in table.events]
    assert reduce(evolve, (codec.decode(*row) for row in stored), None) == table.duel
    assert audit(table.events, table.times) is None
