"""No charset, form or cursor, however odd, gets a 500."""

import base64
import json
from urllib.parse import quote, urlencode

import pytest
from django.db import transaction
from django.test import Client

from config import gateway
from config.asgi import django
from tests.security.routes import CASES

CSRF = "a" * 32
CHARSETS = ["rot13", "utf-16", "idna", "undefined", "unicode_escape", "nothing"]
PARAMETERS = [
    *(f"charset={name}" for name in CHARSETS),
    *(f"charset*={name}''%ff" for name in CHARSETS),
    "charset*=utf-8''%00",
    "a*=1; a*0=2",
    'boundary="',
    "boundary=\xff",
]
FORMS = ["application/x-www-form-urlencoded", "multipart/form-data; boundary=B"]
TIMES = ["9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59"]


def cursor(*values):
    return base64.urlsafe_b64encode(json.dumps(values).encode()).decode()


PLACES = [
    *(cursor(time, "a") for time in [*TIMES, "9999-12-31T23:59:59Z"]),
    cursor(2**63, 2**63),
    base64.b64encode(b"[" * 5_000).decode(),
    *("9999-12-31", "0001-01-01", "\0", "²", "9" * 5_000),
]


def multipart(disposition='name="username"', content_type="text/plain"):
    part = f"Content-Disposition: form-data; {disposition}\r\nContent-Type: {content_type}"
    return f"--B\r\n{part}\r\n\r\n\\ud800\xff\r\n--B--\r\n".encode("latin-1")


@pytest.fixture
def failures(ids, olga):
    """Sends one request to each of some routes, through the gateway, and returns those that failed."""
    operator = Client()
    operator.force_login(olga.player)
    session = operator.cookies["sessionid"].value

    def send(cases, headers=(), query="a=%ff", body=b""):
        found = []
        for case in cases:
            path, _, own_query = case.path.format(**ids).partition("?")
            cookie = f"csrftoken={CSRF}" + (f"; sessionid={session}" if path.startswith("/admin/") else "")
            sent = [("host", "localhost"), ("cookie", cookie), ("x-csrftoken", CSRF), *dict(headers).items()]
            scope = {"method": case.method, "path": path, "http_version": "1.1", "scheme": "http"}
            scope["query_string"] = f"{own_query}&{query}".encode()
            scope["headers"] = [(name.encode(), value.encode("latin-1")) for name, value in sent]
            with transaction.atomic():
                if django.get_response(django.request_class(gateway.environ(scope, body))).status_code == 500:
                    found.append((case.method, path, headers, query[:99], body))
                transaction.set_rollback(True)
        return found

    return send


def one_of_each(*paths):
    return [case for case in CASES if case.path in paths]


def test_no_parameter_of_a_content_type_is_an_error(failures):
    cases = one_of_each("/api/v1/duels", "/language", "/admin/login/")
    types = [f"{kind}; {parameter}" for kind in ["text/plain", *FORMS] for parameter in PARAMETERS]
    assert [bad for kind in types for bad in failures(cases, {"content-type": kind}, body=multipart())] == []


def test_no_parameter_within_a_form_is_an_error(failures):
    cases = one_of_each("/api/v1/duels", "/language", "/admin/tournaments/tournament/{open}/decide/roster/")
    cases = [case._replace(method="POST") for case in cases]
    names = [
        f"name=file; {name}*={charset}''%ff%5Cud800" for charset in CHARSETS for name in ("name", "filename")
    ]
    bodies = [
        *map(multipart, names),
        *(multipart(f"name=file; filename=a; {odd}", f"a/b; {odd}") for odd in PARAMETERS),
    ]
    assert [bad for body in bodies for bad in failures(cases, {"content-type": FORMS[1]}, body=body)] == []


@pytest.mark.parametrize("time", TIMES)
def test_a_cursor_at_the_end_of_time_is_refused(anyone, time):
    for path in ("/duels", "/tournaments"):
        assert (
            "cursor"
            in anyone.get(f"{path}?cursor={quote(cursor(time, 'a'))}", expect="invalid_request")["errors"]
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cursor", "since", "until", "page", "before"])
def test_no_place_in_a_list_is_an_error(failures, name):
    lists = [
        "duels",
        "tournaments",
        "leaderboard",
        "tournaments/{cup}/matches",
        "schedules/{schedule}/standings",
    ]
    cases = one_of_each(
        *(f"/api/v1/{path}" for path in lists),
        "/schedules/{schedule}",
        "/leaderboard",
        "/admin/logbook/logentry/",
    )
    cases = [case for case in cases if case.method == "GET"]
    assert [bad for place in PLACES for bad in failures(cases, query=urlencode({name: place}))] == []


def test_no_parameter_of_an_accepted_type_is_an_error(failures):
    cases = one_of_each("/api/v1/duels", "/api/v1/docs", "/language")
    assert [bad for odd in PARAMETERS for bad in failures(cases, {"accept": f"text/html; {odd}"})] == []
