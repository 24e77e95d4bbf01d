"""When to try again: often for five minutes, then ever more slowly, and for a day in all."""

from datetime import datetime, timedelta

EAGER_FOR = timedelta(minutes=5)
GIVEN_UP_AFTER = timedelta(days=1)
SHORTEST, LONGEST_WHILE_EAGER, LONGEST = (timedelta(seconds=seconds) for seconds in (2, 15, 3_600))


def next_try(first_at: datetime, now: datetime) -> datetime | None:
    """None once it is given up."""
    age = now - first_at
    if age >= GIVEN_UP_AFTER:
        return None
    wait = min(age, LONGEST_WHILE_EAGER) if age < EAGER_FOR else min(age / 5, LONGEST)
    return now + max(wait, SHORTEST)
