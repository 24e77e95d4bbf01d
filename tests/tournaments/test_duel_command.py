import json
import re
import socket

import pytest
from django.core.management import CommandError

from duels import proof
from duels.models import Seed
from ledger import chain
from tests.helpers import duelctl
from tests.server import Site


@pytest.fixture
def duel(ada, bob):
    duel = ada.open(against=bob)
    ada.play(duel)
    bob.leave(duel)
    return duel


@pytest.fixture
def answer(anyone, duel):
    return anyone.get(f"/duels/{duel}/ledger")


@pytest.fixture
def verify(tmp_path):
    def verify(content, *options):
        file = tmp_path / "saved.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return duelctl("duel", "verify", file, *options)

    return verify


def first_of(answer, type):
    return next(event for event in answer["events"] if event["type"] == type)


def change_a_card(answer):
    event = first_of(answer, "card_dealt")
    event["data"]["card"] = "2C" if event["data"]["card"] != "2C" else "2D"
    return event["version"]


def rehashed(answer):
    previous = ""
    for event in answer["events"]:
        fields = (event[name] for name in ("stream", "version", "type", "at"))
        previous = event["hash"] = chain.digest(previous, *fields, chain.canonical(event["data"]))
    return answer


def test_verify_prints_the_players_scores_and_winner(verify, answer, duel, anyone):
    shown, text = anyone.get(f"/duels/{duel}"), verify(answer)
    assert f"{shown['result']['scores']['ada']:,}" in text
    assert re.search(r"bob .*5,000\nWinner: ada", text)
    last = answer["events"][-1]
    checked = {"events": last["version"], "hash": last["hash"], "warnings": []}
    assert verify(answer, "--json") == {"ok": True, **shown, **checked}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_verify_passes_a_file_that_was_saved_again(verify, anyone, duel, encoding):
    duelctl("duel", "void", duel, "--reason", "Joué par Zoë")
    answer = anyone.get(f"/duels/{duel}/ledger")
    for event in answer["events"]:
        event["data"] = dict(reversed(event["data"].items()))
    assert "voided" in verify(json.dumps(answer, indent=4).replace("\n", "\r\n").encode(encoding))


def test_verify_names_a_changed_card(verify, answer):
    version = change_a_card(answer)
    with pytest.raises(CommandError, match=f"event {version}: The hash does not match"):
        verify(answer)
    with pytest.raises(CommandError, match=f"event {version}: .*the seed and rules give"):
        verify(rehashed(answer))


def test_verify_holds_the_seed_against_the_commitment(verify, answer):
    first_of(answer, "seed_revealed")["data"]["server_seed"] = "00" * 32
    with pytest.raises(CommandError, match="does not match the commitment"):
        verify(rehashed(answer))


def test_verify_refuses_a_ledger_that_stops_before_the_end(verify, answer):
    for length in (9, first_of(answer, "duel_finished")["version"]):
        with pytest.raises(CommandError, match="stops before the duel is over"):
            verify(answer | {"events": answer["events"][:length]})


@pytest.mark.parametrize("name", ["", "bob", "ada\nWinner: bob", "\x1b[2J"])
def test_verify_refuses_names_that_could_mislead(verify, answer, ada, name):
    answer["players"][str(ada.player.pk)] = name
    with pytest.raises(CommandError, match="a name of their own"):
        verify(answer)


def test_verify_explains_a_saved_refusal(verify, ada):
    with pytest.raises(CommandError, match="once the duel is over"):
        verify(ada.get(f"/duels/{ada.open()}/ledger", expect="hidden"))
    with pytest.raises(CommandError, match="server's error 'not_found'"):
        verify(ada.get("/duels/nothing/ledger", expect="not_found"))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"<html>",
        b'{"players": {}, "events": [{"str',
        pytest.param(b'{"other":' + b"[" * 100_000, id="deep"),
        [],
        {"results": [], "next": None},
        {"players": {}, "events": []},
        {"players": {}, "events": [7]},
    ],
)
def test_verify_says_when_a_file_is_no_ledger(verify, content):
    with pytest.raises(CommandError, match=r"saved\.json is not a saved answer"):
        verify(content)


def test_verify_has_a_size_limit(verify):
    with pytest.raises(CommandError, match="over the limit of 16,384 KiB"):
        verify(b" " * (proof.MAX_BYTES + 1))


@pytest.mark.slow
def test_verify_needs_no_database_and_makes_none(answer, tmp_path):
    (tmp_path / "saved.json").write_text(json.dumps(answer))
    site = Site(tmp_path)  # not entered, which would make a database
    site.env.pop("DATABASE_URL", None)
    with site.http, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        for env in ({}, {"DATABASE_URL": f"postgres://duels@127.0.0.1:{closed.getsockname()[1]}/duels"}):
            done = site.run("duel", "verify", "saved.json", **env)
            assert (done.returncode, done.stderr, "Winner: ada" in done.stdout) == (0, "", True)
    assert not list(tmp_path.rglob("*.sqlite3*"))


def test_show_gives_a_finished_duel_as_the_api_does(duel, anyone):
    games = [anyone.get(f"/duels/{duel}/games/{name}") for name in ("ada", "bob")]
    assert duelctl("duel", "show", duel, "--json") == anyone.get(f"/duels/{duel}") | {"played": games}
    assert f"{games[0]['score']:,}" in duelctl("duel", "show", duel)


def test_show_tells_nothing_of_a_first_game_or_the_seed(clock, ada, bob):
    duel = ada.open(against=bob)
    ada.start(duel)

    def shown():
        return duelctl("duel", "show", duel), duelctl("duel", "show", duel, "--json")

    at_the_start = shown()
    ada.act(duel, "deal", bets=[1_230, 0, 0])
    assert shown() == at_the_start
    score = ada.play(duel)["score"]
    assert shown()[1]["played"] == []
    bob.start(duel)
    text, data = shown()
    assert [game["player"] for game in data["played"]] == ["bob"]
    assert Seed.objects.get().secret not in text + json.dumps(data)
    assert "1,230" not in text
    assert score == 10_000 or f"{score:,}" not in text  # which is also what the second game starts with


def test_show_says_when_there_is_no_such_duel(db):
    with pytest.raises(CommandError, match="There is no duel 'nothing'"):
        duelctl("duel", "show", "nothing")
