"""The tournament as a kind of stream, and the rows that follow from its state."""

from collections.abc import Iterator
from itertools import chain

from duels.projections import player_topic
from ledger.chain import canonical
from ledger.codec import Codec
from ledger.kinds import Kind, Split, Totals
from ledger.projections import Change, Projection, Row, Rows, changes_between
from tournaments import models, news
from tournaments.rules import events, progress, season, standings
from tournaments.rules.audit import unchecked
from tournaments.rules.match import Match
from tournaments.rules.tournament import Entry, Tournament, evolve
from tournaments.storage import answered, ended, heads
from tournaments.storage.audit import audit, readers_of
from tournaments.storage.tables import TABLES, changed


def listing_topic(tournament: str) -> str:
    """Announced when its row in the list of tournaments changes, as with its status but not each result."""
    return f"listing:{tournament}"


def _tournament_rows(t: Tournament) -> Iterator[Row]:
    yield {
        "id": t.id,
        "name": t.definition.name,
        "status": t.status,
        "created_at": t.created_at,
        "starts_at": t.started_at or t.definition.starts_at,
        "check_in_opens_at": t.definition.check_in_opens_at,
        "schedule": t.schedule,
        "players": t.players,
        "champion_id": t.champion,
        "due_at": progress.due_at(t),
        "definition": canonical(t.definition),
        "cancelled_because": t.cancellation.reason if t.cancellation else None,
        "waiting": t.waiting if t.status == "open" else 0,
        "first_rounds": t.stages[0].rounds if t.stages else None,
        "arena_ends_at": t.stages[0].ends_at if t.stages else None,
        "follows": t.follows if t.awaits_roster and t.status == "open" else None,
    }


def _entry_row(t: Tournament, player: int, entry: Entry | None) -> Row | None:
    if not entry or entry.status not in ("entered", "absent", "waiting"):
        return None
    return {
        "tournament_id": t.id,
        "player_id": player,
        "absent": entry.status != "entered",
        "checked_in": entry.checked_in,
    }


def _entry_rows(t: Tournament) -> Iterator[Row]:
    return filter(None, (_entry_row(t, player, entry) for player, entry in t.entries.items()))


def _entry_changes(t: Tournament) -> Iterator[Change]:
    return (
        (_entry_row(t, player, old), _entry_row(t, player, new)) for player, old, new in changed(t.entries)
    )


def _place_rows(t: Tournament) -> list[Row]:
    if t.status != "finished":
        return []
    points = {line.player: line.points for line in season.table([t])}
    return [
        {
            "tournament_id": t.id,
            "player_id": line.player,
            "started_at": t.started_at,
            "rank": line.rank,
            "season_points": points.get(line.player, 0),
        }
        for _, line in standings.overall(t)
    ]


def _place_changes(t: Tournament) -> list[Change]:
    """Until it finishes there are no places to compare."""
    return changes_between(_PLACES.stored([t.id])[t.id], _PLACES.rows(t))


def _open_duels_of(t: Tournament, match: Match | None) -> Rows:
    return {duel: {"duel_id": duel, "tournament_id": t.id} for duel in (match.open_duels if match else ())}


def _open_duel_rows(t: Tournament) -> Iterator[Row]:
    return (row for match in t.matches.values() for row in _open_duels_of(t, match).values())


def _open_duel_changes(t: Tournament) -> Iterator[Change]:
    for _, old, new in changed(t.matches):
        yield from changes_between(_open_duels_of(t, old), _open_duels_of(t, new))


# A finished tournament that reopens takes its places away, which tells its players.
_PLACES = Projection(
    models.Place, "tournament_id", _place_rows, changes=_place_changes, announces=("player_id", player_topic)
)

TOURNAMENTS = Kind(
    name="tournament",
    state_type=Tournament,
    codec=Codec(events),
    evolve=evolve,
    projections=[
        Projection(models.Tournament, "id", _tournament_rows, announces=("id", listing_topic)),
        *(table.projection for table in TABLES),
        Projection(
            models.Entry,
            "tournament_id",
            _entry_rows,
            changes=_entry_changes,
            announces=("player_id", player_topic),
        ),
        Projection(
            models.OpenDuel,
            "tournament_id",
            _open_duel_rows,
            changes=_open_duel_changes,
            other_columns=("is_over",),
            announces=("duel_id", str),  # a duel's topic is its id
        ),
        _PLACES,
    ],
    split=Split(heads.head_of, heads.with_rows),
    audit=audit,
    readers_of=readers_of,
    totals=Totals(
        lambda: chain(ended.check(), answered.check()), lambda: ended.rebuild() + answered.rebuild()
    ),
    version=6,
    unchecked=unchecked,
    news_of=news.news_of,
)
