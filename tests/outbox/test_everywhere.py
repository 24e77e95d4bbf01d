"""What holds for all routes out together."""

import re

import pytest

from duels.models import Seed
from duels.players.models import TOPICS, Notice
from tests.config.test_backup import empty_the_site
from tests.helpers import duelctl
from tests.outbox.receivers import Channel, Device, path_in
from tests.outbox.worker import COURIERS, pass_time, send, tick
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, work


@pytest.fixture
def heard(start, receiver, mailbox, bob, client, clock):
    """Everything new, by route. `heard.answer(status)` sets what all the web servers answer."""
    channel, phone = start(Channel()), start(Device())
    duelctl("webhook", "add", receiver.url)
    duelctl("chat", "add", channel.apprise_url)
    bob.player.set_password(PASSWORD)
    bob.player.save()
    bob.post("/me/subscriptions", phone.subscription)
    bob.post("/me/email", {"email": "bob@example.org", "password": PASSWORD})
    bob.patch("/me/notifications", {"by_email": TOPICS})
    send()
    client.post(path_in(mailbox.news()[0], "confirm"))

    def heard():
        pass_time(clock, 30, step=5)
        found = {"hook": receiver.items, "chat": channel.messages, "push": phone.news()}
        receiver.requests.clear()
        channel.requests.clear()
        return found | {"mail": [mail.get_content() for mail in mailbox.news()]}

    def answer(status):
        receiver.answer = channel.answer = phone.answer = status
        mailbox.answer = "250 OK" if status == 200 else "451 Try later"

    heard.answer = answer
    heard()
    return heard


def test_with_nothing_configured_nothing_is_sent_or_queued(olga, clock):
    Evening(olga, 4).play_out()
    clock.shift(5)
    tick()
    assert not Notice.objects.exists()
    assert not any(couriers.busy for couriers in COURIERS)


def test_nothing_tells_of_a_hidden_game(heard, ada, bob, olga, anyone):
    cup = Evening(olga, [ada, bob], rules={"hands": 2})
    duel = cup.duel_of("ada")
    seed = Seed.objects.get(duel=duel).secret
    ada.start(duel)
    heard.answer(503)  # so that the news of the start is put into words after the first game
    before = anyone.get("/feed")["cursor"]
    heard()
    score = ada.play(duel, bet=1_230)["score"]
    assert anyone.get(f"/feed?after={before}")["results"] == []
    heard.answer(200)
    told = heard()
    assert all(told.values())
    assert {item["id"]: item for item in told["hook"]} == {item["id"]: item for item in anyone.all("/feed")}
    assert cup.match_of("bob") | {"tournament": cup.id} in [item["data"] for item in told["hook"]]
    words = " ".join([*told["chat"], *told["mail"], *(push["body"] for push in told["push"])])
    assert not {"1230", str(score)} & set(re.findall(r"\b\d+\b", re.sub(r"http\S+", "", words)))
    assert seed not in str(told)
    bob.start(duel)
    bob.act(duel, "deal", bets=[10, 0, 0])
    assert not any(heard().values())


@pytest.mark.slow
def test_a_restored_copy_sends_nothing_old_again_and_all_that_is_new(heard, ada, bob, olga, tmp_path):
    Evening(olga, [ada, bob]).play_out()
    heard.answer(503)
    heard()
    early = olga.get("/feed?limit=2")["cursor"]
    ada.beat(bob)
    kept, key = olga.get(f"/feed?after={early}")["results"], bob.get("/me/notifications")
    duelctl("backup", file := tmp_path / "site.jsonl.gz")
    ada.beat(bob)
    lost = olga.get("/feed")["cursor"]
    empty_the_site()
    duelctl("restore", file)
    heard.answer(200)
    assert not any(heard().values())
    assert (olga.all(f"/feed?after={early}"), bob.get("/me/notifications")) == (kept, key)
    Evening(olga, [bob, ada])
    work()
    told = heard()
    assert all(told.values())
    assert told["hook"] == olga.all(f"/feed?after={lost}")
