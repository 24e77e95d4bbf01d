"""Swiss: a fixed number of rounds, each between players with like scores who have not met."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed, tiebreaks
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats import lookahead
from tournaments.rules.formats.format import FormatRules, gettext_noop
from tournaments.rules.lines import table as table
from tournaments.rules.seeding import knockout_rounds
from tournaments.rules.state import StageLine, Tournament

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
    return _rounds_paired(t) < t.stage.rounds


def _rounds_paired(t: Tournament) -> int:
    return len(t.stage.widths[""])


def _is_complete(t: Tournament) -> bool:
    still_in = t.entered if t.stage.number == 1 else len(t.still_in(t.stage.seeds))
    return not has_rounds_left(t) or still_in < 2


def next_round(t: Tournament) -> list[e.MatchMade]:
    """Nothing if every pairing would need a rematch or a second bye."""
    ranked, round = _ranked(t), _rounds_paired(t) + 1
    to_come = _rounds_to_leave(t, ranked)
    for byes in _bye_candidates(t, ranked):
        for rounds_after in range(to_come, -1, -1):
            search = lookahead.Lookahead()
            for bye in byes:
                if pairs := _pair_leaving(rounds_after, ranked, bye, search):
                    return _round(t.stage.number, round, pairs if bye is None else [*pairs, (bye, None)])
    return []


def _ranked(t: Tournament) -> list[StageLine]:
    best_first = keyed.find(t.lines, indexes.LINES_BY_RANK, t.stage.number)
    return [best_first[t.stage.number, p] for p in t.still_in(player for _, player in best_first)]


def _rounds_to_leave(t: Tournament, ranked: Sequence[StageLine]) -> int:
    """How many rounds after the next one its pairing must leave room for."""
    if len(ranked) >= SMALLEST_BLOCK:
        return 0  # a big field can always be paired again
    return min(t.stage.rounds - _rounds_paired(t) - 1, min(map(len, _unmet(ranked)), default=0) - 1)


def _if_as_good(t: Tournament, pairs: Sequence[e.Pair], best: Sequence[e.MatchMade]) -> list[e.MatchMade]:
    """Which of several cheapest pairings the library finds may change with its version."""
    found = [made.players for made in best]
    if Counter(chain(*pairs)) != Counter(chain(*found)):
        return []
    ranked = _ranked(t)
    number = {player: index for index, player in enumerate([*(kept.line.player for kept in ranked), None])}
    theirs, ours = ([(number[a], number[b]) for a, b in pairing] for pairing in (pairs, found))
    bye = [ours.pop()] if len(ranked) % 2 else []
    games = theirs[: len(ours)]
    if theirs != [*sorted((min(pair), max(pair)) for pair in games), *bye]:
        return []
    playing = [ranked[index] for index in sorted(chain(*games))]
    block_of = {kept.line.player: n for n, block in enumerate(_blocks(playing)) for kept in block}
    meetings = [(ranked[i], ranked[j].line.player) for i, j in games]
    if any(other in kept.met or block_of[kept.line.player] != block_of[other] for kept, other in meetings):
        return []
    if _cost(ranked, games) > _cost(ranked, ours):
        return []
    for rounds in range(_rounds_to_leave(t, ranked), 0, -1):
        if _leaves_room(rounds, ranked, ours + bye) and not _leaves_room(rounds, ranked, theirs):
            return []
    return _round(best[0].stage, best[0].round, pairs)


def _cost(ranked: Sequence[StageLine], pairs: Iterable[tuple[int, int]]) -> int:
    return sum((ranked[i].line.halves - ranked[j].line.halves) ** 2 for i, j in pairs)


def _leaves_room(rounds: int, ranked: Sequence[StageLine], pairs: Iterable[tuple[int, int]]) -> bool:
    return lookahead.Lookahead().has_room_for(rounds, lookahead.after(pairs, _unmet(ranked)))


def _bye_candidates(t: Tournament, ranked: Sequence[StageLine]) -> list[Sequence[PlayerId | None]]:
    """From the bottom of the table up. Those who missed the last round are a second list, the last resort."""
    if len(ranked) % 2 == 0:
        return [[None]]
    missed = {p for match in t.matches_in(t.stage.number, "", _rounds_paired(t)) for p in match.no_shows}
    candidates = [kept.line.player for kept in reversed(ranked) if not kept.has_had_bye]
    return [[p for p in candidates if p not in missed], [p for p in candidates if p in missed]]


def _pair_leaving(
    rounds: int, ranked: Sequence[StageLine], bye: PlayerId | None, search: lookahead.Lookahead
) -> list[e.Pair]:
    """The closest pairing after which that many more rounds can be paired."""
    closest = _pair([kept for kept in ranked if kept.line.player != bye])
    if not rounds or not closest:
        return closest
    players: list[PlayerId | None] = [kept.line.player for kept in ranked]
    number = {player: index for index, player in enumerate([*players, None])}
    unmet = _unmet(ranked)
    if bye is not None:
        unmet = lookahead.after([(number[bye], number[None])], unmet)
    if search.has_room_for(rounds, lookahead.after(((number[a], number[b]) for a, b in closest), unmet)):
        return closest
    others = search.pairings(unmet, (number[p] for p in players if p != bye))
    for pairing in sorted(others, key=lambda pairs: _cost(ranked, pairs)):
        if search.has_room_for(rounds, lookahead.after(pairing, unmet)):
            return [(players[i], players[j]) for i, j in sorted(pairing)]
    return []


def _unmet(ranked: Sequence[StageLine]) -> lookahead.Unmet:
    """By place in the table. In an odd field the bye comes last."""
    unmet = [
        frozenset(j for j, other in enumerate(ranked) if j != i and other.line.player not in kept.met)
        for i, kept in enumerate(ranked)
    ]
    if len(ranked) % 2 == 0:
        return unmet
    may_rest = frozenset(i for i, kept in enumerate(ranked) if not kept.has_had_bye)
    return [*(new | {len(ranked)} if i in may_rest else new for i, new in enumerate(unmet)), may_rest]


def _pair(ranked: Sequence[StageLine]) -> list[e.Pair]:
    pairs = [pair for block in _blocks(ranked) for pair in _pair_block(block)]
    return pairs if 2 * len(pairs) == len(ranked) else []


def _blocks(ranked: Sequence[StageLine]) -> Iterator[Sequence[StageLine]]:
    while len(ranked) >= BLOCK + SMALLEST_BLOCK:
        yield ranked[:BLOCK]
        ranked = ranked[BLOCK:]
    yield ranked


def _pair_block(block: Sequence[StageLine]) -> list[e.Pair]:
    """As many pairs as there can be, with the least sum of squared gaps in match points."""
    import rustworkx  # here, because with NumPy it takes memory in every process, and only the worker pairs

    players, halves = [kept.line.player for kept in block], [kept.line.halves for kept in block]
    ceiling = (halves[0] - halves[-1]) ** 2 + 1
    graph: rustworkx.PyGraph[PlayerId, int] = rustworkx.PyGraph()
    graph.add_nodes_from(players)
    for i, kept in enumerate(block):
        known, mine = kept.met, halves[i]
        graph.add_edges_from(
            [(i, j, ceiling - (mine - halves[j]) ** 2) for j in range(i) if players[j] not in known]
        )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[i], players[j]) for i, j in sorted(map(sorted, matching))]


def _with_tiebreaks(t: Tournament, changed: Mapping[PlayerId, StageLine]) -> Iterable[StageLine]:
    """Buchholz sums the opponents' points. Sonneborn-Berger weighs each by the points won from them."""
    if t.stages[next(iter(changed.values())).stage - 1].plan.tiebreaks:
        return _with_chosen_tiebreaks(t, changed)
    found = dict(changed)

    def add(kept: StageLine, buchholz: int, sonneborn_berger: int) -> None:
        line = replace(
            kept.line,
            buchholz_halves=kept.line.buchholz_halves + buchholz,
            sonneborn_berger_quarters=kept.line.sonneborn_berger_quarters + sonneborn_berger,
        )
        found[line.player] = replace(kept, line=line)

    for player, new in changed.items():
        old = t.lines[new.stage, player]
        # First what the match itself has changed, at the opponent's points from before it.
        for opponent, won in new.met.items() - old.met.items():
            halves = t.lines[new.stage, opponent].line.halves
            add(
                found[player], 0 if opponent in old.met else halves, halves * (won - old.met.get(opponent, 0))
            )
        # Then the points that the player has gained, which count for all who have met them.
        if gain := new.line.halves - old.line.halves:
            for opponent, kept in t.lines_of(new.met, new.stage).items():
                kept = found.get(opponent, kept)
                add(kept, gain, gain * kept.met[player])
    return found.values()


