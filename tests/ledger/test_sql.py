from duels import selectors


def test_django_counts_plain_statements_too(duel, django_assert_num_queries):
    with django_assert_num_queries(50) as captured:
        for _ in range(50):
            selectors.state(duel)
    assert duel in captured.captured_queries[0]["sql"]
