"""Event streams on one real server, which the tests share."""

import itertools
import json

import pytest

from tests.helpers import eventually
from tests.listener import Listener
from tests.server import PASSWORD, Site

pytestmark = pytest.mark.server
CUP = {"name": "Cup", "stages": [{"format": "single_elimination"}]}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("live")) as site:
        yield site.serve(DUELS_RATE_LIMITS="off")
        assert "Traceback" not in site.log.read_text()


@pytest.fixture(scope="module")
def new_players(site):
    unused = iter(site.players(*(f"p{number}" for number in range(40))))
    return lambda count: list(itertools.islice(unused, count))


@pytest.fixture(scope="module")
def olga(site):
    return site.players("olga", staff=True)[0]


def move(player, duel, game):
    action = {"betting": "deal", "insurance": "decline", "playing": "stand"}[game["phase"]]
    return player.act(duel, action, bets=[10, 0, 0] if action == "deal" else None)


def timeless(game):
    return game | {"seconds_left": None}


def session_of(site, name):
    """The cookie of a browser that has signed in."""
    script = (
        "from django.test import Client; from duels.players import accounts; client = Client();"
        f"client.force_login(accounts.find({name!r})); print(client.session.session_key)"
    )
    return {"Cookie": f"sessionid={site.run('shell', '-c', script).stdout.split()[-1]}"}


def test_the_first_game_reaches_its_player_alone_until_the_duel_is_over(site, new_players, olga):
    ada, bob = new_players(2)
    duel = ada.open(against=bob)
    path = f"/duels/{duel}"
    own = Listener(ada, f"{path}/live")
    others = [Listener(viewer, f"{path}/live/") for viewer in (site.anyone, bob, olga)]
    others.append(Listener(olga, f"/live?duel={duel}"))
    shown = []

    def everyone_gets_the_duel():
        shown.append(site.anyone.get(path))
        assert [listener.next("duel") for listener in (own, *others)] == [shown[-1]] * 5

    everyone_gets_the_duel()
    game = ada.start(duel)
    assert timeless(own.next("game")) == timeless(game)
    everyone_gets_the_duel()
    late = Listener(bob, f"{path}/live")
    assert late.next("duel") == shown[-1]
    while game["legal"]:
        game = move(ada, duel, game)
        assert timeless(own.next("game")) == timeless(game)
    everyone_gets_the_duel()
    assert [duel["games"][ada.name] for duel in shown] == ["waiting", "playing", "finished"]
    texts = [b"event: duel\ndata: " + json.dumps(duel, separators=(",", ":")).encode() for duel in shown]
    assert [listener.blocks for listener in others] == [[b"retry: 1000", *texts]] * 4
    assert late.next("duel") == shown[-1]

    second = bob.start(duel)
    assert all(timeless(listener.next("game")) == timeless(second) for listener in (own, *others))
    everyone_gets_the_duel()
    second = move(bob, duel, second)
    assert all(timeless(listener.next("game")) == timeless(second) for listener in (own, *others))
    while "leave" not in second["legal"]:
        second = move(bob, duel, second)
        assert all(listener.next("game")["step"] == second["step"] for listener in (own, *others))
    second = bob.act(duel, "leave")
    assert all(listener.next("game") == game for listener in others)
    assert all(listener.next("game") == second for listener in (own, *others))
    everyone_gets_the_duel()
    after = Listener(site.anyone, f"{path}/live")
    assert [after.next("duel"), after.next("game"), after.next("game")] == [shown[-1], game, second]


def test_an_arenas_duel_reaches_others_only_once_it_is_answered(site, new_players, olga):
    ada, bob = new_players(2)
    stage = {"format": "arena", "duration_seconds": 3_600}
    arena = olga.post("/tournaments", CUP | {"stages": [stage]})["id"]
    for player in (ada, bob):
        player.post(f"/tournaments/{arena}/enter")
    olga.post(f"/tournaments/{arena}/start")
    everything = Listener(bob, f"/live?tournament={arena}&me&lobby")
    duel = ada.post(f"/tournaments/{arena}/play")["id"]
    own, *others = (Listener(viewer, f"/live?duel={duel}") for viewer in (ada, bob, olga, site.anyone))
    assert own.next("duel")["players"] == [ada.name]
    ada.start(duel)
    ada.act(duel, "leave")
    eventually(lambda: own.latest("duel")["games"] == {ada.name: "finished"})
    others.append(Listener(bob, f"/live?duel={duel}"))
    assert [listener.events for listener in others] == [[]] * 4
    assert duel.encode() not in everything.raw

    answered = bob.post(f"/tournaments/{arena}/play")
    assert [listener.next("duel") for listener in others] == [answered] * 4
    eventually(lambda: duel.encode() in everything.raw)
    assert [listener.latest("game") for listener in others] == [None] * 4


