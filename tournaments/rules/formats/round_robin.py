"""Round robin: everyone meets everyone in their group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import lines
from tournaments.rules.definition import MAX_GROUP, StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop
from tournaments.rules.lines import table as table
from tournaments.rules.seeding import snake
from tournaments.rules.state import Order, StageLine, Tournament


def rounds(plan: StagePlan, players: int) -> int:
    largest = -(-players // plan.groups_for(players))
    return plan.legs * (largest if largest % 2 else largest - 1)


def lay_out(stage: int, plan: StagePlan, seeds: Sequence[PlayerId]) -> list[e.Event]:
    groups = snake(seeds, plan.groups_for(len(seeds)))
    matches = [
        e.MatchMade(f"s{stage}g{number}r{round}m{index}", stage, round, pair, group=number)
        for number, group in enumerate(groups, start=1)
        for round, pairs in enumerate(list(_circle(group)) * plan.legs, start=1)
        for index, pair in enumerate(pairs, start=1)
    ]
    opened = e.StageOpened(stage, tuple(seeds), groups, rounds(plan, len(seeds)))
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
    """A result can change the head-to-head points and the place of anyone in its group."""
    if all(kept.line == t.lines[kept.stage, player].line for player, kept in changed.items()):
        return changed.values()
    one = next(iter(changed.values()))
    group = t.lines_of(one.met, one.stage) | dict(changed)
    level: dict[int, list[PlayerId]] = defaultdict(list)
    for player, kept in group.items():
        level[kept.line.halves].append(player)
    found = [
        replace(
            kept.line, head_to_head_halves=sum(kept.met.get(other, 0) for other in level[kept.line.halves])
        )
        for kept in group.values()
    ]
    found.sort(key=lambda line: (-line.halves, -line.head_to_head_halves, line.last_tiebreaks))
    placed = {line.player: line for line in lines.numbered(found)}
    return [
        replace(kept, line=placed[p]) for p, kept in group.items() if p in changed or placed[p] != kept.line
    ]


def across_groups(found: Iterable[e.Line]) -> list[e.Line]:
    return sorted(found, key=_by_place)


def _by_place(line: e.Line) -> Order:
    """Then by match points per match, since groups may differ in size."""
    return line.rank, -line.halves / (line.wins + line.draws + line.losses or 1), *line.last_tiebreaks


def _explain(plan: StagePlan) -> Iterator[str]:
    if plan.groups > 1:
        yield gettext_noop("The players are spread by seed over up to %(groups)s groups.")
    if plan.legs == 1:
        yield gettext_noop("You meet everyone in your table once.")
    else:
        yield gettext_noop("You meet everyone in your table twice.")
    yield gettext_noop(
        "In a table with an odd number of players, one rests in each round and scores nothing."
    )


FORMAT = FormatRules(
    options=("groups", "legs"),
    largest_group=MAX_GROUP,
    rounds=rounds,
    lay_out=lay_out,
    with_tiebreaks=_with_places,
    order=_by_place,
    tiebreaks=lambda line: {"head_to_head": line.head_to_head_halves / 2},
    name=gettext_noop("Round robin"),
    explain=_explain,
    tiebreaks_explained=gettext_noop(
        "Players level on points are ranked head to head (the points from their matches with each "
        "other), then by their average score in a game, then seed."
    ),
)
