import pytest

from tests.compatibility.openapi import breaking_changes

GONE = object()
POST = "paths /duels post"
SENT, SHOWN = "components schemas Opening", "components schemas Duel"


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def document():
    operation = {
        "parameters": [{"in": "query", "name": "limit", "schema": {"type": "integer"}}],
        "requestBody": {"content": {"application/json": {"schema": ref("Opening")}}},
        "responses": {"201": {"content": {"application/json": {"schema": ref("Duel")}}}, "204": {}},
    }
    opening = {"opponent": {"type": ["string", "null"], "maxLength": 30}, "pace": {"enum": ["slow", "fast"]}}
    duel = {
        "id": {"type": "string"},
        "status": {"enum": ["open", "finished"]},
        "scores": {"type": "array", "items": {"type": "integer"}},
        "rematch": {"anyOf": [ref("Duel"), {"type": "null"}]},
    }
    schemas = {
        "Opening": {"type": "object", "properties": opening},
        "Duel": {"type": "object", "properties": duel, "required": ["id"]},
    }
    return {"paths": {"/duels": {"post": operation}}, "components": {"schemas": schemas}}


def after(path, value):
    *parents, last = (int(key) if key == "0" else key for key in path.split())
    new = node = document()
    for key in parents:
        node = node[key]
    if value is GONE:
        del node[last]
    else:
        node[last] = value
    return breaking_changes(document(), new)


@pytest.mark.parametrize(
    ("path", "value", "finding"),
    [
        ("paths /duels", GONE, "/duels: route removed"),
        (POST, GONE, "POST /duels: method removed"),
        (f"{POST} security", [{"token": []}], "signing in newly required"),
        (f"{POST} parameters 0", GONE, "limit: parameter removed"),
        (f"{POST} parameters 0 required", True, "limit: parameter newly required"),
        (f"{POST} parameters 0 schema type", "string", "limit: type changed"),
        (f"{POST} requestBody required", True, "body newly required"),
        (f"{POST} requestBody", GONE, "request: application/json removed"),
        (f"{POST} responses 204", GONE, "204: status removed"),
        (f"{SENT} properties opponent", GONE, "request.opponent: field removed"),
        (f"{SENT} properties opponent type", "string", "request.opponent: type changed"),
        (f"{SENT} properties opponent maxLength", 20, "request.opponent: accepts less"),
        (f"{SENT} properties pace enum", ["slow"], "request.pace: value 'fast' removed"),
        (f"{SENT} required", ["stake"], "request.stake: field newly required"),
        (f"{SHOWN} properties id", GONE, "201.id: field removed"),
        (f"{SHOWN} properties id type", "integer", "201.id: type changed"),
        (f"{SHOWN} properties id type", ["string", "null"], "201.id: turned nullable"),
        (f"{SHOWN} properties id", {"anyOf": [{"type": "string"}, {"type": "null"}]}, "turned nullable"),
        (f"{SHOWN} required", [], "201.id: turned optional"),
        (f"{SHOWN} properties status enum", ["open"], "201.status: value 'finished' removed"),
        (f"{SHOWN} properties scores items type", "number", "201.scores[]: type changed"),
    ],
)
def test_a_breaking_change_is_found(path, value, finding):
    assert any(found.endswith(finding) for found in after(path, value)), after(path, value)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("paths /news", {"get": {"responses": {}}}),
        (f"{POST} responses 429", {}),
        (f"{POST} parameters 0 schema type", "number"),
        (f"{SENT} properties stake", {"type": "integer"}),
        (f"{SENT} properties opponent maxLength", 40),
        (f"{SHOWN} properties winner", {"type": "string"}),
        (f"{SHOWN} properties status enum", ["open", "finished", "paused"]),
        (f"{SHOWN} properties rematch", ref("Duel")),
        (f"{SHOWN} required", ["id", "status"]),
    ],
)
def test_an_addition_or_a_firmer_promise_breaks_nothing(path, value):
    assert after(path, value) == []
