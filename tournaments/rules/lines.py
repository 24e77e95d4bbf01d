"""Each player's line in a stage, kept up to date match by match."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import indexes, keyed
from tournaments.rules.events import Line
from tournaments.rules.keyed import EVERYTHING
from tournaments.rules.match import Match
from tournaments.rules.state import Stage, StageLine, Tournament

# Counting


def halves_won(match: Match, player: PlayerId) -> int:
    """Match points, in halves: a win is 1 and a draw is a half."""
    return 2 if match.winner == player else int(match.is_draw)


def count(stage: Stage, matches: Iterable[Match]) -> dict[PlayerId, Line]:
    """In order of seed, with no ranks or tie-breaks."""
    group_of = {player: number for number, group in enumerate(stage.groups, start=1) for player in group}
    counted = {player: Line(player, seed, group_of.get(player)) for seed, player in enumerate(stage.seeds, 1)}
    for match in matches:
        for player in match.seated:
            counted[player] = _counting(counted[player], stage, match, 1)
    return counted


def _counting(line: Line, stage: Stage, match: Match, sign: int) -> Line:
    """With the match added, or taken away. A Swiss bye is a win; a knockout's is nothing."""
    counts = match.decided_by not in (None, "void", "bye" if stage.plan.is_knockout else None)
    if not counts and not match.results:
        return line
    halves = halves_won(match, line.player) if counts else None
    scores = match.scores_at(match.players.index(line.player))
    return replace(
        line,
        wins=line.wins + sign * (halves == 2),
        draws=line.draws + sign * (halves == 1),
        losses=line.losses + sign * (halves == 0),
        score_sum=line.score_sum + sign * sum(scores),
        scores=line.scores + sign * len(scores),
    )


def recount(t: Tournament, old: Match | None, new: Match | None) -> None:
    """After a match was made, changed or removed."""
    if _what_counts(old) == _what_counts(new):
        return
    versions = [(match, sign) for match, sign in ((old, -1), (new, 1)) if match]
    stage = t.stages[versions[0][0].stage - 1]
    changed: dict[PlayerId, StageLine] = {}
    for match, sign in versions:
        for player in match.seated:
            kept = changed.get(player) or t.lines[stage.number, player]
            if match.key not in kept.matches:
                kept = replace(kept, matches=(*kept.matches, match.key))
            elif not new or player not in new.players:
                kept = replace(kept, matches=tuple(key for key in kept.matches if key != match.key))
            changed[player] = _with_match(kept, stage, match, sign)
    for kept in stage.plan.format_rules.with_tiebreaks(t, changed) if changed else ():
        _put(t, stage, kept)


def _what_counts(match: Match | None) -> object:
    return match and (match.players, match.results, match.winner, match.decided_by, match.missed_score)


def _with_match(kept: StageLine, stage: Stage, match: Match, sign: int) -> StageLine:
    player, opponent = kept.line.player, match.opponent_of(kept.line.player)
    kept = replace(kept, line=_counting(kept.line, stage, match, sign))
    if stage.plan.is_knockout or stage.plan.is_arena:
        return kept
    if opponent is None:
        return replace(kept, has_had_bye=True)
    return replace(
        kept, met=kept.met | {opponent: kept.met.get(opponent, 0) + sign * halves_won(match, player)}
    )


# Ordering


def add(t: Tournament, line: Line) -> None:
    _put(t, t.stage, StageLine(t.stage.number, line))


def rank_again(t: Tournament, player: PlayerId) -> None:
    """After they left the tournament, or came back."""
    if t.stages and (kept := t.line_of(player, t.stage.number)):
        _put(t, t.stage, kept)


def _put(t: Tournament, stage: Stage, kept: StageLine) -> None:
    key, format = (stage.number, kept.line.player), stage.plan.format_rules
    if stage.is_closed:  # its table stands, but the count goes on in case it is opened again
        t.lines[key] = replace(kept, at_close=kept.at_close or t.lines[key].line)
    else:
        level = format.level(t, kept)
        t.lines[key] = replace(kept, level=level, order=(*level, *format.order(stage.plan, kept)))


def open_table(t: Tournament) -> None:
    places = {player: place for group in t.stage.groups for place, player in enumerate(group, start=1)}
    for player, line in count(t.stage, ()).items():
        add(t, replace(line, rank=places.get(player, 0)))
    for player, earlier in t.lines_of(t.stage.seeds, t.stage.number - 1).items() if t.stages[1:] else ():
        t.lines[earlier.stage, player] = replace(earlier, went_on=True)


def reseed_table(t: Tournament) -> None:
    """Those who lose their place have been taken out of every match."""
    number, seeds = t.stage.number, t.stage.seeds
    old = {player: kept for (_, player), kept in keyed.find(t.lines, indexes.LINES_BY_SEED, number).items()}
    for player, earlier in t.lines_of(old.keys() ^ set(seeds), number - 1).items():
        t.lines[earlier.stage, player] = replace(earlier, went_on=player not in old)
    for player in old.keys() - set(seeds):
        del t.lines[number, player]
    for seed, player in enumerate(seeds, start=1):
        kept = old.get(player) or StageLine(number, Line(player, seed))
        _put(t, t.stage, replace(kept, line=replace(kept.line, seed=seed)))


def close_table(t: Tournament, stage: Stage, closed: Sequence[Line]) -> None:
    """The table in the ledger stands, even if it was ranked by other rules than today's."""
    if list(closed) != table(t, stage):
        for position, line in enumerate(closed):
            key, level = (stage.number, line.player), (line.rank,) if stage.plan.is_knockout else ()
            t.lines[key] = replace(t.lines[key], at_close=line, level=level, order=(*level, position))


def reopen_table(t: Tournament) -> None:
    for kept in keyed.find(t.lines, indexes.LINES_BY_SEED, t.stage.number).values():
        _put(t, t.stage, replace(kept, went_on=False, at_close=None))


# Reading


def table(t: Tournament, stage: Stage, part: slice = EVERYTHING) -> list[Line]:
    """Best first. Where there are groups, a rank is the place within the group."""
    found = list(keyed.find(t.lines, indexes.LINES_BY_RANK, stage.number, part=part).values())
    start = part.start or 0
    ranks = {}
    if start and found and (level := found[0].level):  # which may have begun on an earlier page
        ranks[level] = 1 + keyed.count_before(t.lines, indexes.LINES_BY_RANK, stage.number, bound=level)
    return [
        ranked(kept, ranks.setdefault(kept.level, position) if kept.level else position)
        for position, kept in enumerate(found, start=start + 1)
    ]


def ranked(kept: StageLine, rank: int) -> Line:
    """With this rank, unless it has one of its own."""
    line = kept.official
    return line if line.rank else replace(line, rank=rank)


def numbered(lines: Sequence[Line]) -> list[Line]:
    return [replace(line, rank=rank) for rank, line in enumerate(lines, start=1)]
