"""Sharing a comparison's duels among processes, so that their number cannot change the result."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import combinations

from duels.kit import offline, workers
from duels.kit.errors import StrategyError
from duels.kit.offline import Pair, Plan, Step
from duels.kit.tally import Tally

# Files are loaded afresh for each batch, so what they keep cannot depend on which process got which.
BATCH = 100


def pairs(plan: Plan) -> list[Pair]:
    return list(combinations(range(1, len(plan.names) + 1), 2))


def compare(plan: Plan, processes: int, advance: Callable[[int], None]) -> dict[Pair, Tally]:
    """Every pair plays the same deals. Of several failures, the earliest is the one that is raised."""
    numbers = range(1, plan.duels + 1)
    batches = [(pair, numbers[at : at + BATCH]) for at in range(0, plan.duels, BATCH) for pair in pairs(plan)]
    tallies = dict.fromkeys(pairs(plan), Tally())
    with _explaining_crashes(plan), workers.pool(min(processes, len(batches))) as pool:
        results = [pool.submit(offline.play, plan, *batch) for batch in batches]
        for (pair, batch), result in zip(batches, results, strict=True):
            tallies[pair] += result.result()
            advance(len(batch))
    return tallies


def replay(plan: Plan, number: int) -> tuple[list[Step], str | None]:
    """The steps of one duel for each pair, as far as the first failure, and that failure."""
    batch = range(number - (number - 1) % BATCH, number + 1)
    steps: list[Step] = []
    with _explaining_crashes(plan), workers.pool(1) as pool:
        for pair in pairs(plan):
            more, failure = pool.submit(offline.replay, plan, pair, batch).result()
            steps += more
            if failure:
                return steps, failure
    return steps, None


@contextmanager
def _explaining_crashes(plan: Plan) -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        causes = "It may have crashed, called os._exit or run out of memory."
        raise StrategyError(f"A process that ran {' and '.join(plan.names)} has died. {causes}") from None
