import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from ledger import clock, feed
from ledger.locks import writing
from ledger.models import FeedItem

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite commits in order.")


def write(stream, before_commit=lambda: None):
    with writing():
        feed.write([feed.News("duel.finished", stream)], clock.now())
        before_commit()


def read(after):
    feed.number_all()
    page = feed.read(after, 10, types=["duel.finished"])
    return [item.stream for item in page.items], page.reached


def test_an_item_that_commits_late_is_not_skipped_and_holds_up_nobody(committing_db):
    written, may_commit = threading.Event(), threading.Event()

    def slow_writer():
        write("slow", lambda: written.set() or may_commit.wait(60))
        connection.close()

    with ThreadPoolExecutor() as threads:
        slow = threads.submit(slow_writer)
        written.wait(60)
        write("quick")
        first, cursor = read(0)
        may_commit.set()
        slow.result()
    assert (first, read(cursor)[0]) == (["quick"], ["slow"])
    assert list(FeedItem.objects.order_by("id").values_list("stream", flat=True)) == ["slow", "quick"]
