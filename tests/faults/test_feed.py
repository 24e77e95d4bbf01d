"""The feed and a webhook, on a real server that is killed while people play."""

import json
import random
import time
from contextlib import suppress

import httpx
import pytest
from standardwebhooks import Webhook

from duels.web.live.paging import PAGE_SIZE
from tests.faults.crowd import LEAVING, Crowd
from tests.faults.rig import WITH_SERVICES, Rig
from tests.helpers import eventually
from tests.listener import Listener
from tests.outbox.receivers import HANG_UP, Receiver

pytestmark = pytest.mark.server


class HastyCrowd(Crowd):
    def _play(self, player, duel):
        super()._play(player, duel, LEAVING)


class Reader:
    def __init__(self, site):
        self.site, self.cursor, self.duels = site, "0", []

    def catch_up(self):
        query = {"type": "duel.finished", "limit": 3}
        with suppress(httpx.TransportError, httpx.HTTPStatusError):
            while True:
                answer = self.site.http.get(
                    f"{self.site.url}/api/v1/feed", params=query | {"after": self.cursor}
                )
                page = answer.raise_for_status().json()
                self.duels += [item["data"]["id"] for item in page["results"]]
                self.cursor = page["cursor"]
                if not page["next"]:
                    return True

    def follows(self, count):
        wanted = len(self.duels) + count
        eventually(lambda: self.catch_up() and len(self.duels) >= wanted)


@pytest.fixture
def rig():
    with Rig() as rig:
        rig.site.serve(processes=2, DUELS_WEBHOOKS_PRIVATE="on", DUELS_GAME_SECONDS=900)
        yield rig


def faults(rig):
    def kill(kind):
        return lambda: [process.kill() for process in rig.site.children(kind)]

    def cut_the_power():
        rig.site.kill()
        rig.site.serve(processes=2)

    def kill_the_database():
        rig.postgres.stop("immediate")
        rig.postgres.start()

    return [kill("web"), kill("worker"), cut_the_power, *[kill_the_database] * WITH_SERVICES]


def test_a_reader_sees_each_result_once_and_a_receiver_that_was_down_gets_them_all(rig):
    rng, reader = random.Random(14), Reader(rig.site)
    with Receiver() as receiver:
        secret = rig.site.duelctl("webhook", "add", receiver.url, "--type", "duel.finished")["secret"]
        with HastyCrowd([rig.site.url], rig.players):
            for number, fault in enumerate(rng.sample(2 * faults(rig), 2 * len(faults(rig)))):
                if number == 1:
                    receiver.answer = HANG_UP
                elif number == 4:
                    eventually(lambda: len(receiver.requests) - len(receiver.accepted) >= 2)
                    receiver.answer = 200
                reader.follows(3)
                time.sleep(rng.random())
                fault()
            reader.follows(3)
        eventually(reader.catch_up)
        finished = [
            duel for (duel,) in rig.query("SELECT stream_id FROM ledger_event WHERE type = 'duel_finished'")
        ]
        assert sorted(reader.duels) == sorted(finished)
        eventually(lambda: {item["data"]["id"] for item in receiver.items} == set(finished), seconds=120)
    for request in receiver.accepted:
        Webhook(secret).verify(request.body, request.headers)


def test_the_live_feed_is_the_same_and_resumes_by_last_event_id(rig):
    def items(listener, count):
        blocks = eventually(lambda: len(listener.blocks) > count and listener.blocks[1:])
        fields = [dict(line.split(": ", 1) for line in block.decode().split("\n")) for block in blocks]
        found = [json.loads(each["data"]) for each in fields]
        assert [(f["id"], f["event"]) for f in fields] == [(item["id"], item["type"]) for item in found]
        return found

    (ada, bob, *_), anyone = rig.players, rig.site.anyone
    ada.beat(bob)
    everything, results = Listener(anyone, "/feed/live"), Listener(anyone, "/feed/live?type=duel.finished")
    for _ in range(PAGE_SIZE):
        ada.post(f"/duels/{ada.open()}/cancel")
    ada.beat(bob)
    first, *later = anyone.all("/feed")
    assert (items(everything, PAGE_SIZE + 1), items(results, 1)) == (later, later[-1:])
    resumed = Listener(anyone, "/feed/live?after=latest", {"Last-Event-ID": first["id"]})
    assert items(resumed, PAGE_SIZE + 1) == later
