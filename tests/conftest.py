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
from tests.api import Api
from tests.server import Site

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")
connection_created.connect(oldest_sqlite.imitate)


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


@pytest.fixture
def site(tmp_path):
    """A new data folder and database, on which a test can run real processes."""
    with Site(tmp_path) as site:
        yield site
