"""A player's fixtures: what is to come for them in every tournament, with its dates. All of it is public."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct

from duels import selectors as duel_selectors
from duels.players.models import Player
from tournaments.rules import calendar
from tournaments.rules.match import Match
from tournaments.rules.tournament import Tournament
from tournaments.selectors import results
from tournaments.selectors.players import unfinished_of
from tournaments.selectors.tournaments import opened


class Fixture(Struct):
    """`id` stays the same when its dates or its opponent change. `duels` are those still theirs to play."""

    id: str
    kind: Literal["start", "arena", "match"]
    tournament: str
    name: str
    opens_at: datetime
    closes_at: datetime | None = None
    round: int | None = None
    opponent: str | None = None
    is_open: bool = False
    duels: list[str] = []


def fixtures(player: Player) -> list[Fixture]:
    """The nearest deadline first."""
    found: list[Fixture] = []
    for tournament_id in unfinished_of(player.pk):
        with opened(tournament_id) as t:
            found += _in(t, player) if t.is_in(player.pk) else ()
    return sorted(found, key=lambda fixture: (fixture.closes_at or fixture.opens_at, fixture.id))


def _in(t: Tournament, player: Player) -> Iterator[Fixture]:
    about = (t.id, t.definition.name)
    if not t.stages:
        yield from [Fixture(t.id, "start", *about, t.definition.starts_at)] if t.definition.starts_at else []
    elif t.stage.starts_at and t.stage.arena:
        yield Fixture(t.id, "arena", *about, t.stage.starts_at, t.stage.ends_at, is_open=True)
    elif t.line_of(player.pk, t.stage.number):
        yield from _matches(
            t, player, [m for m in t.matches_played_by(player.pk, t.stage.number) if not m.decided_by]
        )
        yield from _rounds_to_be_paired(t)


def _matches(t: Tournament, player: Player, matches: list[Match]) -> Iterator[Fixture]:
    """Outside a league a match has dates only once it is called, and its deadline is its duel's."""
    duels = {duel.id: duel for duel in duel_selectors.duels([id for m in matches for id in m.open_duels])}
    for match, shown in zip(matches, results.matches(t, matches), strict=True):
        dates = calendar.dates_of(t, match)
        if not (opens_at := dates.since if dates else match.opens_at):
            continue
        active = [duels[id] for id in match.open_duels if id in duels and duels[id].status == "active"]
        mine = [duel for duel in active if duel.games[player.username] in ("waiting", "playing")]
        to_start = (duel.start_by for duel in mine if duel.games[player.username] == "waiting")
        yield Fixture(
            _round_id(t, match.round) if dates and not match.bracket else shown.id,
            "match",
            t.id,
            t.definition.name,
            opens_at,
            min(filter(None, to_start), default=shown.closes_at),
            round=t.stage.plan.format_rules.place_in_calendar(match) if dates else match.round,
            opponent=next((name for name in shown.players if name != player.username), None),
            is_open=bool(match.duels),
            duels=[duel.id for duel in mine],
        )


def _rounds_to_be_paired(t: Tournament) -> Iterator[Fixture]:
    stage = t.stage
    if stage.plan.round_seconds and not stage.plan.is_knockout:
        for number in range(len(stage.widths.get("", ())) + 1, stage.rounds + 1):
            dates = calendar.dates_of_round(t, stage, number)
            yield Fixture(
                _round_id(t, number), "match", t.id, t.definition.name, dates.since, dates.until, number
            )


def _round_id(t: Tournament, round: int) -> str:
    return f"{t.id}-s{t.stage.number}r{round}"