def _with_chosen_tiebreaks(t: Tournament, changed: Mapping[PlayerId, StageLine]) -> Iterable[StageLine]:
    """Not all of these are sums, so they are counted afresh for everyone whom new points concern."""
    stage = next(iter(changed.values())).stage
    gainers = [new for p, new in changed.items() if new.line.halves != t.lines[stage, p].line.halves]
    concerned = t.lines_of({opponent for new in gainers for opponent in new.met}, stage) | dict(changed)
    others = t.lines_of({opponent for kept in concerned.values() for opponent in kept.met}, stage) | concerned
    return [tiebreaks.recounted(kept, others) for kept in concerned.values()]


def _explain(plan: StagePlan) -> Iterator[str]:
    yield gettext_noop(
        "In each round you meet a player with about as many points, and never the same one twice."
    )
    yield gettext_noop(
        "With an odd number of players, the lowest in the table who has not had a bye gets one: "
        "a win without playing."
    )
    yield gettext_noop(
        "It goes to the next one up if that player has just missed a match, or if the remaining rounds "
        "could not be paired otherwise."
    )


FORMAT = FormatRules(
    options=("rounds", "round_seconds", "tiebreaks"),
    rounds=rounds,
    lay_out=lay_out,
    wants_pairing=lambda t: has_rounds_left(t) and not t.first_unfinished(),
    pair=next_round,
    if_as_good=_if_as_good,
    is_complete=_is_complete,
    takes_entries=has_rounds_left,
    with_tiebreaks=_with_tiebreaks,
    tiebreaks=("buchholz", "sonneborn_berger"),
    name=gettext_noop("Swiss"),
    explain=_explain,
    tiebreaks_explained=gettext_noop(
        "Players level on points are ranked by Buchholz (the points of all their opponents), then "
        "Sonneborn-Berger (the points of those they beat, and half of those they drew with), then their "
        "average score in a game, then seed."
    ),
    late_entries_explained=gettext_noop("Latecomers can be entered until the last Swiss round is paired."),
)
