"""Reading a tournament's entries, matches and standings."""

from collections.abc import Sequence
from datetime import datetime

from duels.players import accounts
from duels.projections import DUELS
from duels.rules.refusals import Invalid, Refusal
from duels.visibility import name_of
from ledger import clock, store
from ledger.locks import reading
from tournaments import models, shapes
from tournaments.rules import calendar, indexes, keyed, ladder, tiebreaks, waiting_list
from tournaments.rules import standings as standings_rules
from tournaments.rules.events import Line
from tournaments.rules.match import Match
from tournaments.rules.state import StageLine
from tournaments.rules.tournament import Stage, Tournament
from tournaments.selectors.tournaments import EVERYTHING, state, tournament


def full(tournament_id: str) -> shapes.Full:
    with reading():
        shown, t = tournament(tournament_id), state(tournament_id)
    tables = [standings(t, stage.number) for stage in t.stages]
    return shapes.Full(shown, entries(t), matches(t), standings(t), tables)


def entries(t: Tournament, part: slice = EVERYTHING, *, player: int | None = None) -> list[shapes.Entry]:
    """By seed. Before the start, only those who are entered, and then the waiting list."""
    if player is not None:
        players = [player][part] if (t.line_of(player, 1) if t.stages else _is_listed(t, player)) else []
    elif t.stages:
        start, stop, _ = part.indices(t.players)
        by_seed = keyed.find(
            t.lines, indexes.LINES_BY_SEED, 1, part=slice(max(0, stop - start)), since=start + 1
        )
        players = [line.line.player for line in by_seed.values()]
    else:
        players = list(keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "entered", part=part))
        start, stop, _ = part.indices(t.entered + t.waiting)
        if stop > max(start, t.entered):
            queue = slice(max(0, start - t.entered), stop - t.entered)
            players += keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "waiting", part=queue)
    keyed.load(t.entries, players)
    names = accounts.usernames(players)
    return [
        shapes.Entry(
            names[p],
            (t.lines[1, p] if t.stages else t.entries[p]).seed,
            t.entries[p].status,
            t.entries[p].checked_in,
            (t.lines[1, p] if t.stages else t.entries[p]).group,
            names.is_any_bot(p),
        )
        for p in players
    ]


def _is_listed(t: Tournament, player: int) -> bool:
    return t.is_in(player) or waiting_list.is_on_it(t, player)


def left_before_start(t: Tournament, part: slice) -> list[shapes.Entry]:
    """The disqualified, then the withdrawn. Once it has started, `entries` has all who can be put back."""
    if t.status != "open":
        return []
    left = models.Entrant.objects.filter(tournament=t.id, status__in=("disqualified", "withdrawn"))
    rows = left.order_by("status", "listed_at").values_list("player_id", flat=True)
    players = list(rows[part])
    keyed.load(t.entries, players)
    names = accounts.usernames(players)
    return [
        shapes.Entry(names[p], None, t.entries[p].status, False, bot=names.is_any_bot(p)) for p in players
    ]


def disqualified_among(t: Tournament, players: Sequence[int]) -> set[str]:
    keyed.load(t.entries, players)
    return set(accounts.usernames(p for p in players if t.entries[p].status == "disqualified").values())


def disqualified_winner(t: Tournament) -> str | None:
    """Whoever won a finished tournament's final, if they are disqualified."""
    if t.status != "finished" or len(t.stages) < len(t.definition.stages) or not t.stage.plan.is_knockout:
        return None
    winner = standings_rules.final(t).winner
    return next(iter(disqualified_among(t, [winner] if winner else [])), None)


def position_in_entries(t: Tournament, player: int) -> int | None:
    if t.stages or not _is_listed(t, player):
        return line.seed - 1 if (line := t.line_of(player, 1)) else None
    entry = t.entries[player]
    ahead = keyed.count_before(t.entries, indexes.ENTRIES_BY_STATUS, entry.status, bound=entry.listed_at)
    return ahead + (t.entered if entry.status == "waiting" else 0)


def match_id(t: Tournament, match: Match) -> str:
    return f"{t.id}-{match.key}"


def split_match_id(match_id: str) -> tuple[str, str]:
    """Its tournament's id, and its key there."""
    tournament_id, _, key = match_id.partition("-")
    if not key:
        raise Refusal("not_found", f"There is no match {match_id!r}. `tournament show` lists their ids.")
    return tournament_id, key


def find_matches(
    t: Tournament, part: slice = EVERYTHING, *, player: int | None = None, round: int | None = None
) -> list[Match]:
    if player:
        return [match for match in t.matches_played_by(player) if round in (None, match.round)][part]
    if round:
        round = min(round, t.match_count + 1)  # or the database might refuse the number
        return list(keyed.find(t.matches, indexes.MATCHES_BY_ROUND, round, part=part).values())
    start, stop, _ = part.indices(t.match_count)
    return list(
        keyed.find(t.matches, indexes.MATCHES, part=slice(max(0, stop - start)), since=start).values()
    )


