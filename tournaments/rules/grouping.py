"""Who plays in which group of a round robin."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heapreplace

from duels.rules.events import PlayerId
from tournaments.rules.definition import StagePlan
from tournaments.rules.seeding import snake

Groups = tuple[tuple[PlayerId, ...], ...]


def by_seed(plan: StagePlan, seeds: Sequence[PlayerId]) -> Groups:
    return (tiers if plan.has_tiers else snake)(seeds, plan.groups_for(len(seeds)))


def tiers(seeds: Sequence[PlayerId], groups: int) -> Groups:
    """
    >>> tiers(range(1, 8), 3)
    ((1, 2, 3), (4, 5), (6, 7))
    """
    size, larger = divmod(len(seeds), groups)
    starts = [number * size + min(number, larger) for number in range(groups + 1)]
    return tuple(tuple(seeds[starts[number] : starts[number + 1]]) for number in range(groups))


def as_given(
    plan: StagePlan, seeds: Sequence[PlayerId], given: Mapping[PlayerId, int], capacity: int
) -> Groups:
    """Those who were given no group join the lowest tier or, without tiers, the smallest group."""
    groups: list[list[PlayerId]] = [[] for _ in range(plan.groups)]
    others: list[PlayerId] = []
    for player in seeds:
        number = given.get(player, 0)
        (groups[number - 1] if 1 <= number <= plan.groups else others).append(player)
    if len(others) == len(seeds):
        return by_seed(plan, seeds)
    if plan.has_tiers:
        _join_at_the_bottom(groups, others, planned_size=-(-capacity // plan.groups))
    else:
        _join_the_smallest(groups, others)
    seed_of = {player: seed for seed, player in enumerate(seeds)}
    return tuple(tuple(sorted(group, key=seed_of.__getitem__)) for group in _with_nobody_alone(groups))


def _join_at_the_bottom(groups: list[list[PlayerId]], newcomers: list[PlayerId], planned_size: int) -> None:
    """A tier that they overfill sends its best one up, so that no season outgrows its calendar."""
    for group in groups[:0:-1]:
        room = max(planned_size, len(group))
        group += newcomers
        newcomers, group[:] = group[:-room], group[-room:]
    groups[0] += newcomers


def _join_the_smallest(groups: list[list[PlayerId]], others: list[PlayerId]) -> None:
    sizes = [(len(group), index) for index, group in enumerate(groups)]
    heapify(sizes)
    for player in others:
        size, index = sizes[0]
        groups[index].append(player)
        heapreplace(sizes, (size + 1, index))


def _with_nobody_alone(groups: list[list[PlayerId]]) -> list[list[PlayerId]]:
    """A lone player joins the next group or, from the last, the one before."""
    merged: list[list[PlayerId]] = []
    for group in filter(None, groups):
        if merged and len(merged[-1]) == 1:
            merged[-1] += group
        else:
            merged.append(group)
    if len(merged[-1]) == 1:
        alone = merged.pop()
        merged[-1] += alone
    return merged
