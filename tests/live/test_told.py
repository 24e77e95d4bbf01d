"""On PostgreSQL a poller is told what has changed, and looks at nothing else."""

import asyncio
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, connections

from duels.api.live import DUEL
from duels.services import games, tables
from duels.web.live import poller
from duels.web.live.hub import Hub
from duels.web.live.sources import Interest, Source, Subject, event
from duels.web.live.views import Watch
from ledger import changes, clock, sql
from ledger.locks import writing
from tests.api import Api

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite cannot tell.")


class Numbers:
    """Each is announced under its name, and under `also` if that is set."""

    def __init__(self, names, is_urgent):
        self.values, self.looks, self.also, self.until = dict.fromkeys(names, 0), [], [], None
        self.source = Source(self.stamps, self.events, 60, interest=self.interest, is_urgent=is_urgent)

    def stamps(self, ids):
        self.looks += ids
        return {id: self.values[id] for id in ids}

    def events(self, stamps):
        return {id: {None: [event("n", value)]} for id, value in stamps.items()}

    def interest(self, id, stamp):
        return Interest(frozenset([id, *self.also]), None if stamp else self.until)


def number(value):
    return event("n", value).text


@pytest.fixture(params=[True, False], ids=["urgent", "on the beat"])
def run(request, committing_db, monkeypatch):
    """Runs a story with the numbers a, b and c, a stream for each, and their poller."""
    monkeypatch.setattr(poller, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(poller, "SUBJECTS_PER_ROUND", 0)

    async def tell(story, until):
        hub, numbers = Hub(), Numbers("abc", request.param)
        hub.pollers[0].is_told, numbers.until = True, until
        with ExitStack() as open_streams:
            watches = {id: Watch((Subject(numbers.source, id),), None, "club") for id in numbers.values}
            streams = {id: open_streams.enter_context(hub.watching(w)).chunks() for id, w in watches.items()}
            async with asyncio.timeout(10):
                assert [await anext(stream) for stream in streams.values()] == [number(0)] * 3
                numbers.looks.clear()
                await story(numbers, streams, hub.pollers[0])
        await hub.pollers[0].in_thread(connections.close_all)
        assert not hub.pollers[0].watched[numbers.source]._by_topic

    return lambda story, until=None: asyncio.run(tell(story, until))


def test_only_what_is_announced_is_looked_at(run):
    async def story(numbers, streams, poller):
        await asyncio.sleep(0.1)
        numbers.values["b"] = 1
        poller.hear(["b", "something else"])
        assert await anext(streams["b"]) == number(1)
        assert numbers.looks == ["b"]
        numbers.values["c"] = 2
        poller.hear([changes.EVERYTHING])
        assert await anext(streams["c"]) == number(2)

    run(story)


def test_a_topic_that_comes_during_the_look_that_finds_it_is_not_missed(run):
    async def story(numbers, streams, poller):
        loop, draw = asyncio.get_running_loop(), numbers.events

        def draw_as_it_changes_again(stamps):
            numbers.values["a"], numbers.also = 2, ["new"]
            loop.call_soon_threadsafe(poller.hear, ["new"])
            return draw(stamps)

        watched = poller.watched[numbers.source]
        watched.source = watched.source._replace(events=draw_as_it_changes_again)
        numbers.values["a"] = 1
        poller.hear(["a"])
        while await anext(streams["a"]) != number(2):
            pass

    run(story)


def test_a_change_that_is_never_announced_is_found_in_the_slow_round(run, monkeypatch):
    async def story(numbers, streams, _):
        numbers.values.update(a=1, b=1, c=1)
        monkeypatch.setattr(poller, "SUBJECTS_PER_ROUND", 1)
        monkeypatch.setattr(poller, "ROUND_SECONDS", 0.02)
        assert [await anext(stream) for stream in streams.values()] == [number(1)] * 3
        assert sorted(numbers.looks[:3]) == ["a", "b", "c"]

    run(story)


def test_a_poller_that_is_no_longer_told_looks_for_itself(run):
    async def story(numbers, streams, poller):
        numbers.values["a"], poller.is_told = 1, False
        assert await anext(streams["a"]) == number(1)

    run(story)


def test_what_changes_by_the_clock_alone_is_looked_at_when_it_does(run):
    async def story(numbers, streams, _):
        numbers.values["a"] = 1
        assert await anext(streams["a"]) == number(1)

    run(story, until=clock.now() + timedelta(seconds=1))


@pytest.fixture
def heard(committing_db):
    """Gives the topics of the notices that have come since the last call."""
    notices = changes.listen()
    assert next(notices) == [changes.EVERYTHING]
    notices.close()

    def take():
        connection.connection.execute("SELECT")
        return [notice.payload.split() for notice in connection.connection.notifies(timeout=0)]

    changes.announce(["any that earlier tests never committed"])
    take()
    yield take
    connection.close()


@on_postgresql
def test_a_transactions_topics_go_out_together_once_it_has_committed(heard, django_assert_num_queries):
    with writing(), django_assert_num_queries(0):
        changes.announce(["a"])
        changes.announce(["b", "a"])
    assert list(map(sorted, heard())) == [["a", "b"]]


@on_postgresql
def test_any_number_of_the_longest_topics_arrive(heard):
    topics = {f"listing:{number:032}" for number in range(1_000)}
    changes.announce(topics)
    assert {topic for notice in heard() for topic in notice} == topics


@on_postgresql
def test_a_change_stands_even_if_it_cannot_be_announced(committing_db):
    def refuse_notices(execute, statement, *arguments):
        if "pg_notify" in statement:
            refused.append(statement)
            raise OperationalError("The database is away.")
        return execute(statement, *arguments)

    refused = []
    with connection.execute_wrapper(refuse_notices), writing():
        changes.announce(["a"])
    assert refused


def end_other_connections():
    others = "datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
    sql.execute(f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE {others}")


@on_postgresql
def test_a_duels_changes_are_told_from_end_to_end_and_again_after_a_lost_connection(
    committing_db, monkeypatch
):
    monkeypatch.setattr(poller, "SUBJECTS_PER_ROUND", 0)
    monkeypatch.setattr(changes, "_gatherer", changes._Gatherer())
    ada, bob = Api.of("ada").player, Api.of("bob").player
    duel = tables.open_table(player=ada).id

    async def story():
        hub = Hub()
        hub.listen()
        fast = hub.pollers[0]

        async def until_told_is(state):
            while fast.is_told != state:
                await asyncio.sleep(0.01)

        await until_told_is(True)
        with hub.watching(Watch((Subject(DUEL, duel),), None, "club")) as watcher:
            stream = watcher.chunks()
            assert b'"status":"open"' in await anext(stream)
            await fast.in_thread(lambda: tables.join(duel_id=duel, player=bob))
            assert b'"status":"active"' in await anext(stream)
            await fast.in_thread(end_other_connections)
            await until_told_is(False)
            await until_told_is(True)
            await fast.in_thread(lambda: games.start(duel_id=duel, player=ada))
            assert b'"first":"ada"' in await anext(stream)
        await fast.in_thread(connections.close_all)

    try:
        asyncio.run(asyncio.wait_for(story(), 60))
    finally:
        connection.close()
        end_other_connections()  # the threads' own, which would keep the database from being dropped
