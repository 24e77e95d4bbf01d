"""Deciding a tournament again: honest ones pass whatever happened in them, and no changed decision does."""

import hashlib
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from duels.rules.settings import Rules
from duels.rules.span import Span
from ledger.chain import canonical
from tests.duels.rules.table import NOON
from tests.tournaments.rules.hall import DRAW, KNOCKOUT, LEAGUE, NOTE, SWISS, WIN
from tests.tournaments.rules.proved_hall import ProvedHall
from tests.tournaments.rules.test_properties import ALL, run
from tournaments.rules import commands as c
from tournaments.rules import creation
from tournaments.rules import events as e
from tournaments.rules.formats import swiss
from tournaments.rules.parsing import parse


@pytest.mark.slow
@pytest.mark.parametrize("format", ALL)
def test_an_honest_tournament_passes_whatever_happened_in_it(format):
    for players in (*range(2, 14), 23):
        assert run(ALL[format], players, Random(f"audit {format} {players}"), ProvedHall).audit() is None


def other(player):
    return 1 if player != 1 else 2


def swapped(items):
    return (items[1], items[0], *items[2:])


def forgeries(event):
    """Each way to change what this event decides."""
    match event:
        case e.StageOpened():
            yield replace(event, seeds=swapped(event.seeds))
            yield replace(event, rounds=event.rounds + 1)
        case e.MatchMade() if any(event.players):
            yield replace(event, players=(other(event.players[0]), event.players[1]))
        case e.MatchDecided():
            yield replace(event, winner=other(event.winner))
            yield replace(event, decided_by="forfeit" if event.decided_by == "play" else "play")
        case e.PlaceFilled():
            yield replace(event, player=other(event.player))
        case e.StageClosed() | e.StageReranked():
            yield replace(event, table=swapped(event.table))
            yield replace(event, table=(replace(event.table[0], wins=99), *event.table[1:]))
        case e.TournamentFinished() | e.PlacesDecided():
            yield replace(event, champion=other(event.champion))
        case e.DuelRecorded():
            yield replace(event, scores=(1, 2))
        case e.DuelReported():
            yield replace(event, hash="another")
        case e.DrawRevealed():
            yield replace(event, seed="00" * 32)
        case e.PlayerFoundAbsent():
            yield replace(event, player=other(event.player))
        case e.MatchCalled():
            yield replace(event, opens_at=NOON.replace(year=2000))
        case e.MatchScheduled():
            yield replace(event, closes_at=NOON.replace(year=2000))
            yield replace(event, missed_score=1)


@pytest.mark.slow
@pytest.mark.parametrize("format", ALL)
def test_any_changed_decision_is_caught_in_its_own_command(format):
    hall = run(ALL[format], 5, Random(f"forged {format}"), ProvedHall)
    honest, forged_types = hall.stored, set()
    for index, event in enumerate(honest):
        for forged in forgeries(event):
            version, _ = hall.audit([*honest[:index], forged, *honest[index + 1 :]])
            assert version <= index + 1 or isinstance(event, e.MatchMade), forged
            assert hall.times[version - 1] == hall.times[index] or isinstance(event, e.MatchMade), forged
            forged_types.add(type(event))
    assert forged_types >= {e.StageOpened, e.MatchMade, e.MatchDecided, e.StageClosed, e.TournamentFinished}


@pytest.mark.parametrize("left_out", [e.DuelReported, e.MatchDecided, e.DrawRevealed, e.DrawCommitted])
def test_an_event_that_is_left_out_is_missed(left_out):
    hall = ProvedHall(4, KNOCKOUT).play_out()
    index = next(index for index, event in enumerate(hall.events) if isinstance(event, left_out))
    del hall.events[index], hall.times[index]
    assert hall.audit()[0] in (index, index + 1)


def test_a_ledger_that_stops_within_a_command_is_caught():
    hall = ProvedHall(2, KNOCKOUT).play_out()
    del hall.events[-1], hall.times[-1]
    assert "the rules go on with TournamentFinished" in hall.audit()[1]


def test_algorithms_of_a_later_release_are_named():
    hall = ProvedHall(2, KNOCKOUT)
    hall.events[1] = e.AlgorithmsChosen(creation.ALGORITHMS | {"pairing": 2})
    assert "does not know the algorithms" in hall.audit()[1]


@pytest.mark.parametrize(("seeding", "seeds"), [("entry", (1, 2, 3, 4)), ("rating", (2, 1, 4, 3))])
def test_the_order_follows_the_seeding(seeding, seeds):
    hall = ProvedHall(4, KNOCKOUT, seeding=seeding)
    assert (hall.t.stage.seeds, hall.audit()) == (seeds, None)


def test_an_order_that_no_draw_gave_is_recorded_as_given_seeds():
    hall = ProvedHall(3, KNOCKOUT, start=False)
    events = hall.do(c.Start((3, 1, 2)))
    assert [(event.player, event.seed) for event in events[:3]] == [(3, 1), (1, 2), (2, 3)]
    assert hall.audit() is None


def test_all_that_can_happen_before_the_start_passes():
    fields = {"starts_at": "2027-01-08T20:00:00Z", "check_in_minutes": 600, "waiting_list": True}
    hall = ProvedHall(6, SWISS, start=False, max_players=4, **fields)
    hall.do(c.Reseed((2, 1), NOTE))
    hall.withdraw(3)
    stages = [LEAGUE | {"tiebreaks": ["wins"]}]
    hall.do(c.Edit(parse({"name": "New", "stages": stages, "max_players": 4, **fields}), NOTE))
    for player in (1, 2, 6):
        hall.do(c.CheckIn(player, by_staff=True))
    hall.now = hall.t.definition.starts_at
    hall.start()
    assert sorted(hall.t.field) == [1, 2, 6]
    assert hall.audit() is None
    index = hall.events.index(e.PlayerMovedUp(5))
    hall.events[index] = e.PlayerMovedUp(6)
    assert hall.audit()[0] == index + 1


