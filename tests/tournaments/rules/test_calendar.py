"""Leagues: rounds with fixed dates, and matches whose duels are open together."""

from datetime import UTC, datetime, timedelta

import pytest

from duels.rules.settings import Rules
from duels.rules.span import Span
from tests.duels.rules.table import NOON
from tests.tournaments.rules.hall import (
    BOTH_ABSENT,
    DOUBLE,
    DRAW,
    KNOCKOUT,
    LEAGUE,
    LOSE,
    NOTE,
    SWISS,
    WIN,
    Hall,
)
from tournaments.rules import calendar, progress
from tournaments.rules import commands as c
from tournaments.rules import events as e
from tournaments.rules.duration import longest_seconds

WEEK = 7 * 86_400
WEEKLY = {"round_seconds": WEEK}


def weeks(count):
    return NOON + timedelta(weeks=count)


def dates(hall, match):
    return calendar.dates_of(hall.t, hall.t.matches[match.key])


def record(hall, match, *scores):
    """Of its open duels, in their order. With `...`, one stays open."""
    duels = hall.t.matches[match.key].open_duels
    pairs = zip(duels, scores, strict=False)
    events = hall.do(c.Record(tuple(c.DuelReport(duel, pair) for duel, pair in pairs if pair is not ...)))
    return hall.t.matches[match.key], events


def test_every_round_has_its_dates_from_the_start():
    hall = Hall(4, LEAGUE | WEEKLY)
    assert {(m.round, dates(hall, m)) for m in hall.matches()} == {
        (n, Span(weeks(n - 1), weeks(n))) for n in (1, 2, 3)
    }
    assert longest_seconds(hall.t.definition, Rules(), 4) == 3 * WEEK


def test_a_round_played_early_does_not_bring_the_next_one_forward():
    hall = Hall(4, LEAGUE | WEEKLY)
    hall.play_round()
    assert (hall.playing, progress.due_at(hall.t)) == ([], weeks(1))
    hall.wait(WEEK)
    assert {(m.round, m.closes_at) for m in hall.playing} == {(2, weeks(2))}


def test_a_late_match_of_a_round_robin_holds_up_no_other():
    hall = Hall(4, LEAGUE | WEEKLY)
    hall.wait(WEEK)
    assert [match.round for match in hall.playing] == [1, 1, 2, 2]


def test_in_a_knockout_only_what_a_late_match_feeds_has_to_wait():
    hall = Hall(8, KNOCKOUT | WEEKLY)
    late, *others = hall.playing
    for match in others:
        record(hall, match, WIN)
    hall.wait(WEEK + 60)
    assert [match.round for match in hall.playing] == [1, 2]
    record(hall, late, WIN)
    assert [(m.round, m.closes_at) for m in hall.playing] == [(2, weeks(2))] * 2


def test_a_swiss_is_paired_as_soon_as_it_can_be_and_opens_on_its_date():
    hall = Hall(4, SWISS | WEEKLY)
    hall.play_round()
    assert [(m.opens_at, m.duels) for m in hall.matches(round=2)] == [(weeks(1), ())] * 2


@pytest.mark.parametrize("players", [2, 4, 8, 13])
@pytest.mark.parametrize("stage", [KNOCKOUT | {"third_place": True}, DOUBLE], ids=["single", "double"])
def test_a_knockout_match_comes_after_its_feeders_and_within_the_calendar(stage, players):
    hall = Hall(players, stage | WEEKLY)
    while hall.t.status == "running":
        hall.play_round(lambda match: LOSE)
        hall.wait(WEEK)
    for match in hall.matches():
        assert all(
            dates(hall, hall.t.matches[f.match]).until <= dates(hall, match).since for f in match.feeds if f
        )
    last = max(dates(hall, match).until for match in hall.matches())
    assert last == NOON + timedelta(seconds=longest_seconds(hall.t.definition, Rules(), players))


@pytest.mark.parametrize(
    ("round_seconds", "zone", "hours"),
    [(WEEK, "Europe/Rome", 167), (WEEK, None, 168), (WEEK - 3_600, "Europe/Rome", 167)],
)
def test_only_rounds_of_whole_days_keep_their_local_time(round_seconds, zone, hours):
    hall = Hall(2, LEAGUE | {"round_seconds": round_seconds}, start=False, timezone=zone)
    hall.now = datetime(2027, 3, 22, 19, tzinfo=UTC)  # the clocks go forward on the 28th
    hall.do(c.Start((1, 2)))
    assert hall.playing[0].closes_at - hall.now == timedelta(hours=hours)


