from functools import partial

import pytest

from duels import models
from duels.services import tables
from tests.api import Api
from tests.races.racing import locks_off, race


@pytest.fixture
def requests(committing_db):
    """Both players of a finished duel press Rematch twice."""
    players = ada, bob = Api.of("ada"), Api.of("bob")
    duel = ada.open(against=bob)
    for player in players:
        player.leave(duel)
    return [partial(tables.rematch, duel_id=duel, player=api.player) for api in players] * 2


def test_both_players_asking_at_once_sit_at_one_table(requests):
    assert race(*requests) == {"ok": 4}
    assert sorted(models.Duel.objects.values_list("status", flat=True)) == ["active", "finished"]


def test_control_without_locks_the_requests_collide(requests):
    with locks_off():
        assert race(*requests)["collision"]
