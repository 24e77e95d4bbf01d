import pytest
from django.db import connection

from duels.players import accounts
from duels.players.models import Player
from ledger import sql
from tests.server import PASSWORD

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="About SQLite's versions")


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM duels_seed RETURNING duel",
        "SELECT state ->> 'id' FROM ledger_stream",
        "SELECT 1 FROM duels_seed RIGHT JOIN ledger_stream ON id = duel",
        "SELECT unixepoch()",
    ],
)
def test_a_statement_that_needs_a_later_version_fails_any_test(db, statement):
    with pytest.raises(AssertionError, match=r"SQLite 3\.34 has no"):
        sql.execute(statement)


def test_one_can_sign_up_and_in(anyone, rate_limits):
    anyone.post("/players", {"username": "ada", "password": PASSWORD}, expect=201)
    assert accounts.sign_in(username="ada", password=PASSWORD).username == "ada"


def test_new_players_know_their_ids(db):
    made = accounts.create_players(usernames=["Zoe", "ada"])
    assert [player.pk for player in made] == [Player.objects.get(username=name).pk for name in ("Zoe", "ada")]
