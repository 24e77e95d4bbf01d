"""Reading a tournament's entries, matches and standings."""

from collections.abc import Sequence

from duels.players import accounts
from duels.rules.refusals import Invalid, Refusal
from duels.visibility import name_of
from ledger.locks import reading
from tournaments import shapes
from tournaments.rules import standings as standings_rules
from tournaments.rules.events import Line
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament
from tournaments.selectors.tournaments import EVERYTHING, state, tournament


def full(tournament_id: str) -> shapes.Full:
    with reading():
        shown, t = tournament(tournament_id), state(tournament_id)
    return full_of(shown, t)


def full_of(shown: shapes.Tournament, t: Tournament) -> shapes.Full:
    tables = [standings(t, stage.number) for stage in t.stages]
    return shapes.Full(shown, entries(t), matches(t), standings(t), tables)


def entries(t: Tournament, part: slice = EVERYTHING, *, player: int | None = None) -> list[shapes.Entry]:
    if t.stages:
        seeded: list[tuple[int, int | None]] = [
            (player, seed) for seed, player in enumerate(t.field, start=1)
        ]
    else:
        seeded = sorted(
            ((p, t.entries[p].seed) for p in t.field), key=lambda pair: (not pair[1], pair[1] or 0)
        )
    seeded = [pair for pair in seeded if player in (None, pair[0])][part]
    names = accounts.usernames(p for p, _ in seeded)
    return [shapes.Entry(names[p], seed, t.entries[p].status, t.entries[p].checked_in) for p, seed in seeded]


def match_id(t: Tournament, match: Match) -> str:
    return f"{t.id}-{match.key}"


def split_match_id(match_id: str) -> tuple[str, str]:
    """Its tournament's id, and its key there."""
    tournament_id, _, key = match_id.partition("-")
    if not key:
        raise Refusal("not_found", f"There is no match {match_id!r}. `tournament show` lists their ids.")
    return tournament_id, key


def find_matches(t: Tournament, *, player: int | None = None, round: int | None = None) -> list[Match]:
    return [m for m in t.matches.values() if (not player or player in m.players) and round in (None, m.round)]


def matches(t: Tournament, chosen: Sequence[Match] | None = None) -> list[shapes.Match]:
    chosen = list(t.matches.values()) if chosen is None else chosen
    names = accounts.usernames(player for match in chosen for player in match.players)
    return [
        shapes.Match(
            id=match_id(t, match),
            stage=match.stage,
            round=match.round,
            group=match.group,
            bracket=match.bracket,
            players=[name_of(player, names) for player in match.players],
            status=match.status,
            opens_at=None if match.duels else match.opens_at,
            duels=match.duels,
            scores=[result.scores for result in match.results],
            winner=name_of(match.winner, names),
            decided_by=match.decided_by,
        )
        for match in chosen
    ]


def standings(
    t: Tournament, stage: int | None = None, part: slice = EVERYTHING, *, player: int | None = None
) -> list[shapes.Standing]:
    """Overall, or of one stage. A stage that has not opened has none."""
    if stage is None:
        lines = standings_rules.overall(t)
    elif not 1 <= stage <= len(t.definition.stages):
        raise Invalid({"stage": f"Must be from 1 to {len(t.definition.stages)}."})
    else:
        lines = [(s, line) for s in t.stages[stage - 1 : stage] for line in standings_rules.table(t, s)]
    lines = [pair for pair in lines if player in (None, pair[1].player)][part]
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
