from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext


@pytest.fixture
def browser(client, ada, clock):
    client.force_login(ada.player)
    return client


@pytest.mark.parametrize("path", ["/api/v1/me", "/rules"])
def test_a_session_lasts_while_it_is_used_and_ends_two_weeks_after(browser, clock, path):
    for _ in range(3):
        clock.shift(timedelta(days=13))
        assert browser.get(path).cookies["sessionid"]["max-age"] == 14 * 86_400
    assert browser.get("/api/v1/me").status_code == 200
    clock.shift(timedelta(days=14))
    assert browser.get("/api/v1/me").status_code == 401


def test_only_the_first_request_of_a_day_writes(browser, clock):
    browser.get("/api/v1/me")
    clock.shift(3_600)
    with CaptureQueriesContext(connection) as queries:
        assert browser.get("/api/v1/me").status_code == 200
    assert not [query for query in queries if query["sql"].startswith(("UPDATE", "INSERT"))]


def test_a_visitor_is_given_no_session(client, db):
    assert "sessionid" not in client.get("/rules").cookies
