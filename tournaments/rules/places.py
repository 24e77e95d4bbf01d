"""Places for the ledger: the table that a stage closes with, and how a tournament ends.

They are decided once and stored as events, so every view reads the same ones, under whichever release.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules import events as e
from tournaments.rules import indexes, keyed, standings
from tournaments.rules.desk import Desk
from tournaments.rules.formats.round_robin import overall_order
from tournaments.rules.tournament import Stage, Tournament, evolve


def next_field(t: Tournament) -> list[PlayerId]:
    """The seeds of the next stage, or none if the tournament ends with this one."""
    seeds = standings.next_seeds(t) if len(t.stages) < len(t.definition.stages) else []
    return seeds if len(seeds) >= 2 else []


def as_played(t: Tournament, stage: int, back_in: Collection[PlayerId] = ()) -> Tournament:
    """A copy in which this stage is the last, and has yet to close. `back_in` have left it only since."""
    played = t.copy()
    if t.stages[stage - 1].is_closed:
        evolve(played, e.StageReopened(stage))
    for player in set(back_in).difference(t.still_in(back_in)):
        evolve(played, e.PlayerReinstated(player))
    return played


def went_on(t: Tournament, stage: int) -> Sequence[PlayerId]:
    return t.stages[stage].seeds if stage < len(t.stages) else ()


def closing_table(t: Tournament, first: Iterable[PlayerId]) -> tuple[e.Line, ...]:
    """In each group `first` go to the top. Last come those who left unplayed, and then the disqualified."""
    table = list(standings.table(t, t.stage))
    unplayed = set() if t.stage.plan.is_knockout else standings.who_never_played(t, t.stage, table)
    gone, disqualified = unplayed.difference(t.still_in(unplayed)), _disqualified(t)
    bands = dict.fromkeys(gone, 1) | dict.fromkeys(first, -1) | dict.fromkeys(disqualified, 2)
    table.sort(key=lambda line: (bands.get(line.player, 0), line.rank))
    sizes, counted = Counter(line.group for line in table), Counter[int | None]()
    ranks: dict[object, int] = {}
    closing = []
    for line in table:
        band = bands.get(line.player, 0)
        counted[line.group] += 1
        rank = ranks.setdefault((line.group, band, line.rank), counted[line.group])
        closing.append(replace(line, rank=sizes[line.group] if line.player in disqualified else rank))
    if t.stage.group_count > 1:
        closing.sort(key=lambda line: (bands.get(line.player, 0), overall_order(t.stage.plan, line)))
    return tuple(closing)


def rank_again(desk: Desk, stage: int) -> None:
    """For a closed stage that others have followed."""
    going_on = went_on(desk.state, stage)
    _close(desk, stage, closing_table(as_played(desk.state, stage, going_on), going_on))


def finish(desk: Desk) -> None:
    """Also for a tournament that is finished, in which it changes only what a decision has made wrong."""
    t, disqualified = desk.state, _disqualified(desk.state)
    out_of = {stage.number: t.lines_of(disqualified, stage.number) for stage in t.stages}
    # The title is won in the last stage that has anyone left to win it.
    deciding = max((s.number for s in t.stages if s.size > len(out_of[s.number])), default=1)
    for number in range(1, deciding):
        if len(out_of[number]) > len(out_of[number + 1]):
            rank_again(desk, number)
    for number in range(deciding + 1, len(t.stages) + 1):
        _close(desk, number, closing_table(as_played(t, number), ()))
    played = as_played(t, deciding)
    champion = _champion(played)
    table = closing_table(played, filter(None, [champion]))
    best_place = 1 if champion else _best_place(played.stage, table, disqualified)
    if played.stage.group_count < 2:  # otherwise these are places in a group
        table = tuple(replace(line, rank=max(line.rank, best_place)) for line in table)
    _close(desk, deciding, table)
    if t.status != "finished":
        desk.emit(e.TournamentFinished(champion))
    decided = e.PlacesDecided(champion, _furthest_first(t, disqualified), best_place)
    if decided != e.PlacesDecided(t.champion, t.ranked_last, t.best_place):
        desk.emit(decided)


def _close(desk: Desk, number: int, table: tuple[e.Line, ...]) -> None:
    stage = desk.state.stages[number - 1]
    if not stage.is_closed:
        desk.emit(e.StageClosed(number, table))
    elif table != tuple(standings.table(desk.state, stage)):
        desk.emit(e.StageReranked(number, table))


def _disqualified(t: Tournament) -> set[PlayerId]:
    return set(keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "disqualified"))


def _furthest_first(t: Tournament, players: Collection[PlayerId]) -> tuple[PlayerId, ...]:
    tables = (t.lines_of(players, stage.number).values() for stage in reversed(t.stages))
    lines = (kept for table in tables for kept in sorted(table, key=lambda kept: kept.order))
    return tuple(dict.fromkeys(kept.line.player for kept in lines))


def _champion(t: Tournament) -> PlayerId | None:
    if len(t.stages) < len(t.definition.stages):
        return next(iter(standings.next_seeds(t)), None)
    champion = standings.champion(t)
    if champion or not t.stage.plan.is_knockout or not standings.final(t).winner:
        return champion
    # The final's winner is disqualified. The title passes down, but not to one of several who are level.
    still_in = set(t.still_in(t.stage.seeds))
    heirs = (line for line in standings.table(t, t.stage) if line.player in still_in)
    best = next((list(level) for _, level in groupby(heirs, lambda line: line.rank)), [])
    return best[0].player if len(best) == 1 else None


def _best_place(stage: Stage, table: Sequence[e.Line], disqualified: Collection[PlayerId]) -> int:
    """Without a champion, those who are level at the top share the lowest of the places that they cover."""
    levels = [x.rank if stage.plan.is_knockout else x.halves for x in table if x.player not in disqualified]
    return max(2, levels.count(levels[0])) if levels else 2
