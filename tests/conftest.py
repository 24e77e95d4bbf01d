import gc
from datetime import UTC, datetime

import hypothesis
import pytest
import time_machine
from django.db import connection
from django.db.backends.signals import connection_created

from duels.players import limits
from duels.web import throttles
from ledger import guards
from tests import oldest_sqlite
from tests.api import Api, new_client
from tests.server import Site

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")
connection_created.connect(oldest_sqlite.imitate)
gc.set_threshold(50_000)  # at Python's own threshold, collecting garbage takes a seventh of the time


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/faults/"))


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # the modules and the tests stay to the end, so no collection need walk them again


@pytest.fixture(autouse=True)
def _unlimited(request, monkeypatch):
    """Finding whom to charge and leasing both take queries, which would upset the tests that count them."""
    if "rate_limits" not in request.fixturenames:
        monkeypatch.setattr(throttles, "charge", lambda request, **_: None)
        monkeypatch.setattr(limits, "spend", lambda limit, who: None)


@pytest.fixture
def rate_limits(db, monkeypatch):
    """The real limits, with nothing leased yet. Real servers under test always have them."""
    monkeypatch.setattr(limits, "_allowances", limits.Allowances())


@pytest.fixture
def clock():
    """Time stands still until a test calls `clock.shift(seconds)`."""
    with time_machine.travel(datetime(2027, 1, 8, 19, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def committing_db(transactional_db):
    """For tests with threads. Django empties the tables afterwards, then its signal restores the guards."""
    yield
    guards.remove(connection)


@pytest.fixture
def client():
    """As pytest-django's, without loading the middleware again."""
    return new_client()


@pytest.fixture
def anyone(db):
    return Api()


@pytest.fixture
def ada(db):
    return Api.of("ada")


@pytest.fixture
def bob(db):
    return Api.of("bob")


@pytest.fixture
def eve(db):
    return Api.of("eve")


@pytest.fixture
def olga(db):
    """An operator."""
    return Api.of("olga", staff=True)


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A template for sites, since migrating takes seconds and copying does not."""
    with Site(tmp_path_factory.mktemp("migrated")) as site:
        done = site.run("migrate")
        assert done.returncode == 0, done.stderr
        yield site


@pytest.fixture
def site(tmp_path, migrated):
    """A new data folder and database, on which a test can run real processes."""
    with Site(tmp_path, template=migrated) as site:
        yield site


@pytest.fixture
def empty_site(tmp_path):
    """As `site`, but with no tables yet."""
    with Site(tmp_path) as site:
        yield site
