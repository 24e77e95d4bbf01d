from datetime import timedelta
from itertools import pairwise

import pytest
from django.core.management.base import CommandError
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from ledger.outbox import retries, webhooks
from ledger.outbox.models import Delivery
from tests.helpers import duelctl, eventually
from tests.outbox.receivers import HANG, HANG_UP, Receiver
from tests.outbox.worker import pass_time, send, tick
from tests.tournaments.evening import Evening
from tournaments.messages import sending

pytestmark = pytest.mark.usefixtures("clock", "db")


def add(receiver, *options):
    return duelctl("webhook", "add", receiver.url, *options, "--json")


def cancel_tables(api, count):
    for _ in range(count):
        api.post(f"/duels/{api.open()}/cancel")


def test_the_body_is_the_feeds_item_and_the_reference_library_accepts_its_signature(receiver, ada, bob):
    ada.beat(bob)  # before it was added
    secret = add(receiver)["secret"]
    ada.beat(bob)
    send()
    [request], [_, item] = receiver.requests, ada.all("/feed")
    assert Webhook(secret).verify(request.body, request.headers) == item
    assert (request.headers["webhook-id"], request.headers["content-type"]) == (
        item["id"],
        "application/json",
    )
    with pytest.raises(WebhookVerificationError):
        Webhook(add(receiver)["secret"]).verify(request.body, request.headers)


def test_each_hook_gets_what_it_asked_for_in_order(start, ada, bob, olga):
    cup, other = Evening(olga, 4, start=False), Evening(olga, [ada, bob])
    wishes = {
        "": (),
        "type=match.finished,duel.finished": ("--type", "match.finished", "--type", "duel.finished"),
        f"tournament={cup.id}": ("--tournament", cup.id),
    }
    receivers = {query: start(Receiver()) for query in wishes}
    for query, options in wishes.items():
        add(receivers[query], *options)
    cursor = olga.get("/feed")["cursor"]
    olga.post(f"{cup.path}/start")
    other.play_out()
    cup.play_out()
    send()
    for query, receiver in receivers.items():
        assert receiver.items == olga.all(f"/feed?after={cursor}&{query}") != []


def test_retries_are_close_for_five_minutes_and_go_on_for_a_day():
    times = [first := timezone.now()]
    while following := retries.next_try(first, times[-1]):
        times.append(following)
    waits = [(at - first, following - at) for at, following in pairwise(times)]
    assert max(wait for age, wait in waits if age < timedelta(minutes=5)) <= timedelta(seconds=15)
    assert waits[-1][1] == timedelta(hours=1)
    assert timedelta(days=1) <= times[-1] - first <= timedelta(hours=25)


@pytest.mark.slow
@pytest.mark.parametrize("failure", [500, 503, 404, 302, HANG_UP])
def test_a_retry_has_the_same_id_and_a_fresh_signature(receiver, ada, bob, olga, clock, failure):
    hook, receiver.answer = add(receiver), failure
    ada.beat(bob)
    pass_time(clock, 300, step=5)
    stamps = [int(request.headers["webhook-timestamp"]) for request in receiver.requests]
    assert max(later - earlier for earlier, later in pairwise([*stamps, stamps[0] + 300])) <= 30
    receiver.answer = 200
    pass_time(clock, 600)
    [request] = receiver.accepted
    Webhook(hook["secret"]).verify(request.body, request.headers)
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1
    [delivery] = olga.all(f"/webhooks/{hook['id']}/deliveries")
    assert (delivery["status"], delivery["attempts"]) == ("delivered", len(receiver.requests))


@pytest.mark.slow
@pytest.mark.parametrize("failure", [503, 500])
def test_a_receiver_that_was_down_gets_every_item(receiver, ada, clock, monkeypatch, failure):
    monkeypatch.setattr(webhooks, "BATCH", 3)
    add(receiver)
    receiver.answer = failure
    for _ in range(5):
        cancel_tables(ada, 2)
        pass_time(clock, 3_600, step=1_200)
    receiver.answer = 200
    pass_time(clock, 3_600)
    assert sorted(receiver.items, key=lambda item: int(item["id"])) == ada.all("/feed")


