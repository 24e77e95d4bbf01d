"""Who stands where: in a stage, going into the next, and overall."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import indexes, keyed, lines
from tournaments.rules.events import Line
from tournaments.rules.formats.round_robin import overall_order
from tournaments.rules.group_mates import kept_apart
from tournaments.rules.keyed import EVERYTHING
from tournaments.rules.lines import numbered
from tournaments.rules.match import Match
from tournaments.rules.state import Order, Stage, StageLine, Tournament


def table(t: Tournament, stage: Stage, part: slice = EVERYTHING) -> Sequence[Line]:
    """Best first. Where there are groups, a rank is the place within the group."""
    return lines.table(t, stage, part)


def group_table(t: Tournament, stage: Stage, group: int) -> list[Line]:
    members = keyed.find(t.lines, indexes.LINES_BY_GROUP, stage.number, group).values()
    return [kept.official for kept in sorted(members, key=lambda kept: kept.order)]


def position(t: Tournament, player: PlayerId, stage: int) -> int | None:
    """Their index in the stage's table."""
    kept = t.line_of(player, stage)
    return keyed.count_before(t.lines, indexes.LINES_BY_RANK, stage, bound=kept.order) if kept else None


def next_seeds(t: Tournament) -> list[PlayerId]:
    """Who goes on from the stage that has just closed, best first."""
    stage = t.stage
    knockout = t.matches_of(stage) if stage.plan.is_knockout else []
    out = {player for match in knockout if not match.winner for player in match.no_shows}
    going_on = set(t.still_in(stage.seeds)) - out
    best_first = [line for line in table(t, stage) if line.player in going_on]
    idle = who_never_played(t, stage, best_first)
    best_first.sort(key=lambda line: line.player in idle)
    if stage.group_count < 2:
        return [line.player for line in best_first[: stage.plan.advance]]
    groups: dict[int | None, list[Line]] = defaultdict(list)
    for line in best_first:
        groups[line.group].append(line)
    qualified = [numbered(group[: stage.plan.advance]) for group in groups.values()]
    everyone = (line for group in qualified for line in group)
    seeds = [line.player for line in sorted(everyone, key=lambda line: overall_order(stage.plan, line))]
    if not seeds or not t.definition.stages[stage.number].is_knockout:
        return seeds
    return kept_apart(seeds, [[line.player for line in group] for group in qualified])


def who_never_played(t: Tournament, stage: Stage, found: Iterable[Line]) -> set[PlayerId]:
    """Points from a ruling count as play. So does a bye through a knockout, which is its seeding's due."""
    idle = {x.player for x in found if not x.scores and (x.losses or not stage.plan.is_knockout)}
    theirs = t.matches_named(key for kept in t.lines_of(idle, stage.number).values() for key in kept.matches)
    ruled = (match for match in theirs if match.decided_by == "ruling")
    return idle - {player for match in ruled for player in match.seated if lines.halves_won(match, player)}


def final(t: Tournament) -> Match:
    """Of a knockout that is the last stage."""
    return [match for match in t.last_matches(2) if match.bracket != "third_place"][-1]


def may_win(t: Tournament, player: PlayerId, stage: int | None = None) -> bool:
    """To leave an arena is only to stop playing, so it costs nothing that was won."""
    if t.stages[(stage or len(t.stages)) - 1].plan.is_arena:
        return t.entries[player].status != "disqualified"
    return t.is_in(player)


def champion(t: Tournament) -> PlayerId | None:
    """Of a last stage that is played out. Being seeded above other no-shows wins no table."""
    if not t.stage.plan.is_knockout:
        contenders = (line.player for line in table(t, t.stage) if line.scores or line.halves)
        return next((player for player in contenders if may_win(t, player)), None)
    winner = final(t).winner
    return None if winner is None or t.entries[winner].status == "disqualified" else winner


def overall(t: Tournament, part: slice = EVERYTHING) -> list[tuple[Stage, Line]]:
    """Every player, by the last stage reached, with that stage's tie-breaks and the results of all stages."""
    start, stop, _ = part.indices(t.stages[0].size if t.stages else 0)
    ranked = [
        each for stage in reversed(t.stages) for each in _LastStageReached(t, stage).ranked(start, stop)
    ]
    for position, player in enumerate(t.ranked_last, start=t.players - len(t.ranked_last)):
        if start <= position < stop and (kept := t.last_line_of(player)):
            ranked.append((t.players, kept))
    found = [
        (t.stages[kept.stage - 1], replace(kept.official, rank=max(rank, t.best_place)))
        for rank, kept in ranked
    ]
    for earlier in t.stages[:-1]:
        results = t.lines_of(
            (line.player for stage, line in found if stage.number > earlier.number), earlier.number
        )
        found = [(stage, _adding(line, results.get(line.player))) for stage, line in found]
    return found


def overall_position(t: Tournament, player: PlayerId) -> int | None:
    """Their index in `overall`."""
    if player in t.ranked_last:
        return t.players - len(t.ranked_last) + t.ranked_last.index(player)
    if not (kept := t.last_line_of(player)):
        return None
    run = _LastStageReached(t, t.stages[kept.stage - 1])
    return 0 if player == t.champion else run.count_ahead_of(kept.order)


def _adding(line: Line, kept: StageLine | None) -> Line:
    if not kept:
        return line
    more = kept.official
    return replace(
        line, wins=line.wins + more.wins, draws=line.draws + more.draws, losses=line.losses + more.losses
    )


def _count_reaching(t: Tournament, stage: Stage) -> int:
    """Without those who are ranked last, whom the table of their last stage also has at its end."""
    return stage.size - len(t.lines_of(t.ranked_last, stage.number))


class _LastStageReached:
    """The run of the overall standings whose players got as far as one stage, and no further."""

    def __init__(self, t: Tournament, stage: Stage) -> None:
        is_last = stage.number == len(t.stages)
        self.t, self.stage = t, stage
        self.start = 0 if is_last else _count_reaching(t, t.stages[stage.number])
        self.index = indexes.LINES_BY_RANK if is_last else indexes.LINES_LEFT_BEHIND
        self.values = (stage.number,) if is_last else (stage.number, False)
        # The champion comes first, even if release 0.1.0 closed the table with someone who had left above.
        self.champion = t.line_of(t.champion, stage.number) if is_last and t.champion else None

    def count_ahead_of(self, order: Order) -> int:
        ahead = keyed.count_before(self.t.lines, self.index, *self.values, bound=order)
        return self.start + ahead + bool(self.champion and self.champion.order >= order)

    def ranked(self, start: int, stop: int) -> Iterator[tuple[int, StageLine]]:
        start, stop = max(start, self.start), min(stop, _count_reaching(self.t, self.stage))
        if self.champion and start == 0 < stop:
            yield 1, self.champion
            start = 1
        ranks: dict[Order, int] = {}
        for rank, kept in enumerate(self._others(start, stop) if start < stop else (), start=start + 1):
            if kept.level and not ranks and start:  # its level may have begun on an earlier page
                ranks[kept.level] = 1 + self.count_ahead_of(kept.level)
            yield ranks.setdefault(kept.level, rank) if kept.level else rank, kept

    def _others(self, start: int, stop: int) -> list[StageLine]:
        part = slice(start - self.start - bool(self.champion), stop - self.start)
        found = list(keyed.find(self.t.lines, self.index, *self.values, part=part).values())
        if self.champion and found and self.champion.order < found[0].order:
            return found[1:]  # nobody here was moved down for the champion
        return [kept for kept in found if kept != self.champion][: stop - start]
