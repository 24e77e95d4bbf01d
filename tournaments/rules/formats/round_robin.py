"""Round robin: everyone meets everyone in their group."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import lines
from tournaments.rules.definition import MAX_GROUP, StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop
from tournaments.rules.seeding import snake
from tournaments.rules.tournament import Stage, Tournament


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


def table(t: Tournament, stage: Stage) -> list[e.Line]:
    matches = t.matches_of(stage)
    counted = lines.count(stage, matches)
    among_level: Counter[PlayerId] = Counter()
    for match in matches:
        if len({counted[player].halves for player in match.seated}) == 1:
            among_level.update({player: lines.halves_won(match, player) for player in match.seated})

    def ranked(group: Sequence[PlayerId]) -> list[e.Line]:
        found = (replace(counted[player], head_to_head_halves=among_level[player]) for player in group)
        return lines.numbered(
            sorted(found, key=lambda line: (-line.halves, -line.head_to_head_halves, line.last_tiebreaks))
        )

    return across_groups(line for group in stage.groups for line in ranked(group))


def across_groups(found: Iterable[e.Line]) -> list[e.Line]:
    """By place, then by match points per match, since groups may differ in size."""

    def per_match(line: e.Line) -> float:
        return line.halves / (line.wins + line.draws + line.losses or 1)

    return sorted(found, key=lambda line: (line.rank, -per_match(line), line.last_tiebreaks))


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
    table=table,
    tiebreaks=lambda line: {"head_to_head": line.head_to_head_halves / 2},
    name=gettext_noop("Round robin"),
    explain=_explain,
    tiebreaks_explained=gettext_noop(
        "Players level on points are ranked head to head (the points from their matches with each "
        "other), then by their average score in a game, then seed."
    ),
)
