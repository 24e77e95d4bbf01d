from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from duels.players import accounts, looks
from duels.players.models import Player
from tests.compatibility.make_fixtures import FIXTURES
from tests.helpers import duelctl, refused
from tests.server import PASSWORD

pytestmark = pytest.mark.django_db


def test_migrating_gives_every_account_its_key_even_if_two_look_alike(monkeypatch):
    migration, usernames = import_module("duels.players.migrations.0006_names"), ["lola", "Iola", "Иван"]
    accounts.create_players(usernames=usernames)
    Player.objects.update(look_key="")
    monkeypatch.setattr(migration, "ROWS_AT_A_TIME", 2)
    migration.give_keys(apps, SimpleNamespace(connection=connection))
    assert [accounts.find(name).look_key for name in usernames] == ["lola", "lola", looks.key("Иван")]


def test_a_backup_of_the_first_release_is_restored_with_keys():
    duelctl("restore", FIXTURES / "0.1.0" / "backup.jsonl.gz")
    with refused("name_taken", "looks too much like 'olga'"):
        accounts.sign_up(username="OIga", password=PASSWORD)
