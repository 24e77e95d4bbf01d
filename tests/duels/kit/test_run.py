"""`duelctl bot run`, against a real server."""

import json
import signal
from datetime import UTC, datetime, timedelta

import pytest

from duels.kit.client import Client
from tests.duels.kit.strategies import flat
from tests.helpers import eventually

# It fails in a game of one hand, and with a file named `hold` it stops in the middle of a game.
STRATEGY = """
import os, time

def obey(game):
    print("thinking")
    if game["rules"]["hands"] == 1:
        raise RuntimeError("Too short for me")
    while game["step"] == 1 and os.path.exists("hold"):
        time.sleep(0.05)
""" + flat(10, before="obey(game)")


@pytest.mark.server
def test_a_bot_plays_everywhere_through_a_restart_and_a_failure(site, start_bot, write):
    site.serve()
    [olga] = site.players("olga", staff=True)
    hal = site.sign_up("hal")
    write("mine.py", STRATEGY)
    write("hold", "")
    flags = ("--tournaments", "--arenas", "--quick", "--json")
    invited = olga.post("/duels", {"opponent": "hal"})["id"]
    bot = start_bot(hal.token, "bot", "run", "mine.py", "--url", site.url, *flags)

    def create(**fields):
        return olga.post("/tournaments", {"name": "Cup"} | fields)["id"]

    def game_in(duel):
        eventually(lambda: hal.get(f"/duels/{duel}")["games"].get("hal") == "finished")
        return hal.get(f"/duels/{duel}/games/hal")

    # The server dies in the middle of a game.
    [held] = eventually(lambda: hal.get("/me")["playing"])
    stream = Client(site.url, olga.token, print).events("/me/live")
    assert next(stream) == "me"
    site.kill()
    (site.folder / "hold").unlink()
    eventually(lambda: "Cannot reach" in site.log.read_text())
    site.serve()
    assert "me" in stream
    stream.close()
    assert game_in(held)["end"] == game_in(invited)["end"] == "completed"

    olga.leave(invited)

    later = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    knockout = [{"format": "single_elimination"}]
    cup = create(stages=knockout, starts_at=later, check_in_minutes=120)
    closed = create(stages=knockout, entry_code="sesame")
    arena = create(stages=[{"format": "arena", "duration_seconds": 600}], rules={"hands": 1})
    olga.post(f"/tournaments/{arena}/start")
    eventually(lambda: [entry for entry in olga.all(f"/tournaments/{cup}/entries") if entry["checked_in"]])

    # It fails in each of its three first games, and still gets its other duels.
    eventually(lambda: "3 of your first games wait" in site.log.read_text())
    olga.post(f"/tournaments/{arena}/enter")
    answered = olga.post(f"/tournaments/{arena}/play")["id"]
    assert game_in(answered)["end"] == "left"
    quick = olga.post("/duels/quick")
    assert quick["players"] == ["hal", "olga"]
    assert game_in(quick["id"])["end"] == "completed"

    bot.send_signal(signal.SIGINT)
    assert bot.wait(60) == 130
    assert invited in [json.loads(line)["duel"] for line in bot.stdout]
    log = site.log.read_text()
    assert f"mine.py failed in duel {answered}, at step 0" in log
    assert "RuntimeError: Too short for me" in log
    assert log.count(f"Could not enter Cup ({closed})") == 1
    assert "Warning: hal is a person's account" in log
    assert f"Duel {invited}: won against olga (unrated)." in log
