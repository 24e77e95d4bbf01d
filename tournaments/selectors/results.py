"""Reading a tournament's entries, matches and standings."""

from collections.abc import Sequence

from duels.players import accounts
from duels.rules.refusals import Invalid, Refusal
from duels.visibility import name_of
from ledger.locks import reading
from tournaments import models, shapes
from tournaments.rules import indexes, keyed
from tournaments.rules import standings as standings_rules
from tournaments.rules.events import Line
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament
from tournaments.selectors.tournaments import EVERYTHING, state, tournament


def full(tournament_id: str) -> shapes.Full:
    with reading():
        shown, t = tournament(tournament_id), state(tournament_id)
    tables = [standings(t, stage.number) for stage in t.stages]
    return shapes.Full(shown, entries(t), matches(t), standings(t), tables)


def entries(t: Tournament, part: slice = EVERYTHING, *, player: int | None = None) -> list[shapes.Entry]:
    """By seed. Before the start, only those who are entered."""
    if player is not None:
        players = [player][part] if (t.line_of(player, 1) if t.stages else t.is_in(player)) else []
    elif t.stages:
        start, stop, _ = part.indices(t.players)
        by_seed = keyed.find(
            t.lines, indexes.LINES_BY_SEED, 1, part=slice(max(0, stop - start)), since=start + 1
        )
        players = [line.line.player for line in by_seed.values()]
    else:
        players = list(keyed.find(t.entries, indexes.ENTRIES_BY_STATUS, "entered", part=part))
    keyed.load(t.entries, players)
    names = accounts.usernames(players)
    return [
        shapes.Entry(
            names[p],
            (t.lines[1, p] if t.stages else t.entries[p]).seed,
            t.entries[p].status,
            t.entries[p].checked_in,
        )
        for p in players
    ]


def left_before_start(t: Tournament, part: slice) -> list[shapes.Entry]:
    """The disqualified, then the withdrawn. Once it has started, `entries` has all who can be put back."""
    if t.status != "open":
        return []
    left = models.Entrant.objects.filter(tournament=t.id, status__in=("disqualified", "withdrawn"))
    rows = left.order_by("status", "listed_at").values_list("player_id", flat=True)
    players = list(rows[part])
    keyed.load(t.entries, players)
    names = accounts.usernames(players)
    return [shapes.Entry(names[player], None, t.entries[player].status, False) for player in players]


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
    if t.stages or not t.is_in(player):
        return line.seed - 1 if (line := t.line_of(player, 1)) else None
    return keyed.count_before(
        t.entries, indexes.ENTRIES_BY_STATUS, "entered", bound=t.entries[player].listed_at
    )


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
    is_cancelled = t.status == "cancelled"
    return [
        shapes.Match(
            id=match_id(t, match),
            stage=match.stage,
            round=match.round,
            group=match.group,
            bracket=match.bracket,
            players=[name_of(player, names) for player in match.players],
            status="cancelled" if is_cancelled and not match.decided_by else match.status,
            opens_at=None if match.duels or is_cancelled else match.opens_at,
            duels=match.duels,
            scores=[result.scores for result in match.results],
            winner=name_of(match.winner, names),
            decided_by=match.decided_by,
        )
        for match in chosen
    ]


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
            tiebreaks=_tiebreaks(its_stage, line),
        )
        for its_stage, line in lines
    ]


def _tiebreaks(stage: Stage, line: Line) -> dict[str, int | float | None]:
    average = None if line.average_score is None else _plain(line.average_score)
    own = {name: _plain(value) for name, value in stage.plan.format_rules.tiebreaks(line).items()}
    return {**own, "average_score": average, "seed": line.seed}


def _plain(number: float) -> int | float:
    return int(number) if number.is_integer() else round(number, 2)