@pytest.mark.parametrize(("late_seconds", "counted_from"), [(1, 0), (600, 0), (86_400, 86_400)])
def test_the_calendar_counts_from_the_announced_start_unless_that_is_long_past(late_seconds, counted_from):
    hall = Hall(2, LEAGUE | WEEKLY, start=False, starts_at=NOON)
    hall.now += timedelta(seconds=late_seconds)
    hall.do(c.StartOnTime((1, 2)))
    assert hall.playing[0].closes_at == weeks(1) + timedelta(seconds=counted_from)


def test_all_duels_open_together_and_count_in_their_own_order():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 3, "scoring": "points"})
    [match] = hall.playing
    assert len(match.open_duels) == 3
    record(hall, match, ..., ..., DRAW)
    match, _ = record(hall, match, WIN, (1, 2))
    assert ([result.scores for result in match.results], match.winner) == ([WIN, (1, 2), DRAW], 1)


def test_a_missed_duel_loses_only_that_duel_and_scores_as_if_left_at_once():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 3})
    match, _ = record(hall, hall.playing[0], (None, 9_000), WIN, WIN)
    assert (match.winner, match.decided_by, match.no_shows) == (1, "play", [])
    assert hall.table()[1].average_score == (5_000 + 2 * 12_000) / 3


def test_a_missed_duel_is_lost_even_to_a_lower_score():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 3})
    match, _ = record(hall, hall.playing[0], (None, 100), (None, 100), WIN)
    assert (match.winner, match.decided_by) == (2, "play")


def test_only_someone_who_played_none_forfeits():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 3})
    match, _ = record(hall, hall.playing[0], (None, 9_000), (None, 9_000))
    assert not match.decided_by
    match, _ = record(hall, match, BOTH_ABSENT)
    assert (match.winner, match.decided_by, match.no_shows) == (2, "forfeit", [1])
    assert hall.table()[1].average_score is None


def test_a_decided_match_cancels_its_unstarted_duels_and_lets_a_started_one_run():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 5})
    [match] = hall.playing
    hall.started.add(match.duels[3])
    _, events = record(hall, match, WIN, WIN, WIN)
    let_go = [(type(x), x.duel) for x in events if isinstance(x, e.DuelStruck | e.DuelReleased)]
    assert let_go == [(e.DuelReleased, match.duels[3]), (e.DuelStruck, match.duels[4])]


def test_a_level_knockout_match_has_extra_duels_only_until_it_closes():
    hall = Hall(2, KNOCKOUT | WEEKLY)
    match, _ = record(hall, hall.playing[0], DRAW)
    assert (len(match.duels), match.closes_at) == (2, weeks(1))
    hall.wait(WEEK)
    match, _ = record(hall, match, BOTH_ABSENT)
    assert (match.winner, match.decided_by, len(match.duels)) == (1, "seed", 2)
    hall.void(match.duels[0])
    assert hall.t.status == "running"


def test_a_closing_that_a_gap_has_moved_leaves_time_for_an_extra_duel():
    hall = Hall(2, KNOCKOUT | WEEKLY)
    hall.wait(WEEK + 60)
    later = weeks(1) + timedelta(hours=1)
    hall.finish(hall.playing[0], DRAW, closes_at=later)
    assert [match.closes_at for match in hall.playing] == [later]


def test_a_voided_duel_is_replaced_at_once_beside_those_still_open():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 3})
    [before] = hall.playing
    hall.void(before.duels[1])
    [match] = hall.playing
    assert (len(match.open_duels), match.closes_at) == (3, weeks(1))
    assert before.duels[1] not in match.open_duels


def test_a_replay_after_its_round_has_a_round_of_its_own():
    hall = Hall(4, LEAGUE | WEEKLY)
    match, _ = record(hall, hall.playing[0], WIN)
    hall.wait(WEEK + 100)
    hall.void(match.duels[0])
    assert hall.t.matches[match.key].closes_at == hall.now + timedelta(weeks=1)


def test_cancelling_voids_every_duel_of_a_match_that_lacks_one():
    hall = Hall(2, LEAGUE | WEEKLY | {"duels": 3})
    hall.do(c.Pause(NOTE))
    hall.void(hall.playing[0].duels[0])
    hall.do(c.Cancel(NOTE))
    assert hall.playing == []
