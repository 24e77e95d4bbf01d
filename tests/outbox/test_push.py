"""What a player is told, and when. A device stands for every route: `test_mail.py` has what differs."""

import base64
import json
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256

from duels.players.models import Notice
from ledger.outbox import posting
from tests.helpers import duelctl, eventually
from tests.outbox.receivers import HANG, Device
from tests.outbox.worker import pass_time, send, tick
from tests.tournaments.evening import Evening, in_minutes, wait
from tests.tournaments.test_arenas import Arena
from tournaments.messages import notifying

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def subscribed(start):
    def subscribe(api):
        api.post("/me/subscriptions", (device := start(Device())).subscription)
        send()
        assert device.titles() == ["Notifications are on"]
        return device

    return subscribe


@pytest.fixture
def phone(subscribed, bob):
    return subscribed(bob)


@pytest.fixture
def soon(clock):
    return lambda: pass_time(clock, 5)


def raw(text):
    return base64.urlsafe_b64decode(text + "==")


def bobs_turn(ada, bob):
    duel = ada.open(against=bob)
    ada.leave(duel)
    return duel


def test_a_turn_comes_encrypted_and_signed_with_the_sites_key(phone, ada, bob, soon):
    duel = bobs_turn(ada, bob)
    soon()
    told = {"title": "ada has played. It is your turn", "body": "Start by Sat 9 Jan, 19:00 UTC."}
    assert phone.news() == [told | {"url": f"/duels/{duel}"}]
    headers, key = phone.requests[-1].headers, bob.get("/me/notifications")["push_key"]
    assert (headers["content-encoding"], headers["ttl"], headers["urgency"]) == ("aes128gcm", "86395", "high")
    token, _, named_key = headers["authorization"].removeprefix("vapid t=").partition(",k=")
    signed, _, signature = token.rpartition(".")
    halves = (int.from_bytes(half) for half in (raw(signature)[:32], raw(signature)[32:]))
    public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw(key))
    public.verify(utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256()))
    claims = json.loads(raw(signed.partition(".")[2]))
    assert (named_key, claims["aud"]) == (key, phone.url.removesuffix("/hook"))
    assert claims["sub"].startswith("https://")
    assert 0 < claims["exp"] - time.time() <= 86_400


def test_an_invitation_a_near_deadline_and_a_result(phone, ada, bob, soon, clock):
    duel = ada.post("/duels", {"opponent": "bob"})["id"]
    soon()
    assert phone.titles() == ["ada invites you to a duel"]
    bob.post(f"/duels/{duel}/join")
    ada.leave(duel)
    pass_time(clock, 17 * 3_600, step=3_600)
    assert phone.titles() == ["ada has played. It is your turn"]
    pass_time(clock, 6 * 3_600, step=3_600)
    assert phone.titles() == ["Time is running out to play ada"]
    pass_time(clock, 2 * 3_600, step=3_600)
    assert [(told["title"], told["body"]) for told in phone.news()] == [
        ("You lost to ada", "You did not start in time.")
    ]


def test_check_in_and_a_place_from_the_waiting_list(phone, ada, bob, eve, olga, soon, clock):
    fields = {"starts_at": in_minutes(60), "check_in_minutes": 10, "max_players": 2, "waiting_list": True}
    cup = Evening(olga, [ada, eve], start=False, **fields)
    bob.post(f"{cup.path}/enter")
    soon()
    assert phone.news() == []
    eve.post(f"{cup.path}/withdraw")
    pass_time(clock, 49 * 60, step=60)
    assert phone.news() == [
        {"title": "You have a place", "body": "Cup · Start: Fri 8 Jan, 20:00 UTC", "url": cup.path}
    ]
    pass_time(clock, 5 * 60, step=60)
    assert phone.titles() == ["Check-in is open"]


def test_a_place_that_comes_during_check_in_says_to_check_in(phone, ada, bob, eve, olga, soon):
    fields = {"starts_at": in_minutes(9), "check_in_minutes": 10, "max_players": 2, "waiting_list": True}
    cup = Evening(olga, [ada, eve, bob], start=False, **fields)
    entry = cup.all("entries")[-1]
    assert (entry["status"], entry["checked_in"]) == ("waiting", False)
    soon()
    eve.post(f"{cup.path}/withdraw")
    soon()
    assert phone.titles() == ["Check-in is open", "You have a place. Check in to keep it"]


def test_a_second_call_to_one_duel_says_what_has_changed(phone, ada, bob, soon):
    duel = ada.open(against=bob)
    soon()
    ada.leave(duel)
    soon()
    assert phone.titles() == ["It is your turn against ada", "ada has played. It is your turn"]


