from django.db import connection

from duels import selectors


def test_django_counts_plain_statements_too(duel, django_assert_num_queries):
    with django_assert_num_queries(50) as captured:
        for _ in range(50):
            selectors.state(duel)
    assert "FROM ledger_stream" in captured.captured_queries[0]["sql"]


def test_a_wrapper_sees_their_parameters(duel):
    seen = []

    def note(execute, sql, parameters, many, context):
        seen.append(list(parameters))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(note):
        selectors.state(duel)
    assert seen == [[duel, "duel"]]
