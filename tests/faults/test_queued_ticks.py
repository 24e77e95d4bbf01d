"""Beat goes on sending ticks while no worker takes them."""

import json

import pytest
import redis

from config.celery import QUEUES
from tests.faults.rig import needs_services
from tests.faults.services import Redis
from tests.helpers import eventually

pytestmark = [pytest.mark.server, needs_services]
DAY_SECONDS = 86_400
REPEAT = "for _ = 1, ARGV[1] do redis.call('RPUSH', KEYS[1], ARGV[2]) end"


def test_a_days_ticks_neither_stay_in_redis_nor_hold_up_a_worker(site):
    with Redis(site.folder) as broker, redis.Redis.from_url(broker.url, socket_timeout=60) as client:
        site.env["CELERY_BROKER_URL"] = broker.url

        def queues():
            found = list(client.scan_iter(_type="list"))
            return len(found) == len(QUEUES) and found

        with site.spawn("beat") as beat:
            try:
                keys = eventually(queues)
            finally:
                beat.kill()
        for key in keys:
            tick = json.loads(client.lindex(key, 0))
            tick["headers"]["expires"] = "2020-01-01T00:00:00+00:00"
            client.eval(REPEAT, 1, key, DAY_SECONDS, json.dumps(tick))

        site.serve()  # which returns once a sweep has run
        eventually(lambda: sum(map(client.llen, keys)) < 100)
        assert "No tick has come" not in site.log.read_text()