def test_a_past_guests_new_name_does_not_betray_a_hidden_step(site, new_players):
    ada, guest = new_players(2)
    duel = ada.post("/duels", {"opponent": guest.name})["id"]
    guest.post(f"/duels/{duel}/decline")
    game = ada.start(duel)
    watcher, own = (Listener(viewer, f"/duels/{duel}/live") for viewer in (site.anyone, ada))
    watcher.next("duel")
    eventually(lambda: own.latest("game"))
    site.duelctl("player", "rename", guest.name, "renamed")
    move(ada, duel, game)
    eventually(lambda: own.latest("game")["step"])
    ada.act(duel, "leave")
    assert watcher.next("duel")["games"] == {ada.name: "finished"}


def test_a_newcomer_gets_a_fresh_clock_and_its_ticking_is_no_news(new_players):
    [ada] = new_players(1)
    duel = ada.open()
    ada.start(duel)
    early = Listener(ada, f"/duels/{duel}/live")
    early.next("duel")
    at_first = early.next("game")["seconds_left"]
    eventually(lambda: ada.get(f"/duels/{duel}/games/{ada.name}")["seconds_left"] < at_first)
    late = Listener(ada, f"/duels/{duel}/live")
    late.next("duel")
    assert late.next("game")["seconds_left"] < at_first
    ada.act(duel, "deal", bets=[10, 0, 0])
    assert early.next("game")["step"] == 1


def test_a_watcher_who_takes_a_seat_sees_their_own_first_game(new_players):
    ada, bob = new_players(2)
    duel = ada.open()
    listener = Listener(bob, f"/duels/{duel}/live")
    assert listener.next("duel")["status"] == "open"
    bob.post(f"/duels/{duel}/join")
    assert listener.next("duel")["status"] == "active"
    bob.start(duel)
    assert listener.next("game")["player"] == bob.name


def test_a_new_name_does_not_wait_for_a_hidden_step(site, new_players):
    ada, bob = new_players(2)
    duel = ada.post("/duels", {"opponent": bob.name})["id"]
    ada.start(duel)
    listener = Listener(site.anyone, f"/duels/{duel}/live")
    listener.next("duel")
    site.duelctl("player", "rename", ada.name, "Adèle")
    assert listener.next("duel")["first"] == "Adèle"
    site.duelctl("player", "rename", bob.name, "Robert")
    assert listener.next("duel")["invited"] == "Robert"


def test_me_follows_my_invitations_turns_and_results(new_players):
    ada, bob = new_players(2)
    listener = Listener(bob, "/me/live")

    def next_me():
        me = listener.next("me")
        assert me == bob.get("/me")
        return me

    assert next_me()["invitations"] == []
    duel = ada.post("/duels", {"opponent": bob.name})["id"]
    assert next_me()["invitations"] == [duel]
    ada.start(duel)
    bob.post(f"/duels/{duel}/join")
    assert next_me()["waiting"] == [duel]
    ada.play(duel)
    assert next_me()["to_play"] == [duel]
    bob.start(duel)
    assert next_me()["playing"] == [duel]
    bob.act(duel, "leave")
    assert next_me()["losses"] == 1


@pytest.mark.parametrize("route", ["/tournaments/{}/live?", "/live?tournament={}&"])
def test_the_opening_list_of_matches_can_be_left_out(new_players, olga, route):
    ada, bob = new_players(2)
    path = f"/tournaments/{(cup := olga.post('/tournaments', CUP)['id'])}"
    for player in (ada, bob):
        player.post(f"{path}/enter")
    olga.post(f"{path}/start")
    eventually(lambda: ada.get("/me")["to_play"])
    listener = Listener(olga, route.format(cup) + "matches=changes")
    sparing = Listener(olga, route.format(cup) + "matches=none")
    assert [each.next("tournament")["status"] for each in (listener, sparing)] == ["running"] * 2
    bob.post(f"{path}/withdraw")
    assert listener.next("match")["winner"] == ada.name
    assert sparing.next("tournament")["champion"] == ada.name  # with no match before it
    olga.get(route.format(cup) + "matches=some", expect="invalid_request")


