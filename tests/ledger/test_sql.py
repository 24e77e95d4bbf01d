from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels import selectors
from duels.api.live import DUEL
from duels.projections import DUELS
from duels.services import tables
from duels.web.live.sign_ins import SignIn, revoked
from duels.web.live.sources import versions
from ledger import sql, store


def test_django_counts_plain_statements_too(duel, django_assert_num_queries):
    with django_assert_num_queries(50) as captured:
        for _ in range(50):
            selectors.state(duel)
    assert all("FROM ledger_stream" in query["sql"] for query in captured.captured_queries)


def test_a_wrapper_sees_their_parameters(duel):
    seen = []

    def note(execute, sql, parameters, many, context):
        seen.append(list(parameters))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(note):
        selectors.state(duel)
    assert seen == [[duel, "duel"]]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics")
@pytest.mark.parametrize("read", [partial(store.read_states, DUELS), partial(versions, DUELS.name)])
def test_heads_are_found_by_their_ids_and_not_by_a_scan(db, read):
    with CaptureQueriesContext(connection) as queries:
        read([f"duel{number}" for number in range(50)])
    [[*_, plan], *_] = sql.execute(f"EXPLAIN QUERY PLAN {queries[0]['sql']}")
    assert "(id=?)" in plan


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics")
def test_seats_and_streams_scan_no_table(ada):
    with CaptureQueriesContext(connection) as queries:
        DUEL.stamps([tables.quick_match(player=ada.player)[0].id])
        revoked([SignIn(1, token="digest"), SignIn(1, session="key")])
    reads = [query["sql"] for query in queries if query["sql"].startswith("SELECT")]
    steps = [step for read in reads for *_, step in sql.execute(f"EXPLAIN QUERY PLAN {read}")]
    assert len(reads) > 5
    assert [step for step in steps if step.startswith("SCAN") and "json_each" not in step] == []
