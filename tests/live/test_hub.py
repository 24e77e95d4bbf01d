"""The poller and its limits, in this process, where things can be made to go wrong."""

import asyncio
import threading
from contextlib import ExitStack

import pytest
from django.db import OperationalError, connections

from duels.web import problems
from duels.web.live import limits, paging, pings
from duels.web.live.feeds import Feed
from duels.web.live.hub import Hub
from duels.web.live.paging import PAGE_SIZE
from duels.web.live.sources import Parts, Source, Subject, event
from duels.web.live.views import Watch


class Counters:
    """A source of numbers that a test sets. A negative one cannot be drawn."""

    def __init__(self, **values):
        self.values, self.drawn, self.outages = values, [], 0
        self.source = Source(self.stamps, self.events, keeps_seconds=60)

    def stamps(self, ids):
        if self.outages:
            self.outages -= 1
            raise OperationalError("The database is away.")
        return {id: self.values[id] for id in ids}

    def events(self, stamps):
        if min(stamps.values()) < 0:
            raise ValueError("Broken.")
        self.drawn += stamps.values()
        return {id: {None: [event("count", value)]} for id, value in stamps.items()}

    def watch(self, id, address="club"):
        return Watch((Subject(self.source, id),), None, address)


def count(value):
    return b"event: count\ndata: %d\n\n" % value


@pytest.fixture
def run(committing_db):
    """Runs a story, which is given a function that opens a stream."""

    async def tell(story):
        hub = Hub()
        try:
            with ExitStack() as streams:
                async with asyncio.timeout(60):
                    await story(lambda watch: streams.enter_context(hub.watching(watch)).chunks())
        finally:
            for poller in hub.pollers:
                await poller.in_thread(connections.close_all)
        assert not any(watched.channels for poller in hub.pollers for watched in poller.watched.values())

    return lambda story: asyncio.run(tell(story))


def test_a_change_is_drawn_once_and_a_slow_reader_skips_to_the_latest(run):
    counters = Counters(a=0)

    async def story(connect):
        slow, *quick = (connect(counters.watch("a")) for _ in range(5))
        assert await anext(slow) == count(0)
        for value in range(4):
            counters.values["a"] = value
            assert [await anext(stream) for stream in quick] == [count(value)] * 4
        assert await anext(slow) == count(3)

    run(story)
    assert counters.drawn == [0, 1, 2, 3]


def test_streams_catch_up_when_the_database_is_back(run, caplog):
    counters = Counters(a=0)

    async def story(connect):
        stream = connect(counters.watch("a"))
        assert await anext(stream) == count(0)
        counters.outages, counters.values["a"] = 2, 1
        newcomer = connect(counters.watch("a"))
        assert [await anext(newcomer), await anext(stream)] == [count(1)] * 2

    run(story)
    assert caplog.messages == ["Live streams must wait: The database is away."]


def test_a_broken_subject_holds_up_no_other_and_is_shown_once_mended(run, caplog):
    counters = Counters(broken=-1, sound=0)

    async def story(connect):
        broken, sound = connect(counters.watch("broken")), connect(counters.watch("sound"))
        assert await anext(sound) == count(0)
        counters.values["sound"] = 1
        assert await anext(sound) == count(1)
        counters.values["broken"] = 7
        assert await anext(broken) == count(7)

    run(story)
    assert caplog.messages == ["Cannot show broken to its watchers."]


def test_a_quiet_stream_gets_a_comment_and_a_ping_with_the_time(run, monkeypatch, clock):
    monkeypatch.setattr(pings, "PING_SECONDS", 0.01)
    clock.shift(0.25)
    ping = b': still here\n\nevent: ping\ndata: {"at":"2027-01-08T19:00:00Z"}\n\n'

    async def story(connect):
        stream = connect(Watch((), None, "club"))
        assert [await anext(stream), await anext(stream)] == [ping] * 2

    run(story)


