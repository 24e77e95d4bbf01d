"""Commands are decided with no lock, as on several machines, where no turn is shared."""

from contextlib import nullcontext
from functools import partial

import pytest

from duels.players import accounts
from ledger import backlog, verify
from ledger.models import Backlog
from tests.races.racing import race
from tournaments import models, selectors
from tournaments.services import entries, progress, setup, writer

ALL_DECIDE_FIRST = (backlog.Plan, "stage")


@pytest.fixture
def cup(committing_db, monkeypatch):
    monkeypatch.setattr(writer, "turn_at", nullcontext)
    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 5)
    fields = {"name": "Cup", "stages": [{"format": "double_elimination"}], "max_players": 8}
    cup = setup.create(fields=fields, by=None)
    entries.enter(
        tournament_id=cup, players=accounts.create_players(usernames=[f"p{n}" for n in range(7)]), by=None
    )
    return cup


def test_the_last_place_goes_to_one_of_those_who_ask_at_once(cup):
    late = accounts.create_players(usernames=["ada", "bob", "eve"])
    asking = [partial(entries.enter, tournament_id=cup, players=[player], by=player) for player in late]
    assert race(*asking, hold=ALL_DECIDE_FIRST) == {"ok": 1, "tournament_full": 2}
    assert (selectors.tournament(cup).players, verify.verify().faults) == (8, [])


def test_three_who_start_it_and_open_its_duels_at_once_do_each_once(cup):
    assert race(*[partial(setup.start, tournament_id=cup, by=None)] * 3, hold=ALL_DECIDE_FIRST) == {"ok": 3}
    assert race(*[partial(progress.step, cup)] * 3, hold=ALL_DECIDE_FIRST) == {"ok": 3}
    assert (len(selectors.state(cup).matches), models.OpenDuel.objects.count()) == (14, 3)
    assert (verify.verify().faults, Backlog.objects.count()) == ([], 0)


def test_control_without_the_check_of_the_version_they_collide(cup, monkeypatch):
    def commit_blindly(locked, decision):
        backlog._write(locked._head.kind, cup, decision.plan.closing)
        return True

    monkeypatch.setattr(backlog, "ROWS_PER_BATCH", 750)
    monkeypatch.setattr(writer.LockedTournament, "carry_out", commit_blindly)
    late = accounts.create_players(usernames=["ada", "bob"])
    asking = [partial(entries.enter, tournament_id=cup, players=[player], by=player) for player in late]
    assert race(*asking, hold=ALL_DECIDE_FIRST)["collision"]
