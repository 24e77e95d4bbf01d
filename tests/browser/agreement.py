"""What a table's page shows, beside what the API says that it should."""

from contextlib import suppress

from tests.helpers import eventually

READ_TABLE = """() => {
  const all = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((node) => node.getClientRects().length);
  const texts = (selector, within) => all(selector, within).map((node) => node.textContent);
  const play = (place) => [all(".card", place).map((card) => card.dataset.card), ...texts("span", place)];
  return {
    seats: all(".seat:has(a)").map((seat) => [seat.firstChild.textContent, seat.lastChild.textContent]),
    heading: texts("#notice h2"),
    endings: texts("#notice .ending"),
    gauges: texts("#whose, #points, #hand").filter(Boolean),
    deadline: document.querySelector("#clock").dataset.ends ?? null,
    dealer: all("#dealer:has(.card)").map(play),
    plays: all(".box .play").map(play),
    insurance: texts(".insurance"),
    moves: all("#controls [data-action]:enabled").map((button) => button.dataset.action),
    has_controls: all("#controls").length > 0,
    has_aftermath: all("#aftermath").length > 0,
  };
}"""
SEATS = {"waiting": "waiting", "playing": "playing", "finished": "finished", "no_show": "no-show"}
OUTCOMES = {"win": "Win", "blackjack": "Win", "push": "Push", "lose": "Lose", "bust": "Bust"}
ENDS = {
    "completed": "Played every hand.",
    "broke": "Ran out of points.",
    "timeout": "Time ran out.",
    "left": "Left the game.",
    "closed": "Closed the window and did not come back in time.",
    "voided": "Stopped in mid-game.",
}
CANCELLED = {
    "opener": "This table was cancelled",
    "expired": "This table expired",
    "voided": "This duel was voided",
}


def assert_agrees(page, api, duel_id):
    """Waits for the page to come to rest, since it deals card by card."""
    expected = _expected(api, duel_id)
    with suppress(AssertionError):
        eventually(lambda: page.evaluate(READ_TABLE) == expected, seconds=40)
    assert page.evaluate(READ_TABLE) == expected, api.name


def _expected(api, duel_id):
    duel, me = api.get(f"/duels/{duel_id}"), api.name
    is_over = bool(duel["server_seed"])
    started = [name for name, status in duel["games"].items() if status in ("playing", "finished")]
    games = [
        api.get(f"/duels/{duel_id}/games/{name}")
        for name in sorted(started, key=lambda name: name != duel["first"])
        if is_over or name == me or name != duel["first"]
    ]
    game = games[-1] if games else None
    is_playing = duel["games"].get(me) == "playing"
    no_shows = [f"{name} · Did not start in time." for name, is_ in duel["games"].items() if is_ == "no_show"]
    return {
        "seats": [[name, _seat(duel, name)] for name in duel["players"]],
        "heading": _heading(duel, game, me),
        "endings": [_ending(game, me) for game in games if game["end"]] + no_shows,
        "deadline": game["deadline"] if game and not game["end"] else None,
        "moves": [move for move in game["legal"] if move not in ("deal", "insure", "leave")]
        if is_playing
        else [],
        "has_controls": is_playing,
        "has_aftermath": is_over and bool(games),
        **_felt(game, duel["rules"], me),
    }


def _number(value, sign=""):
    return f"{value:{sign},}".replace("-", "\N{MINUS SIGN}")


def _seat(duel, name):
    score, status = duel["result"] and duel["result"]["scores"][name], duel["games"][name]
    if score is not None:
        return _number(score)
    return "did not play" if status == "waiting" and duel["server_seed"] else SEATS[status]


def _heading(duel, game, me):
    playing, waiting = (
        [name for name, is_ in duel["games"].items() if is_ == s] for s in ("playing", "waiting")
    )
    if duel["cancellation"]:
        return [CANCELLED[duel["cancellation"]["cause"]]]
    if result := duel["result"]:
        nobody = "Nobody turned up" if None in result["scores"].values() else "A draw"
        return [{me: "You win!", None: nobody}.get(result["winner"], f"{result['winner']} wins")]
    if playing:
        return [] if game else [f"{playing[0]} is playing"]
    if me in waiting:
        return ["Your turn"]
    if duel["status"] == "open":
        opener = duel["players"][0]
        return ["Waiting for an opponent" if me == opener else f"{opener} is looking for an opponent"]
    return [f"Waiting for {' / '.join(waiting)} to start"]


def _ending(game, me):
    who = game["player"]
    if game["score"] is not None:
        who = f"{'Your score' if who == me else who}: {_number(game['score'])}"
    penalty = f" Penalty: {_number(game['penalty'])}." if game["penalty"] else ""
    return f"{who} · {ENDS['closed' if game['closed_window'] else game['end']]}{penalty}"


def _felt(game, rules, me):
    felt = {"gauges": [], "dealer": [], "plays": [], "insurance": []}
    if game:
        whose = [] if game["player"] == me else [f"· {game['player']}"]
        felt["gauges"] = [*whose, _number(game["points"]), f"{len(game['hands']) or 1} / {rules['hands']}"]
    for hand in game["hands"][-1:] if game else []:
        felt["dealer"] = [[hand["dealer"]["cards"], _total(hand["dealer"])]]
        felt["plays"] = [[play["cards"], _total(play), _outcome(play)] for play in hand["plays"]]
        for cost, back in zip(hand["insurance"], hand["insurance_returned"] or [None] * 3, strict=True):
            net = "" if back is None else f": {_number(back - cost, '+')}"
            felt["insurance"] += [f"Insurance {_number(cost)}{net}"] if cost else []
    return felt


def _total(play):
    is_soft = play.get("soft") and not play["outcome"] and play["total"] < 21
    return "Blackjack" if play["blackjack"] else f"{'soft ' if is_soft else ''}{play['total']}"


def _outcome(play):
    if not play["outcome"]:
        return ""
    net = play["returned"] - play["stake"]
    return OUTCOMES[play["outcome"]] + (f" {_number(net, '+')}" if net else "")
