"""Round robin: everyone meets everyone in their group."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import grouping, tiebreaks
from tournaments.rules.definition import MAX_GROUP, StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop
from tournaments.rules.lines import table as table
from tournaments.rules.state import Order, StageLine, Tournament


def rounds(plan: StagePlan, players: int) -> int:
    return _rounds_of_group(plan, -(-players // plan.groups_for(players)))


def _rounds_of_group(plan: StagePlan, largest: int) -> int:
    return plan.legs * (largest if largest % 2 else largest - 1)


def lay_out(stage: int, plan: StagePlan, seeds: Sequence[PlayerId]) -> list[e.Event]:
    return _laid_out(stage, plan, seeds, grouping.by_seed(plan, seeds))


def _lay_out_first(t: Tournament, seeds: Sequence[PlayerId]) -> list[e.Event]:
    plan, given = t.definition.stages[0], {p: group for p in seeds if (group := t.entries[p].group)}
    return _laid_out(1, plan, seeds, grouping.as_given(plan, seeds, given, t.definition.capacity))


def _laid_out(
    stage: int, plan: StagePlan, seeds: Sequence[PlayerId], groups: grouping.Groups
) -> list[e.Event]:
    matches = [
        e.MatchMade(f"s{stage}g{number}r{round}m{index}", stage, round, pair, group=number)
        for number, group in enumerate(groups, start=1)
        for round, pairs in enumerate(list(_circle(group)) * plan.legs, start=1)
        for index, pair in enumerate(pairs, start=1)
    ]
    opened = e.StageOpened(stage, tuple(seeds), groups, _rounds_of_group(plan, max(map(len, groups))))
    return [opened, *sorted(matches, key=lambda made: made.round)]


def _circle(group: Sequence[PlayerId]) -> Iterator[list[e.Pair]]:
    """One stays put and the rest move round. The top two seeds meet last.

    >>> list(_circle([1, 2, 3]))
    [[(2, 3)], [(1, 3)], [(1, 2)]]
    """
    ring: list[PlayerId | None] = [*group, *[None] * (len(group) % 2)]
    for _ in range(len(ring) - 1):
        pairs = [(ring[index], ring[-1 - index]) for index in range(len(ring) // 2)]
        yield [pair for pair in pairs if None not in pair]
        ring = [ring[0], ring[-1], *ring[1:-1]]


def _with_places(t: Tournament, changed: Mapping[PlayerId, StageLine]) -> Iterable[StageLine]:
    """A result can change the tie-breaks and the place of anyone in its group."""
    if all(kept.line == t.lines[kept.stage, player].line for player, kept in changed.items()):
        return changed.values()
    one = next(iter(changed.values()))
    plan, group = t.stages[one.stage - 1].plan, t.lines_of(one.met, one.stage) | dict(changed)
    recounted = tiebreaks.recounted if plan.tiebreaks else _with_head_to_head
    found = sorted((recounted(kept, group) for kept in group.values()), key=partial(tiebreaks.order, plan))
    placed = (replace(kept, line=replace(kept.line, rank=rank)) for rank, kept in enumerate(found, start=1))
    return [kept for kept in placed if kept.line.player in changed or kept != group[kept.line.player]]


def _with_head_to_head(kept: StageLine, group: Mapping[PlayerId, StageLine]) -> StageLine:
    """Alone, since the others would change every line of the group with each result."""
    own = kept.line.halves
    won = sum(won for opponent, won in kept.met.items() if won and group[opponent].line.halves == own)
    return replace(kept, line=replace(kept.line, head_to_head_halves=won))


def across_groups(found: Iterable[e.Line]) -> list[e.Line]:
    return sorted(found, key=_by_place)


def overall_order(plan: StagePlan, line: e.Line) -> Order:
    return (line.group or 0, line.rank) if plan.has_tiers else _by_place(line)


def _by_place(line: e.Line) -> Order:
    """Then by match points per match, since groups may differ in size."""
    return line.rank, -line.halves / (line.wins + line.draws + line.losses or 1), *line.last_tiebreaks


def _explain(plan: StagePlan) -> Iterator[str]:
    if plan.groups > 1 and plan.has_tiers:
        yield gettext_noop("There are up to %(groups)s divisions, with the best players in the first.")
    elif plan.groups > 1:
        yield gettext_noop("The players are spread by seed over up to %(groups)s groups.")
    if plan.legs == 1:
        yield gettext_noop("You meet everyone in your table once.")
    else:
        yield gettext_noop("You meet everyone in your table twice.")
    yield gettext_noop(
        "In a table with an odd number of players, one rests in each round and scores nothing."
    )


FORMAT = FormatRules(
    options=("groups", "grouping", "legs", "round_seconds", "tiebreaks"),
    largest_group=MAX_GROUP,
    rounds=rounds,
    lay_out=lay_out,
    lay_out_first=_lay_out_first,
    with_tiebreaks=_with_places,
    order=lambda plan, kept: overall_order(plan, kept.line),
    tiebreaks=("head_to_head",),
    name=gettext_noop("Round robin"),
    explain=_explain,
    tiebreaks_explained=gettext_noop(
        "Players level on points are ranked head to head (the points from their matches with each "
        "other), then by their average score in a game, then seed."
    ),
)
