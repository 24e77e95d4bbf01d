import pytest

from duels.rules.span import seconds_from
from tests.helpers import refused
from tests.tournaments.rules.hall import BOTH_ABSENT, DOUBLE, KNOCKOUT, LEAGUE, NOTE, SWISS, Hall
from tournaments.rules import commands as c
from tournaments.rules import events as e


def struck(events):
    return [event.duel for event in events if isinstance(event, e.DuelStruck)]


def test_a_ruling_that_later_play_depends_on_is_refused_by_name_unless_it_cascades():
    hall = Hall(4, KNOCKOUT)
    hall.play_round()
    semi, final = hall.matches(round=1)[0], hall.match_of(1)
    hall.started.add(final.open_duel)
    with refused("play_has_begun", f"t-{final.key}"):
        hall.rule(semi, 4)
    assert struck(hall.rule(semi, 1)) == []  # the same winner changes nothing later
    assert struck(hall.rule(semi, 4, cascade=True)) == [final.open_duel]
    assert hall.pairs == [(4, 2)]


def test_the_final_and_the_third_place_match_do_not_depend_on_each_other():
    hall = Hall(4, KNOCKOUT | {"third_place": True}).play_out()
    hall.rule(hall.matches(bracket="third_place")[0], 4)
    hall.rule(hall.matches(round=2)[0], 2)
    assert (hall.t.status, hall.t.champion, list(hall.ranks)) == ("finished", 2, [2, 1, 4, 3])


def test_reversing_the_first_final_adds_or_removes_the_reset():
    hall = Hall(2, DOUBLE).play_out()
    [final] = hall.matches(bracket="final")
    hall.rule(final, 2)
    assert (hall.t.status, hall.t.champion, hall.match_of(1).round) == ("running", None, 2)
    hall.rule(final, 1)
    assert (hall.t.champion, len(hall.matches(bracket="final"))) == (1, 1)


def test_in_a_table_a_ruling_changes_points_but_not_pairings():
    hall = Hall(8, SWISS)
    hall.play_round()
    pairs = hall.pairs
    hall.rule(hall.matches(round=1)[0], None)
    assert (hall.pairs, hall.table()[1].halves, hall.table()[5].halves) == (pairs, 1, 1)


def test_a_ruling_in_a_closed_stage_seeds_the_next_afresh():
    hall = Hall(3, LEAGUE | {"advance": 2}, KNOCKOUT).play_out()
    with refused("play_has_begun", "stage 2"):
        hall.rule(hall.matches(players=(2, 3))[0], 3)
    hall.rule(hall.matches(players=(2, 3))[0], 3, cascade=True)
    assert (hall.t.status, hall.pairs) == ("running", [(1, 3)])


def test_a_ruling_needs_a_winner_who_plays_in_the_match_and_is_still_in():
    hall = Hall(4, KNOCKOUT)
    match = hall.match_of(1)
    hall.withdraw(4)
    for winner, code in [(None, "invalid_request"), (2, "invalid_request"), (4, "wrong_status")]:
        with refused(code):
            hall.rule(match, winner)
    with refused("wrong_status"):
        hall.rule(hall.matches(round=2)[0], 1)


def test_a_voided_duel_of_an_earlier_round_is_replayed_once_its_players_are_free():
    hall = Hall(4, LEAGUE)
    hall.play_round()
    first = hall.matches(round=1)[0]
    hall.void(first.duels[0])
    assert {match.round for match in hall.playing} == {2}
    hall.play_round()
    assert hall.pairs == [first.players]


@pytest.mark.parametrize("stage", [KNOCKOUT, DOUBLE, LEAGUE, SWISS])
def test_declaring_an_outage_afterwards_brings_everyone_back(stage):
    hall = Hall(4, stage).play_out(lambda match: BOTH_ABSENT)
    duels = tuple(duel for match in hall.matches() for duel in match.duels)
    hall.do(c.DeclareOutage(seconds_from(hall.now, 1), duels, NOTE))
    assert sorted(player for pair in hall.pairs for player in pair) == [1, 2, 3, 4]
    assert hall.play_out().t.champion == 1
    assert not hall.matches(decided_by="forfeit")


def test_a_withdrawal_voids_the_open_duel_only_if_nobody_has_started_it():
    hall = Hall(4, KNOCKOUT)
    started, untouched = (match.open_duel for match in hall.playing)
    hall.started.add(started)
    assert struck(hall.do(c.Withdraw(4, NOTE))) == []
    assert struck(hall.do(c.Withdraw(3, NOTE))) == [untouched]
    assert hall.pairs == [(1, 2)]
