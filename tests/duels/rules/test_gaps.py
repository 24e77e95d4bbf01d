"""A clock stops in a gap, and resumes with the time that it had left."""

from datetime import timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from duels.rules import commands as c
from duels.rules import events as e
from duels.rules.audit import audit
from duels.rules.span import Span
from tests.duels.rules.table import ADA, BOB, NOON, RULES, Table


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def give_back(table, *gaps, now):
    table.now = at(now)
    return table.give_back(*(Span(at(since), at(until)) for since, until in gaps))


@pytest.fixture
def playing():
    table = Table((ADA, BOB))
    table.do(c.Start(ADA))
    return table


def test_every_running_clock_stops():
    table = Table()
    table.do(c.Invite(BOB, at(600)))
    give_back(table, (10, 40), now=40)
    assert table.duel.deadlines == [at(RULES.start_seconds + 30), at(630)]
    table.do(c.Start(ADA))
    table.do(c.CloseWindow(ADA, at(100)))
    give_back(table, (90, 2_090), now=2_090)
    assert table.duel.deadlines == [at(2_100), at(2_630)]
    assert table.duel.running_game.clock.until == at(2_940)


@pytest.mark.parametrize(
    ("gap", "deadline"),
    [((880, 925), 945), ((-100, 20), 920), ((-100, 0), 900), ((900, 1_000), 900), ((-10, 1_000), 1_900)],
)
def test_a_clock_gets_the_part_of_a_gap_in_which_it_was_running(playing, gap, deadline):
    give_back(playing, gap, now=1_000)
    assert playing.duel.due_at == at(deadline)


def test_a_gap_that_is_not_over_is_given_as_far_as_it_has_gone(playing):
    give_back(playing, (890, 910), now=910)
    give_back(playing, (890, 930), now=930)
    assert (playing.duel.due_at, give_back(playing, (890, 930), now=935)) == (at(940), [])


def test_a_gap_in_the_future_gives_nothing(playing):
    assert give_back(playing, (10, 3_610), now=20) == []


@given(
    st.lists(st.tuples(st.integers(0, 1_500), st.integers(6, 400)), max_size=6),
    st.lists(st.integers(0, 2_000), max_size=3),
)
def test_a_player_gets_exactly_their_time_however_gaps_overlap_and_are_repeated(starts_and_lengths, looks):
    gaps = [(since, since + length) for since, length in starts_and_lengths]
    table = Table((ADA, BOB))
    table.do(c.Start(ADA))
    for now in [*sorted(looks), 2_000]:
        give_back(table, *((since, min(until, now)) for since, until in gaps), now=now)
    seconds = range(round((table.duel.due_at - NOON).total_seconds()))
    usable = [second for second in seconds if not any(since <= second < until for since, until in gaps)]
    assert (len(usable), usable[-1]) == (RULES.game_seconds, seconds[-1])


@pytest.fixture
def finished(playing):
    give_back(playing, (880, 925), now=925)
    playing.play(ADA, Random(1))
    playing.play(BOB, Random(2))
    return playing


def test_the_audit_accepts_play_in_time_that_was_given_back(finished):
    assert audit(finished.events, finished.times) is None


@pytest.mark.parametrize(
    "change",
    [
        {"clock": Span(NOON, at(946))},
        {"gap": Span(at(880), at(1_000)), "clock": Span(NOON, at(1_020))},  # it ends after it was recorded
        {"gap": Span(at(900), at(925)), "clock": Span(NOON, at(925))},  # the clock had run out
        {"window": Span(NOON, at(945))},
    ],
)
def test_the_audit_names_time_that_a_gap_does_not_give(finished, change):
    [index] = [index for index, event in enumerate(finished.events) if isinstance(event, e.TimeGivenBack)]
    finished.events[index] = replace(finished.events[index], **change)
    assert audit(finished.events, finished.times)[0] == index + 1


def test_the_audit_names_a_gap_that_is_given_twice(finished):
    [index] = [index for index, event in enumerate(finished.events) if isinstance(event, e.TimeGivenBack)]
    finished.events.insert(index + 1, replace(finished.events[index], clock=Span(NOON, at(990))))
    finished.times.insert(index + 1, at(925))
    assert audit(finished.events, finished.times)[0] == index + 2