def matches(t: Tournament, chosen: Sequence[Match] | None = None) -> list[shapes.Match]:
    chosen = find_matches(t) if chosen is None else chosen
    names = accounts.usernames(player for match in chosen for player in match.players)
    is_cancelled, closings = t.status == "cancelled", _closings(t, chosen)
    return [
        shapes.Match(
            id=match_id(t, match),
            stage=match.stage,
            round=match.round,
            group=match.group,
            bracket=match.bracket,
            players=[name_of(player, names) for player in match.players],
            status="cancelled" if is_cancelled and not match.decided_by else match.status,
            opens_at=None if is_cancelled else _opening(t, match),
            duels=match.duels,
            scores=[result.scores for result in match.results],
            winner=name_of(match.winner, names),
            decided_by=match.decided_by,
            closes_at=closings.get(match.key),
            planned_duels=t.stages[match.stage - 1].plan_of(match).duels,
            missed_score=match.missed_score,
            bots=names.bots_among(match.players),
        )
        for match in chosen
    ]


def _opening(t: Tournament, match: Match) -> datetime | None:
    """Until it has opened."""
    if match.duels or match.decided_by:
        return None
    dates = calendar.dates_of(t, match)
    return match.opens_at or (dates.since if dates else None)


def _closings(t: Tournament, chosen: Sequence[Match]) -> dict[str, datetime]:
    """If one has passed with duels still open, a gap or an operator may have moved theirs."""
    found = {match.key: dates.until for match in chosen if (dates := calendar.dates_of(t, match))}
    now = clock.now()
    late = {duel: m.key for m in chosen if m.closes_at and m.closes_at <= now for duel in m.open_duels}
    for duel in store.read_states(DUELS, late).values():
        if duel.closing:
            found[late[duel.id]] = max(found[late[duel.id]], duel.closing.until)
    return found


def position_in_standings(t: Tournament, player: int, stage: int | None = None) -> int | None:
    return (
        standings_rules.position(t, player, stage) if stage else standings_rules.overall_position(t, player)
    )


def _lines(
    t: Tournament, stage: int | None, part: slice, player: int | None, group: int | None
) -> list[tuple[Stage, Line]]:
    if player is not None:
        at = position_in_standings(t, player, stage)
        return [] if at is None else _lines(t, stage, slice(at, at + 1), None, None)[part]
    if stage is None:
        return standings_rules.overall(t, part)
    return [
        (its_stage, line)
        for its_stage in t.stages[stage - 1 : stage]
        for line in (
            standings_rules.group_table(t, its_stage, group)[part]
            if group
            else standings_rules.table(t, its_stage, part)
        )
    ]


def standings(
    t: Tournament,
    stage: int | None = None,
    part: slice = EVERYTHING,
    *,
    player: int | None = None,
    group: int | None = None,
) -> list[shapes.Standing]:
    """Overall, or of one stage, or of one of its groups. A stage that has not opened has none."""
    if stage is not None and not 1 <= stage <= len(t.definition.stages):
        raise Invalid({"stage": f"Must be from 1 to {len(t.definition.stages)}."})
    lines = _lines(t, stage, part, player, group)
    keyed.load(t.entries, (line.player for _, line in lines))
    names = accounts.usernames(line.player for _, line in lines)
    moves = _moves(t, [line.player for _, line in lines if t.is_in(line.player)])
    return [
        shapes.Standing(
            rank=line.rank,
            player=names[line.player],
            status=t.entries[line.player].status,
            stage=its_stage.number,
            group=line.group,
            wins=line.wins,
            draws=line.draws,
            losses=line.losses,
            match_points=_plain(line.halves / 2),
            tiebreaks=_tiebreaks(its_stage, t.lines[its_stage.number, line.player]),
            moves=moves.get(line.player),
            bot=names.is_any_bot(line.player),
        )
        for its_stage, line in lines
    ]


def _moves(t: Tournament, players: Sequence[int]) -> dict[int, ladder.Move | None]:
    lines = [kept.official for kept in t.lines_of(players, stage=1).values()] if t.promote else []
    marked = {group: ladder.moves(t, group) for group in {line.group for line in lines} if group}
    return {line.player: marked[line.group].get(line.rank) for line in lines if line.group}


def _tiebreaks(stage: Stage, kept: StageLine) -> dict[str, int | float | None]:
    values = tiebreaks.values(stage.plan, kept).items()
    return {name: None if value is None else _plain(float(value)) for name, value in values}


def _plain(number: float) -> int | float:
    return int(number) if number.is_integer() else round(number, 2)
