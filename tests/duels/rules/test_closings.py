"""A league's closing and an arena's seat, by the pure rules, and what the audit makes of forged ones."""

from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from duels.rules import commands as c
from duels.rules import events as e
from duels.rules.audit import audit
from duels.rules.events import Note
from duels.rules.refusals import Refusal
from duels.rules.settings import Rules
from duels.rules.span import Span
from tests.duels.rules.table import ADA, BOB, EVE, NOON, Table

RULES = Rules(start_seconds=100, game_seconds=300)
END = 1_000


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def span(since, until):
    return Span(at(since), at(until))


def league():
    return Table((ADA, BOB), rules=RULES, tournament="t", closing=span(END, END))


def arena():
    return Table(rules=RULES, tournament="t", closing=span(END, END + 100), in_arena=True, rated=True)


def offered():
    table = arena()
    table.start_and_leave(ADA)
    return table


def after_gap(table, since, until):
    table.now = at(until)
    return table.give_back(span(since, until))


def test_nobody_is_a_no_show_before_the_closing():
    table = league()
    table.start_and_leave(ADA)
    table.wait(END - 1)
    assert table.duel.status == "active"
    table.wait(1)
    assert (table.duel.winner, table.duel.seat_status(BOB)) == (ADA, "no_show")
    assert audit(table.events, table.times) is None


def test_the_second_player_always_has_a_whole_window():
    table = league()
    table.wait(END - 1)
    table.do(c.Start(ADA))
    table.wait(200)
    table.act(ADA, "leave")
    assert table.duel.due_at == at(END + 299)


@pytest.mark.parametrize(
    ("gap", "closes"), [((200, 900), END), ((900, END), END + 100), ((990, 2_000), 2_010)]
)
def test_a_gap_moves_the_closing_only_if_it_covers_it_and_only_once(gap, closes):
    table = league()
    after_gap(table, *gap)
    assert (table.duel.due_at, after_gap(table, *gap)) == (at(closes), [])


def test_an_arenas_first_game_must_start_in_its_own_window():
    table = arena()
    table.wait(100)
    assert (table.duel.status, table.duel.no_shows) == ("cancelled", ())


@pytest.mark.parametrize(
    ("gap", "lapses"), [((100, 200), 1_100), ((950, 1_050), 1_200), ((1_050, 1_500), 1_550)]
)
def test_the_time_to_answer_after_an_arenas_end_stops_in_a_gap(gap, lapses):
    table = offered()
    after_gap(table, *gap)
    assert table.duel.due_at == at(lapses)


def test_the_second_seat_has_one_window_however_far_off_the_end_is():
    table = offered()
    table.wait(200)
    table.do(c.GiveArenaSeat(BOB))
    table.wait(100)
    assert (table.duel.winner, table.duel.answered_at) == (ADA, at(200))
    assert audit(table.events, table.times) is None


@pytest.mark.parametrize(
    "command",
    [
        c.GiveArenaSeat(ADA),
        c.Join(BOB),
        c.Join(BOB, by_quick_match=True),
        c.Invite(BOB, at(9)),
        c.Cancel(ADA),
    ],
)
def test_only_the_arena_gives_the_seat_and_only_to_someone_else(command):
    with pytest.raises(Refusal):
        offered().do(command)


def test_a_seat_is_given_once_and_only_after_an_arenas_first_game():
    playing, answered, ordinary = arena(), offered(), Table()
    playing.do(c.Start(ADA))
    answered.do(c.GiveArenaSeat(BOB))
    ordinary.start_and_leave(ADA)
    for table in (arena(), playing, answered, ordinary):
        with pytest.raises(Refusal, match="no first game"):
            table.do(c.GiveArenaSeat(EVE))


def eventful():
    table = offered()
    after_gap(table, 950, 1_050)
    table.do(c.GiveArenaSeat(BOB, may_be_rated=False))
    table.start_and_leave(BOB)
    assert audit(table.events, table.times) is None
    return table


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (e.ClosingMoved, {"closing": span(5_000, 5_100)}),
        (e.ClosingMoved, {"gap": span(200, 300)}),
        (e.ClosingMoved, {"gap": span(990, 1_090)}),
        (e.ArenaSeatGiven, {"player": ADA}),
        (e.ArenaSeatGiven, {"given_at": NOON}),
        (e.PlayerJoined, {"player": EVE}),
    ],
)
def test_the_audit_names_a_forged_event(kind, change):
    table = eventful()
    index = list(map(type, table.events)).index(kind)
    table.events[index] = replace(table.events[index], **change)
    assert audit(table.events, table.times)[0] == index + 1


def test_the_audit_refuses_an_arenas_seat_at_an_ordinary_table():
    table = eventful()
    index = list(map(type, table.events)).index(e.ClosingSet)
    table.events[index] = replace(table.events[index], in_arena=False)
    assert "no first game" in audit(table.events, table.times)[1]


def test_the_audit_refuses_a_seat_that_makes_an_unrated_duel_rated():
    table = eventful()
    index = list(map(type, table.events)).index(e.ArenaSeatGiven)
    table.events[0] = replace(table.events[0], rated=False)
    table.events[index] = replace(table.events[index], rated=True)
    assert audit(table.events, table.times)[0] == index + 1


def test_the_audit_refuses_a_closing_that_was_added_later():
    table = Table((ADA, BOB), rules=RULES, tournament="t")
    table.wait(99)
    table.events.append(e.ClosingSet(span(END, END), in_arena=False))
    table.times.append(table.now)
    table.start_and_leave(ADA)
    table.start_and_leave(BOB)
    assert audit(table.events, table.times)[0] == 3


@pytest.mark.parametrize("opened", [league, arena])
def test_any_course_ends_in_time_and_passes_the_audit(opened):
    for seed in range(150):
        rng, table = Random(seed), opened()
        while not table.duel.is_over:
            player, gap = rng.choice([ADA, BOB]), Span(table.now, table.now + timedelta(seconds=400))
            with suppress(Refusal):
                table.do(rng.choice([c.Start(player), c.GiveArenaSeat(player), c.Extend(30, Note("why"))]))
            if rng.random() < 0.2:
                table.now = gap.until
                table.give_back(gap)
            table.wait(rng.choice([1, 60, 450]), excused=opened is league and rng.random() < 0.2)
        assert audit(table.events, table.times) is None
        for miss in table.duel.no_shows:
            earliest = [game.ended_at + timedelta(seconds=100) for game in table.duel.games]
            assert miss.window.until >= max(earliest + [at(END)] * (opened is league))
