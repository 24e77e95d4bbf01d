"""Swiss: a fixed number of rounds, each between players with like scores who have not met."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import lines
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop
from tournaments.rules.seeding import knockout_rounds
from tournaments.rules.tournament import Stage, Tournament

# Matching takes cubic time, so a big field is paired in ranked blocks. In a block of 40 or more, with at most
# 20 rounds, each player is still new to half the others, and then a full pairing always exists (Dirac).
BLOCK = 128
SMALLEST_BLOCK = 40


def rounds(plan: StagePlan, players: int) -> int:
    return plan.rounds or knockout_rounds(players)


def lay_out(stage: int, plan: StagePlan, seeds: Sequence[PlayerId]) -> list[e.Event]:
    half = len(seeds) // 2
    pairs: list[e.Pair] = [(seeds[index], seeds[half + index]) for index in range(half)]
    pairs += [(player, None) for player in seeds[2 * half :]]
    return [e.StageOpened(stage, tuple(seeds), (), rounds(plan, len(seeds))), *_round(stage, 1, pairs)]


def _round(stage: int, round: int, pairs: Sequence[e.Pair]) -> list[e.MatchMade]:
    return [e.MatchMade(f"s{stage}r{round}m{n}", stage, round, pair) for n, pair in enumerate(pairs, start=1)]


def has_rounds_left(t: Tournament) -> bool:
    """Whether a Swiss stage is open, and its last round is yet to be paired."""
    if not t.is_under_way or t.stage.plan.format != "swiss":
        return False
    return next(reversed(t.matches.values())).round < t.stage.rounds


def next_round(t: Tournament) -> list[e.MatchMade]:
    """Nothing if every pairing would need a rematch or a second bye."""
    matches = t.matches_of(t.stage)
    met: dict[PlayerId, set[PlayerId | None]] = defaultdict(set)  # None for a bye
    for match in matches:
        for player in match.seated:
            met[player].add(match.opponent_of(player))
    ranked = [line for line in table(t, t.stage) if t.is_in(line.player)]
    for bye in _bye_candidates(ranked, met):
        if pairs := _pair([line for line in ranked if line.player != bye], met):
            return _round(
                t.stage.number, matches[-1].round + 1, pairs if bye is None else [*pairs, (bye, None)]
            )
    return []


Met = Mapping[PlayerId, Set[PlayerId | None]]


def _bye_candidates(ranked: Sequence[e.Line], met: Met) -> list[PlayerId | None]:
    if len(ranked) % 2 == 0:
        return [None]
    return [line.player for line in reversed(ranked) if None not in met[line.player]]


def _pair(ranked: Sequence[e.Line], met: Met) -> list[e.Pair]:
    pairs = [pair for block in _blocks(ranked) for pair in _pair_block(block, met)]
    return pairs if 2 * len(pairs) == len(ranked) else []


def _blocks(ranked: Sequence[e.Line]) -> Iterator[Sequence[e.Line]]:
    while len(ranked) >= BLOCK + SMALLEST_BLOCK:
        yield ranked[:BLOCK]
        ranked = ranked[BLOCK:]
    yield ranked


def _pair_block(block: Sequence[e.Line], met: Met) -> list[e.Pair]:
    """As many pairs as there can be, with the least sum of squared gaps in match points."""
    import rustworkx  # here, because with NumPy it takes memory in every process, and only the worker pairs

    players, halves = [line.player for line in block], [line.halves for line in block]
    ceiling = (halves[0] - halves[-1]) ** 2 + 1
    graph: rustworkx.PyGraph[PlayerId, int] = rustworkx.PyGraph()
    graph.add_nodes_from(players)
    for i, player in enumerate(players):
        known, mine = met[player], halves[i]
        graph.add_edges_from(
            [(i, j, ceiling - (mine - halves[j]) ** 2) for j in range(i) if players[j] not in known]
        )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[i], players[j]) for i, j in sorted(map(sorted, matching))]


def table(t: Tournament, stage: Stage) -> list[e.Line]:
    matches = t.matches_of(stage)
    counted = lines.count(stage, matches)
    halves = {player: line.halves for player, line in counted.items()}
    buchholz: Counter[PlayerId] = Counter()
    sonneborn_berger: Counter[PlayerId] = Counter()
    for match in matches:
        first, second = match.players
        if first is not None and second is not None:  # one's own bye adds to neither
            for player, opponent in ((first, second), (second, first)):
                buchholz[player] += halves[opponent]
                sonneborn_berger[player] += halves[opponent] * lines.halves_won(match, player)
    found = [
        replace(line, buchholz_halves=buchholz[player], sonneborn_berger_quarters=sonneborn_berger[player])
        for player, line in counted.items()
    ]
    found.sort(key=lambda x: (-x.halves, -x.buchholz_halves, -x.sonneborn_berger_quarters, x.last_tiebreaks))
    return lines.numbered(found)


def _tiebreaks(line: e.Line) -> dict[str, float]:
    return {"buchholz": line.buchholz_halves / 2, "sonneborn_berger": line.sonneborn_berger_quarters / 4}


def _explain(plan: StagePlan) -> Iterator[str]:
    yield gettext_noop(
        "In each round you meet a player with about as many points, and never the same one twice."
    )
    yield gettext_noop(
        "With an odd number of players, the lowest in the table who has not had a bye gets one: "
        "a win without playing."
    )


FORMAT = FormatRules(
    options=("rounds",),
    rounds=rounds,
    lay_out=lay_out,
    wants_pairing=lambda t: has_rounds_left(t) and not t.unfinished(),
    pair=next_round,
    is_complete=lambda t: not has_rounds_left(t) or sum(map(t.is_in, t.stage.seeds)) < 2,
    takes_entries=has_rounds_left,
    table=table,
    tiebreaks=_tiebreaks,
    name=gettext_noop("Swiss"),
    explain=_explain,
    tiebreaks_explained=gettext_noop(
        "Players level on points are ranked by Buchholz (the points of all their opponents), then "
        "Sonneborn-Berger (the points of those they beat, and half of those they drew with), then their "
        "average score in a game, then seed."
    ),
    late_entries_explained=gettext_noop("Latecomers can be entered until the last Swiss round is paired."),
)
