"""Today's code against what each release saved. A failure here is mended in the code, never in a fixture."""

import gzip
import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from ledger.kinds import KINDS
from tests import api
from tests.compatibility import commands
from tests.compatibility.make_fixtures import FIXTURES
from tests.compatibility.openapi import breaking_changes
from tournaments.rules.audit import NOT_DECIDED_AGAIN

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=sorted(FIXTURES.glob("*/")), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def site(empty_site):
    """A release's data is loaded before today's migrations have run."""
    return empty_site


def saved(release, name):
    return json.loads((release / f"{name}.json").read_text())


def run_module(name, argument, site):
    command = [sys.executable, "-m", f"tests.compatibility.{name}", argument]
    env = site.env | {"PYTHONPATH": str(ROOT), "DUELS_RATE_LIMITS": "off"}
    done = subprocess.run(command, env=env, cwd=site.folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def carry_on(site, release):
    outcome = json.loads(run_module("carry_on", release / "site.json", site))
    assert site.duelctl("ledger", "verify")["sealed"] == 0
    return outcome


def assert_log_has_the_rulings(site, release):
    rulings = [(entry["by"], entry["reason"]) for entry in site.duelctl("log", "Rule on a match")]
    assert rulings == [("olga", "As agreed at the café.")] * (1 if release.name == "0.1.0" else 2)


def test_this_version_has_a_set_of_fixtures():
    assert (FIXTURES / version("blackjack-duels")).is_dir(), "Run python -m tests.compatibility.make_fixtures"


def test_no_released_type_of_event_has_changed(release):
    """Not even by a new field: each event is written today exactly as it was saved."""
    codecs = {type: kind.codec for kind in KINDS.values() for type in kind.codec.types}
    with gzip.open(release / "backup.jsonl.gz") as file:
        events = [line for line in map(json.loads, file) if line.get("is") == "event"]
    assert events
    for type, data in ((event["type"], event["data"]) for event in events):
        assert codecs[type].encode(codecs[type].decode(type, data)) == (type, data)


@pytest.mark.server
def test_a_new_set_can_be_made_with_every_type_of_event(site):
    run_module("make_fixtures", site.folder / "set", site)
    usual = {path.name for path in (FIXTURES / version("blackjack-duels")).iterdir()}
    assert {path.name for path in (site.folder / "set").iterdir()} == usual


@pytest.mark.server
def test_a_saved_database_opens_whole_and_can_be_played_on(release, site):
    database = site.folder / "saved.sqlite3"
    database.write_bytes(gzip.decompress((release / "duels.sqlite3.gz").read_bytes()))
    if "DATABASE_URL" in site.env:
        run_module("onto_postgresql", database, site)
    else:
        site.env["DATABASE_URL"] = f"sqlite:///{database}"
    assert site.duelctl("ledger", "verify").items() >= saved(release, "site")["ledger"].items()
    assert_log_has_the_rulings(site, release)
    assert carry_on(site, release) == {"duel": "finished", "champion": "ada", "slots": 1}


@pytest.mark.server
def test_a_saved_backup_restores_whole_and_can_be_played_on(release, site):
    restored, ledger = site.duelctl("restore", release / "backup.jsonl.gz"), saved(release, "site")["ledger"]
    assert len(restored["voided"]) == ledger["sealed"]
    assert site.duelctl("ledger", "verify")["streams"] == ledger["streams"] + ledger["sealed"]
    assert_log_has_the_rulings(site, release)
    assert carry_on(site, release) == {"duel": "cancelled", "champion": "ada", "slots": 1}


@pytest.mark.server
def test_every_saved_tournament_is_proved_as_far_as_its_events_allow(release, site):
    site.duelctl("restore", release / "backup.jsonl.gz")
    found = json.loads(run_module("proofs", "all", site))
    assert found
    if release.name == "0.1.0":
        assert all("Release 0.1.0 made it" in " ".join(unchecked) for unchecked in found.values())
        assert site.duelctl("ledger", "verify")["unchecked"][NOT_DECIDED_AGAIN] == len(found)


def test_the_api_has_no_breaking_change(release):
    assert breaking_changes(saved(release, "openapi"), api.schema()) == []


def test_no_command_verb_or_flag_has_gone(release):
    assert set(saved(release, "commands")) - set(commands.listed()) == set()


def test_commands_verbs_flags_and_their_choices_are_all_listed():
    expected = {"backup", "ledger verify", "ledger verify --checkpoint", "worker --queue clock"}
    assert expected <= set(commands.listed())