def test_a_player_chooses_what_and_in_which_words(phone, ada, bob, soon):
    bob.patch("/me/notifications", {"by_push": ["turn"], "language": "it", "timezone": "Europe/Rome"})
    ada.post("/duels", {"opponent": "bob"})
    duel = bobs_turn(ada, bob)
    soon()
    bob.leave(duel)
    soon()
    [told] = phone.news()
    assert (told["title"], told["body"]) == (
        "ada ha giocato. Tocca a te",
        "Inizia entro Sab 9 Gen, 20:00 CET.",
    )


@pytest.mark.parametrize("fields", [{"by_push": ["gossip"]}, {"language": "xx"}, {"timezone": "../Mars"}])
def test_a_bad_choice_names_its_field(bob, fields):
    assert bob.patch("/me/notifications", fields, expect=400)["errors"].keys() == fields.keys()


def test_nothing_is_sent_for_a_turn_already_taken(phone, ada, bob, soon, clock):
    duel = bobs_turn(ada, bob)
    phone.answer = 503
    soon()
    bob.start(duel)
    phone.answer = 201
    pass_time(clock, 60, step=20)
    assert phone.news() == []


def test_nothing_is_sent_to_someone_who_is_looking_until_they_look_away(phone, ada, bob, clock):
    duel = bobs_turn(ada, bob)
    for _ in range(6):
        bob.post(f"/duels/{duel}/looking")
        pass_time(clock, 20)
    assert phone.news() == []
    bob.delete(f"/duels/{duel}/looking")
    pass_time(clock, 10)
    assert phone.titles() == ["ada has played. It is your turn"]
    bob.post(f"/duels/{duel}/looking")
    bob.leave(duel)
    pass_time(clock, 120, step=20)
    assert phone.news() == []


def test_a_backlog_is_one_message(phone, ada, bob, clock, soon):
    for _ in range(8):
        ada.beat(bob)
    bobs_turn(ada, bob)
    wait(clock, 3_600)
    soon()
    [told] = phone.news()
    assert told["title"] == "ada has played. It is your turn"


def test_someone_who_keeps_inviting_cannot_flood_a_player(phone, ada, soon, monkeypatch):
    monkeypatch.setattr(notifying, "PUSHES_AN_HOUR", 4)
    for _ in range(8):
        duel = ada.post("/duels", {"opponent": "bob"})["id"]
        soon()
        ada.post(f"/duels/{duel}/cancel")
    assert len(phone.requests) == 4


def test_a_new_device_is_warned_of_deadlines_that_were_there_already(subscribed, ada, bob, clock):
    bobs_turn(ada, bob)
    pass_time(clock, 3_600)
    phone = subscribed(bob)
    pass_time(clock, 22 * 3_600, step=3_600)
    assert phone.titles() == ["Time is running out to play ada"]


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_dropped(subscribed, phone, ada, bob, soon, status):
    [gone], laptop, phone.answer = bob.get("/me/notifications")["subscriptions"], subscribed(bob), status
    bobs_turn(ada, bob)
    soon()
    [left] = bob.get("/me/notifications")["subscriptions"]
    assert left != gone
    assert laptop.titles() == ["ada has played. It is your turn"]


def test_a_shared_browser_gets_only_the_notices_of_whoever_subscribed_last(phone, ada, bob, eve, soon):
    bobs_turn(ada, bob)
    send()
    eve.post("/me/subscriptions", phone.subscription)
    soon()
    assert phone.titles() == ["Notifications are on"]


def test_an_endpoint_that_hangs_holds_up_no_other_player(
    subscribed, phone, ada, bob, eve, clock, monkeypatch
):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 600)
    subscribed(eve).answer = HANG
    for player in (eve, bob):
        bobs_turn(ada, player)
        wait(clock, 5)
        tick()
    eventually(lambda: tick() or "ada has played. It is your turn" in phone.titles())


@pytest.mark.parametrize("keys", [{"p256dh": "AAAA"}, {"auth": "AAAA"}, {"auth": "é!"}])
def test_keys_that_cannot_encrypt_are_refused(start, bob, keys):
    good = start(Device()).subscription
    assert "keys" in bob.post("/me/subscriptions", good | {"keys": good["keys"] | keys}, expect=400)["errors"]


def test_erasure_removes_subscriptions_and_what_waited_for_them(phone, ada, bob, soon):
    bobs_turn(ada, bob)
    send()
    duelctl("player", "erase", "bob")
    assert not Notice.objects.exists()
    soon()
    assert phone.news() == []


def test_an_arenas_results_come_together(phone, ada, bob, olga, clock):
    arena = Arena(olga, [ada, bob], {"format": "arena", "duration_seconds": 3_600})
    wait(clock, 1)
    arena.offer("bob")
    arena.answer("ada")
    pass_time(clock, 540, step=60)
    assert phone.news() == []
    pass_time(clock, 120, step=60)
    assert phone.titles() == ["You lost to ada"]
