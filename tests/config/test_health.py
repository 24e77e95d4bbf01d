from unittest import mock

from django.db import OperationalError
from django.utils import timezone

from config import health
from duels.services.clocks import sweep


def test_ready_only_while_the_sweep_runs(clock, db, client, monkeypatch):
    sweep()
    clock.shift(1)
    monkeypatch.setattr(health, "STARTED_AT", timezone.now())
    assert (client.get("/healthz").status_code, client.get("/readyz").status_code) == (200, 503)
    sweep()
    assert client.get("/readyz").status_code == 200
    clock.shift(31)
    assert client.get("/readyz").json()["code"] == "unavailable"


def test_not_healthy_without_the_database(client):
    with mock.patch("duels.selectors.last_sweep", side_effect=OperationalError):
        response = client.get("/healthz")
    assert (response.status_code, response["Retry-After"]) == (503, "1")
