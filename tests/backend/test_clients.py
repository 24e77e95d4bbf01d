"""What an engineer does on their first day, against a real server."""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests import reference
from tests.api import schema
from tests.helpers import eventually
from tests.node import node_modules

TYPED_CALL = """
import type { components, paths } from "./duels";
const cup: NonNullable<paths["/api/v1/tournaments"]["post"]["requestBody"]>["content"]["application/json"] = {
  name: "Cup", stages: [{ format: "swiss" }],
};
const change: components["schemas"]["DefinitionChanges"] = { max_players: null };
const firstScore = (match: components["schemas"]["Match"]): number | null => match.scores[0][0];
// @ts-expect-error
const unknownFormat: components["schemas"]["StagePlan"] = { format: "ladder" };
"""


@pytest.fixture
def served(site):
    return site.serve(DUELS_SIGNUP="closed", DUELS_WEBHOOKS_PRIVATE="on")


def run(*command, **options):
    """What it prints. It must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.server
def test_the_guides_program_runs_a_tournament_with_its_own_user_ids(served):
    guide = (Path(__file__).parents[2] / "docs/integrating.md").read_text()
    program = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL))
    [backend] = served.players("backend", staff=True)
    printed = run(sys.executable, "-c", program, env={"DUELS_URL": served.url, "DUELS_TOKEN": backend.token})
    [cup] = backend.all("/tournaments")
    [champion] = (account for account in backend.all("/players") if account["username"] == cup["champion"])
    assert printed.count("A match is won by auth0|") >= 3
    assert f"The champion is {champion['external_id']}\n" in printed


@pytest.mark.server
def test_a_generated_python_client_runs_a_tournament(served, tmp_path, monkeypatch):
    tools = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    options = ["--meta", "none", "--output-path", tmp_path / "generated", "--fail-on-warning"]
    printed = run(
        "openapi-python-client", "generate", "--url", f"{served.url}/api/v1/schema", *options, env=tools
    )
    assert "warning" not in printed.lower()
    monkeypatch.syspath_prepend(tmp_path)
    generated, models = (importlib.import_module(name) for name in ("generated", "generated.models"))

    def call(token, operation, *arguments, **options):
        module = importlib.import_module(f"generated.api.{operation.partition('_')[0]}.{operation}")
        with generated.AuthenticatedClient(served.url, token, raise_on_unexpected_status=True) as client:
            answer = module.sync_detailed(*arguments, client=client, **options)
        assert answer.status_code < 300, answer.parsed
        return answer.parsed

    olga = served.players("olga", staff=True)[0].token
    for format in models.StagePlanFormat:
        stage = models.StagePlan(format, duration_seconds=60 if format == "arena" else None)
        body = models.Definition("Cup", [stage])
        assert call(olga, "tournaments_create", body=body, preview=True).changes
    body = models.Definition(
        "Cup", [models.StagePlan(models.StagePlanFormat.SINGLE_ELIMINATION)], rated=False
    )
    cup = call(olga, "tournaments_create", body=body, idempotency_key="first").id
    edited = call(olga, "tournaments_edit", cup, body=models.DefinitionChanges(max_players=2))
    assert (edited.max_players, edited.rated) == (2, False)
    players = [
        call(olga, "players_create", body=models.NewPlayer(name, external_id=name)) for name in ("ada", "bob")
    ]
    for player in players:
        call(player.token, "tournaments_enter", cup)
    call(olga, "tournaments_start", cup)
    [duel] = eventually(lambda: call(players[0].token, "players_me").to_play)
    for player in players:
        call(player.token, "games_start", duel)
        call(player.token, "games_act", duel, body=models.Action.from_dict({"action": "leave"}))
    [match] = eventually(lambda: [m for m in call(olga, "tournaments_matches", cup).results if m.scores])
    assert match.scores == [[5_000, 5_000]]
    call(olga, "matches_rule", match.id, body=models.Ruling("A coin", winner="bob"))
    eventually(lambda: call(olga, "tournaments_read", cup).champion == "bob")
    told = {item.type_.value: type(item.data).__name__ for item in call(olga, "feed_list").results}
    assert [told[f"{noun}.finished"] for noun in ("duel", "match", "tournament")] == [
        "Duel",
        "FeedMatch",
        "Tournament",
    ]


@pytest.mark.server
def test_generated_typescript_types_compile_and_catch_a_mistake(served, tmp_path):
    tools = node_modules() / ".bin"
    printed = run(
        tools / "openapi-typescript", f"{served.url}/api/v1/schema", "--output", tmp_path / "duels.d.ts"
    )
    assert "⚠" not in printed
    (tmp_path / "call.ts").write_text(TYPED_CALL)
    run(tools / "tsc", "--strict", "--noEmit", "call.ts", cwd=tmp_path)


def test_no_two_components_share_a_description():
    described = [c["description"] for c in schema()["components"]["schemas"].values() if "description" in c]
    assert [text for text in described if described.count(text) > 1] == []


def test_the_page_of_events_is_what_the_code_gives():
    assert reference.PAGE.read_text() == reference.page(), "Run: python -m tests.reference"
