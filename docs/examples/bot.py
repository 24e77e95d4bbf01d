"""A complete client, in the standard library alone: python bot.py http://127.0.0.1:8000 TOKEN [OPPONENT]"""

import json
import secrets
import sys
import time
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

SERVER, TOKEN, *OPPONENT = sys.argv[1:]
TARGET = 10_100 + 10 * secrets.randbelow(90)  # a predictable bettor is easy to beat


def call(method, path, body=None):
    """Sends until it gets an answer. Only opening a table could happen twice that way."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{SERVER}/api/v1{path}", data, {"Authorization": f"Bearer {TOKEN}"}, method=method)
    while True:
        try:
            with urlopen(request, timeout=10) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code < 500 and error.code != 429:
                problem = json.load(error)
                return problem.get("game") or sys.exit(f"{problem['code']}: {problem['detail']}")
            time.sleep(int(error.headers.get("Retry-After", 1)))
        except (URLError, OSError):
            time.sleep(1)


def choose(game):
    if game["phase"] == "betting":
        bet = min(TARGET - game["points"], game["points"], 2_500) // 10 * 10
        return {"action": "deal", "bets": [max(bet, 10), 0, 0]}
    if game["phase"] == "insurance":
        return {"action": "decline"}
    hand = game["hands"][-1]
    play, dealer = hand["plays"][hand["active"]], hand["dealer"]["total"]
    if play["total"] in (10, 11) and dealer < 10 and "double" in game["legal"]:
        return {"action": "double"}
    stands_on = 18 if play["soft"] else 13 if dealer <= 6 else 17
    return {"action": "stand" if play["total"] >= stands_on else "hit"}


def wait_for(probe):
    while not (answer := probe()):
        time.sleep(1)  # or listen to /me/live
    return answer


duel = call("POST", "/duels", {"opponent": OPPONENT[0]}) if OPPONENT else call("POST", "/duels/quick")
path = f"/duels/{duel['id']}"
wait_for(lambda: duel["id"] in call("GET", "/me")["to_play"])
game = call("POST", f"{path}/start", {"client_seed": secrets.token_hex(16)})
while game["legal"]:
    # With the step, an action that is sent twice is taken once.
    game = call("POST", f"{path}/actions", choose(game) | {"step": game["step"]})
print("My score:", game["score"])
wait_for(lambda: call("GET", path)["status"] in ("finished", "cancelled"))
print(json.dumps(call("GET", path)["result"]))