def test_an_address_has_a_cap_while_rate_limits_are_on_and_a_process_always(run, settings, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STREAMS", 4)
    monkeypatch.setattr(limits, "MAX_STREAMS_PER_ADDRESS", 2)
    settings.RATE_LIMITS = True

    async def story(connect):
        for address in ("club", "club", "home"):
            connect(Watch((), None, address))
        with pytest.raises(limits.TooManyStreams, match="Your address"):
            connect(Watch((), None, "club"))
        settings.RATE_LIMITS = False
        connect(Watch((), None, "club"))
        with pytest.raises(limits.TooManyStreams, match="This server") as refused:
            connect(Watch((), None, "elsewhere"))
        response = problems.respond(refused.value)
        assert (response.status_code, response["Retry-After"]) == (429, "5")

    run(story)


def test_a_removed_part_is_announced_by_the_whole_and_forgotten():
    parts = [event("match", key, key=key) for key in (1, 2)]
    before = Feed().showing([event("tournament", "same", mark=1), *parts])
    whole = event("tournament", "same", mark=2)
    after = before.showing([whole, parts[0]])
    assert list(after.since(before.serial)) == [whole.text]
    assert list(after.since(0)) == [whole.text + parts[0].text]


class Rows:
    """A source of many parts. Each change of one is a version, and its number is in `history`."""

    def __init__(self, size):
        self.values, self.history, self.pages, self.outages = [0] * size, [], [], 0
        self.source = Source(
            lambda ids: dict.fromkeys(ids, len(self.history)),
            lambda stamps: {id: {None: [event("count", version)]} for id, version in stamps.items()},
            keeps_seconds=60,
            is_slow=True,
            parts=Parts(
                lambda id, start, stop: self.read(range(len(self.values))[start:stop]),
                lambda id, after, until: self.read(dict.fromkeys(self.history[after:until])),
            ),
        )

    def read(self, numbers):
        assert threading.current_thread() is not threading.main_thread()
        if self.outages:
            self.outages -= 1
            raise OperationalError("The database is away.")
        self.pages.append(len(numbers))
        return [event("row", [number, self.values[number]]) for number in numbers]

    def change(self, numbers):
        for number in numbers:
            self.values[number] += 1
        self.history += numbers

    def texts(self, numbers):
        return b"".join(event("row", [number, self.values[number]]).text for number in numbers)

    def watch(self, *others, listed=True):
        return Watch((Subject(self.source, "rows", listed), *others), None, "club")


async def until(stream, text):
    """All that comes, up to the chunk that ends with this text."""
    received = b""
    while not received.endswith(text):
        received += await anext(stream)
    return received


def test_a_long_list_is_read_in_pages_and_only_as_it_is_taken(run):
    rows = Rows(5 * PAGE_SIZE + 1)

    async def story(connect):
        without, stream = connect(rows.watch(listed=False)), connect(rows.watch())
        assert [await anext(without), await anext(stream)] == [count(0)] * 2
        assert await anext(stream) == rows.texts(range(PAGE_SIZE))
        rows.change([0])
        assert await until(without, count(1)) == rows.texts([0]) + count(1)
        assert rows.pages == [PAGE_SIZE, 1]
        rest = range(PAGE_SIZE, len(rows.values))
        assert await until(stream, count(1)) == rows.texts([*rest, 0]) + count(1)

    run(story)
    assert max(rows.pages) == PAGE_SIZE


def test_a_burst_is_read_once_for_those_in_step_and_a_slow_reader_ends_with_the_latest(run, monkeypatch):
    monkeypatch.setattr(paging, "PAGES_KEPT", 2)
    rows = Rows(5 * PAGE_SIZE)
    everything = range(len(rows.values))

    async def story(connect):
        slow, *quick = streams = [connect(rows.watch(listed=False)) for _ in range(4)]
        assert [await anext(stream) for stream in streams] == [count(0)] * 4
        rows.change(everything)
        end = count(len(rows.history))
        received = await asyncio.gather(*(until(stream, end) for stream in quick))
        assert received == [rows.texts(everything) + end] * 3
        assert rows.pages == [PAGE_SIZE] * 5
        rows.change([7])
        end = count(len(rows.history))
        await until(quick[0], end)
        assert await until(slow, end) == rows.texts([*everything, 7]) + end
        assert rows.pages[6:] == [*[PAGE_SIZE] * 5, 1]  # they were not kept

    run(story)


def test_a_newcomer_is_not_given_a_page_from_before_a_change(run):
    rows = Rows(2)

    async def story(connect):
        early = connect(rows.watch())
        await until(early, rows.texts([0, 1]))
        rows.change([1])
        late = connect(rows.watch())
        assert [await anext(late), await anext(late)] == [count(1), rows.texts([0, 1])]

    run(story)


def test_endless_lists_hold_up_neither_their_own_streams_nor_other_subjects(run):
    endless, small, counters = Rows(10**6), Rows(1), Counters(a=0)

    async def story(connect):
        shared = connect(endless.watch(Subject(counters.source, "a")))
        other = connect(small.watch(listed=False))
        await anext(other)
        await until(shared, endless.texts([PAGE_SIZE - 1]))
        counters.values["a"] = 7
        small.change([0])
        await asyncio.gather(until(shared, count(7)), until(other, count(1)))
        assert sum(endless.pages) < len(endless.values)

    run(story)


def test_a_page_waits_for_the_database_and_a_broken_one_is_left_out(run, monkeypatch, caplog):
    monkeypatch.setattr(paging, "RETRY_SECONDS", 0)
    rows = Rows(1)
    rows.outages = 2

    async def story(connect):
        stream = connect(rows.watch())
        assert [await anext(stream), await anext(stream)] == [count(0), rows.texts([0])]
        rows.history.append("no such row")
        assert await anext(stream) == count(1)

    run(story)
    assert caplog.messages == ["Cannot show rows to its watchers."]


def test_a_slow_source_holds_up_no_other(run):
    quick, is_reading, may_finish = Counters(a=0), threading.Event(), threading.Event()

    def slow_stamps(ids):
        is_reading.set()
        may_finish.wait(60)
        return {}

    async def story(connect):
        connect(Watch((Subject(Source(slow_stamps, dict, 60, is_slow=True), "big"),), None, "club"))
        await asyncio.to_thread(is_reading.wait)
        assert await anext(connect(quick.watch("a"))) == count(0)
        may_finish.set()

    run(story)
