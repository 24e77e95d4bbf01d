"""The waiting list is a plain queue, whatever happens around it."""

from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from duels.rules.refusals import Refusal
from tests.duels.rules.table import NOON
from tests.tournaments.rules.hall import NOTE, SWISS, Hall
from tournaments.rules import commands as c
from tournaments.rules import events as e


def queue_up(hall_type, rng):
    """Against one list in order of entry, whose first few have the places."""
    soon = {"starts_at": NOON + timedelta(minutes=5), "check_in_minutes": 10}
    hall = hall_type(3, SWISS, start=False, max_players=3, waiting_list=True, **soon)
    queue, checked_in = [1, 2, 3], set()
    for _ in range(40):
        player, places = rng.randint(1, 9), hall.t.definition.capacity
        step = rng.choices(["enter", "withdraw", "check in", "grow"], [12, 4, 12, 1])[0]
        if step == "enter":
            hall.do(c.Enter((player,)))
            queue = list(dict.fromkeys([*queue, player]))
        elif step == "withdraw":
            hall.withdraw(player)
            queue, checked_in = [other for other in queue if other != player], checked_in - {player}
        elif step == "check in":
            with suppress(Refusal):
                hall.do(c.CheckIn(player))
                checked_in.add(player)
        else:
            hall.do(c.Edit(replace(hall.t.definition, max_players=(places := places + 1)), NOTE))
        assert (hall.t.field, hall.t.waiting) == (queue[:places], len(queue[places:]))
    hall.wait(300)
    hall.do(c.StartOnTime(tuple(hall.t.field)))
    assert hall.t.field == [player for player in queue if player in checked_in][:places]


@pytest.mark.parametrize("seed", range(30))
def test_players_move_up_in_order(seed):
    queue_up(Hall, Random(seed))


def test_a_newcomer_who_gives_way_to_the_last_runs_players_stays_ahead_of_those_who_came_later():
    hall = Hall(4, SWISS, start=False, max_players=3, waiting_list=True)
    hall.apply([e.SeasonLinked("last", 0)])
    hall.do(c.CarryOver("last", ((8, 9),)))
    assert hall.t.field == [1, 8, 9]
    assert [hall.do(c.Withdraw(player, NOTE))[-1].player for player in (1, 8, 9)] == [2, 3, 4]
