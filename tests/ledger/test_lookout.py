from datetime import timedelta

import pytest
from django.utils import timezone

from ledger.lookout import Lookout
from ledger.models import FeedMark, Restore

pytestmark = pytest.mark.usefixtures("db")


def test_it_is_built_once_and_follows_the_clock(clock, django_assert_num_queries):
    built = []

    def queries(now):
        built.append(now)
        return [Restore.objects.filter(restored_at__lte=now - timedelta(minutes=1))]

    lookout = Lookout(queries)
    Restore.objects.create(backup_taken_at=timezone.now(), restored_at=timezone.now())
    seen = []
    for seconds in (0, 59.999, 0.001, 0.001):
        clock.shift(seconds)
        with django_assert_num_queries(1):
            seen.append(lookout.sees_any())
    assert (seen, len(built)) == ([False, False, True, True], 1)


@pytest.mark.parametrize(("name", "is_seen"), [("first", True), ("100%s?", True), ("other", False)])
def test_a_row_of_any_query_is_enough(name, is_seen):
    lookout = Lookout(lambda _: [FeedMark.objects.filter(name=each) for each in ("first", "100%s?")])
    FeedMark.objects.create(name=name, position=1)
    assert lookout.sees_any() == is_seen