def test_a_tournament_announces_its_entries_matches_and_champion(site, new_players, olga):
    ada, bob = new_players(2)
    cup = olga.post("/tournaments", CUP)
    path = f"/tournaments/{cup['id']}"
    listener, me = Listener(site.anyone, f"{path}/live"), Listener(ada, "/me/live")
    assert listener.next("tournament") == cup
    for player in (ada, bob):
        entered = player.post(f"{path}/enter")
        assert listener.next("tournament") == entered
    eventually(lambda: me.latest("me") == ada.get("/me"))
    assert me.latest("me")["tournaments"] == [cup["id"]]
    olga.post(f"{path}/start")
    [duel] = eventually(lambda: (listener.latest("match") or {}).get("duels"))
    ada.play(duel)
    bob.leave(duel)
    eventually(lambda: listener.latest("tournament")["champion"] == ada.name)
    assert [listener.latest("match")] == olga.all(f"{path}/matches")
    after = Listener(site.anyone, f"{path}/live")
    assert [after.next("tournament"), after.next("match")] == [olga.get(path), listener.latest("match")]


def test_only_the_matches_that_change_are_sent_and_those_of_a_renamed_player(site, new_players, olga):
    ada, *_, dan = field = new_players(4)
    path = f"/tournaments/{olga.post('/tournaments', CUP | {'seeding': 'entry'})['id']}"
    for player in field:
        player.post(f"{path}/enter")
    olga.post(f"{path}/start")
    eventually(lambda: all(player.get("/me")["to_play"] for player in field))
    listener = Listener(site.anyone, f"{path}/live")
    listener.next("tournament")
    assert [listener.next("match") for _ in range(3)] == olga.all(f"{path}/matches")
    dan.post(f"{path}/withdraw")
    forfeited, _, final = olga.all(f"{path}/matches")
    assert [listener.next("match"), listener.next("match")] == [forfeited, final]
    listener.next("tournament")
    site.duelctl("player", "rename", ada.name, "Augusta")
    site.duelctl("tournament", "pause", path.rpartition("/")[2])
    assert [listener.next("match")["players"][0] for _ in range(2)] == ["Augusta"] * 2
    assert listener.next("tournament")["status"] == "paused"


def test_one_stream_carries_several_subjects_and_skips_the_unknown(site, new_players, olga):
    [ada] = new_players(1)
    duels, cup = {ada.open(), ada.open()}, olga.post("/tournaments", CUP)["id"]
    query = "".join(f"duel={duel}&" for duel in [*duels, *duels, "nowhere", "%00", cup])
    path = f"/live?{query}tournament={cup}&me=1"
    own, public = Listener(ada, path), Listener(site.anyone, path)
    eventually(lambda: len(own.events) >= 4 and len(public.events) >= 3)
    expected = {("tournament", cup), *(("duel", duel) for duel in duels)}
    assert {(name, data.get("id")) for name, data in own.events} == {*expected, ("me", ada.get("/me")["id"])}
    assert sorted((name, data.get("id")) for name, data in public.events) == sorted(expected)
    headers = {"content-type": "text/event-stream", "x-accel-buffering": "no", "cache-control": "no-store"}
    assert dict(own.response.headers).items() >= headers.items()


def test_a_stream_that_cannot_begin_gets_the_usual_problem(site):
    site.anyone.get("/me/live", expect="unauthenticated")
    site.anyone.get("/duels/nowhere/live", expect="not_found")
    site.anyone.get("/tournaments/%00/live", expect="not_found")
    site.anyone.get("/live?me=perhaps", expect="invalid_request")
    site.anyone.get("/live?me=1" + "".join(f"&duel={n}" for n in range(32)), expect="invalid_request")


def test_a_stream_ends_when_its_sign_in_does_and_no_other(site, new_players):
    revoked, banned, signed_out, stays = new_players(4)
    careful = site.sign_up("careful")
    cookies = {player: session_of(site, player.name) for player in (signed_out, careful, stays)}
    ending = [Listener(player, "/me/live", cookies.get(player)) for player in (revoked, banned, signed_out)]
    ending.append(Listener(careful, "/me/live", cookies[careful]))
    lasting = [Listener(stays, "/me/live"), Listener(stays, "/me/live", cookies[stays])]
    assert all(listener.next("me") for listener in (*ending, *lasting))
    revoked.delete("/tokens/current")
    site.duelctl("player", "ban", banned.name)
    csrf = {"Cookie": f"{cookies[signed_out]['Cookie']}; csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
    assert site.http.delete(f"{site.url}/api/v1/tokens/current", headers=csrf).status_code == 204
    careful.post("/me/password", {"old": PASSWORD, "new": PASSWORD[::-1]})
    eventually(lambda: all(listener.ended for listener in ending))
    duel = stays.open()
    assert [listener.next("me")["to_play"] for listener in lasting] == [[duel]] * 2