def test_an_item_that_is_always_refused_holds_up_no_other_and_is_given_up_after_a_day(
    receiver, ada, olga, clock
):
    hook = add(receiver)["id"]
    cancel_tables(ada, 3)
    bad, *good = ada.all("/feed")
    receiver.answer, receiver.text = lambda request: 400 if request.json == bad else 200, b"Not\nthat\x00"
    send()
    assert receiver.items == good
    pass_time(clock, 26 * 3_600, step=3_600)
    failed = olga.all(f"/webhooks/{hook}/deliveries")[-1]
    assert (failed["status"], failed["answer_status"], failed["answer"]) == ("failed", 400, "Not that")
    receiver.answer = 200
    olga.post(f"/webhooks/{hook}/deliveries/{failed['id']}/send-again")
    send()
    assert receiver.items == [*good, bad]


def test_410_disables_a_hook_until_an_operator_enables_it(receiver, ada, olga, clock):
    hook, receiver.answer = add(receiver)["id"], 410
    cancel_tables(ada, 2)
    pass_time(clock, 60, step=10)
    assert len(receiver.requests) == 1
    assert "disabled" in duelctl("webhook", "list")
    olga.post(f"/webhooks/{hook}/test", expect="wrong_status")
    receiver.answer = 200
    assert olga.post(f"/webhooks/{hook}/enable")["enabled"]
    cancel_tables(ada, 1)
    send()
    assert receiver.items == ada.all("/feed")[2:]


def test_receivers_that_hang_hold_up_no_other(start, receiver, ada):
    hanging = start(Receiver(HANG))
    for each in (*[hanging] * 20, receiver):
        add(each)
    for count in (1, 2):
        cancel_tables(ada, 1)
        eventually(lambda count=count: tick() or (len(receiver.items), len(hanging.requests)) == (count, 20))


def test_what_a_killed_worker_held_is_sent_again(receiver, ada, clock):
    add(receiver)
    cancel_tables(ada, 1)
    tick()
    sending.hooks.couriers.wait()
    sending.hooks.couriers.returned()  # and never recorded
    pass_time(clock, 20)
    assert len(receiver.items) == 1
    pass_time(clock, 10)
    assert receiver.items == 2 * ada.all("/feed")


def test_the_command_tests_a_hook_with_no_worker(receiver):
    hook = add(receiver)
    assert "Delivered: 200" in duelctl("webhook", "test", hook["id"])
    [request] = receiver.requests
    assert Webhook(hook["secret"]).verify(request.body, request.headers)["type"] == "webhook.test"
    receiver.answer, receiver.text = 401, b"Who?"
    with pytest.raises(CommandError, match="401 Who"):
        duelctl("webhook", "test", hook["id"])


def test_the_api_adds_tests_and_removes_one_and_shows_its_secret_once(receiver, ada, olga):
    hook = olga.post("/webhooks", {"url": receiver.url, "types": ["duel.cancelled"]}, expect=201)
    secret, path = hook.pop("secret"), f"/webhooks/{hook['id']}"
    assert olga.all("/webhooks") == [olga.get(path)] == duelctl("webhook", "list", "--json") == [hook]
    assert olga.post(f"{path}/test")["status"] == "waiting"
    send()
    assert olga.all(f"{path}/deliveries")[0]["status"] == "delivered"
    olga.delete(path, expect=204)
    olga.get(path, expect=404)
    cancel_tables(ada, 1)
    send()
    assert [item["type"] for item in receiver.items] == ["webhook.test"]
    assert not any(hidden in duelctl("log") for hidden in (secret, "/hook"))


@pytest.mark.parametrize("fields", [{"types": ["duel.turn"]}, {"tournament": "nothing"}])
def test_a_bad_filter_names_its_field(receiver, olga, fields):
    assert (
        olga.post("/webhooks", {"url": receiver.url, **fields}, expect=400)["errors"].keys() == fields.keys()
    )


def test_old_deliveries_are_forgotten(receiver, ada, clock):
    add(receiver)
    cancel_tables(ada, 1)
    pass_time(clock, 6 * 86_400)
    assert Delivery.objects.exists()
    pass_time(clock, 2 * 86_400)
    assert not Delivery.objects.exists()
