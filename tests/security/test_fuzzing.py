"""Whatever Schemathesis makes of the schema, valid or not, the answer is in the schema and is no 500."""

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api import schema

EXAMPLES = 15
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
OPERATIONS = [
    (method.upper(), path)
    for path, methods in schema()["paths"].items()
    for method in methods
    if not path.endswith("/live")
]


@pytest.fixture(scope="module")
def described():
    api = schemathesis.openapi.from_dict(schema())
    api.app = get_wsgi_application()
    return api


@pytest.fixture
def api(described, real):
    """Or a request would close the test's transaction. After `real`, whose client connects these again."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield described
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def real(ids, olga, bob):
    """For each kind of path, the values that get past "not found". Olga's duels are in every state."""
    playing, over = olga.open(against=bob), olga.open(against=bob)
    olga.start(playing)
    olga.leave(over)
    bob.leave(over)
    return {
        "duels": [playing, over, olga.open(), bob.open(), ids["duel"]],
        "tournaments": [ids["open"], ids["cup"], ids["arena"]],
        "schedules": [ids["schedule"]],
        "webhooks": [ids["webhook"]],
        "delivery": [ids["delivery"]],
        "chats": [ids["chat"]],
        "matches": [ids["match"]],
        "outages": [ids["outage"]],
        "suspicions": [ids["suspicion"]],
        "reports": [ids["report"]],
        "me": [olga.post("/me/tokens")["id"]],
        "username": ["olga", "ada", "house"],
    }


@pytest.mark.slow
@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_an_answer_outside_the_schema(api, real, olga, method, path):
    operation, statuses = api[path][method], set()
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

    @hypothesis.settings(max_examples=EXAMPLES, suppress_health_check=list(hypothesis.HealthCheck))
    @hypothesis.given(cases, st.data())
    def send(case, data):
        for name, made_up in list((case.path_parameters or {}).items()):
            known = real[path.split("/")[3] if name == "id" else name]
            case.path_parameters[name] = data.draw(st.sampled_from([*known, *known, made_up]))
        # Undone each time, so that an example can be replayed, and signing out does not cost the token.
        with transaction.atomic():
            response = case.call(headers=olga.headers, cookies={})
            transaction.set_rollback(True)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    send()
    assert statuses - {401, 404} or path.endswith("/tokens"), "No request got as far as the view."
