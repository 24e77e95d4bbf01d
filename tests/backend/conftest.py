import pytest

from tests.api import Api
from tests.helpers import duelctl


@pytest.fixture
def organiser(db):
    def make(name):
        api = Api.of(name)
        duelctl("player", "role", name, "organiser")
        api.player.refresh_from_db()
        return api

    return make


@pytest.fixture
def orla(organiser):
    return organiser("orla")