def test_replays_pauses_and_a_cancellation_pass():
    hall = ProvedHall(8, KNOCKOUT)
    hall.finish(hall.playing[0], (None, 0), hit_by_outage=True)
    hall.finish(hall.playing[0], None)
    hall.do(c.Pause(NOTE))
    hall.wait(60)
    hall.finish(hall.playing[0], (None, 0), missed=Span(NOON, hall.now))
    hall.do(c.Resume(NOTE))
    hall.win(hall.playing[0].players[0])
    hall.do(c.DeclareOutage(Span(NOON, hall.now), (hall.playing[0].open_duel,), NOTE))
    hall.do(c.Cancel(NOTE))
    assert hall.audit() is None


def test_a_void_after_an_outage_is_a_step_of_its_own_but_no_step_is_split_in_time():
    hall = ProvedHall(2, KNOCKOUT).play_out()
    hall.do(c.DeclareOutage(Span(NOON, NOON), (), NOTE))
    hall.wait(20)
    hall.void(hall.matches()[0].duels[0])
    assert hall.audit() is None
    index = hall.events.index(e.TournamentStarted(NOON, None))
    hall.times[index] = hall.now
    assert hall.audit()[0] <= index


def test_an_outage_excuses_no_duel_in_which_no_clock_ran_out():
    hall = ProvedHall(2, KNOCKOUT)
    duel = hall.playing[0].open_duel
    hall.finish(hall.playing[0], WIN, hit_by_outage=True)
    hall.outcomes[duel] = replace(hall.outcomes[duel], has_clock_run_out=False)
    assert "but the rules give DuelRecorded" in hall.audit()[1]


def test_the_duels_own_ledgers_must_agree():
    hall = ProvedHall(4, KNOCKOUT, rules={"hands": 3})
    hall.play_round()
    hall.wait(5)
    hall.play_out()
    honest = dict(hall.outcomes)
    duel, outcome = next(iter(honest.items()))
    for changed, problem in [
        ({duel: replace(outcome, voided_at=NOON)}, "still counts"),
        ({duel: replace(outcome, rules=Rules())}, "not played by the tournament's rules"),
        ({duel: replace(outcome, tournament="u")}, "not played for"),
        ({"hushed": outcome}, "no match has that duel"),
    ]:
        hall.outcomes = honest | changed
        assert problem in hall.audit()[1]


def second_round(players, pairs):
    """Of a Swiss in which the top half has won, forged so. Returns the audit's finding."""
    hall = ProvedHall(players, SWISS | {"rounds": 2}, seeding="entry")
    hall.play_round()
    first = next(index for index, event in enumerate(hall.events) if getattr(event, "round", 0) == 2)
    forged = [e.MatchMade(f"s1r2m{number}", 1, 2, pair) for number, pair in enumerate(pairs, start=1)]
    finding = hall.audit([*hall.events[:first], *forged, *hall.events[first + len(pairs) :]])
    return finding and finding[0] - first


def test_any_of_the_cheapest_swiss_pairings_passes():
    for top, bottom in product([((1, 2), (3, 4)), ((1, 3), (2, 4)), ((1, 4), (2, 3))], repeat=2):
        assert second_round(8, [*top, *((a + 4, b + 4) for a, b in bottom)]) is None


@pytest.mark.parametrize(
    ("players", "pairs"),
    [
        pytest.param(8, [(1, 2), (3, 6), (4, 5), (7, 8)], id="dearer"),
        pytest.param(6, [(1, 4), (2, 3), (5, 6)], id="as cheap, but a rematch"),
        pytest.param(8, [(1, 2), (1, 3), (5, 6), (7, 8)], id="one player twice"),
        pytest.param(5, [(1, 2), (5, 4), (3, None)], id="another bye"),
    ],
)
def test_no_other_swiss_pairing_passes(players, pairs):
    assert second_round(players, pairs) in range(1, len(pairs) + 1)


def test_a_pairing_that_leaves_no_room_for_the_last_rounds_is_not_as_good():
    hall = ProvedHall(6, SWISS | {"rounds": 5}, seeding="entry")
    hall.play_round(lambda match: DRAW)
    hall.apply(hall.decide(c.Record(tuple(c.DuelReport(m.open_duel, DRAW) for m in hall.playing))))
    best = swiss.next_round(hall.t)
    met = {match.players for match in hall.matches()}
    new = [
        ((1, a), (b, c_), (d, f))
        for a, b, c_, d, f in product(range(2, 7), repeat=5)
        if len({a, b, c_, d, f}) == 5 and b < c_ and b < d < f and not met & {(1, a), (b, c_), (d, f)}
    ]
    taken = [pairs for pairs in new if swiss.FORMAT.if_as_good(hall.t, pairs, best)]
    assert (len(new), len(taken)) == (4, 3)  # the fourth leaves two triangles, which cannot be paired


def test_what_the_algorithms_decide_changes_only_with_their_versions():
    """Swiss is left out, since the library chooses among equal pairings."""
    formats = [stages for stages in ALL.values() if all(stage["format"] != "swiss" for stage in stages)]
    ledgers = [
        run(stages, 11, Random(number), ProvedHall).stored[1:] for number, stages in enumerate(formats)
    ]
    digest = hashlib.sha256(canonical(ledgers).encode()).hexdigest()[:16]
    assert (set(creation.ALGORITHMS.values()), digest) == ({1}, "e79be1b77db804bb")
