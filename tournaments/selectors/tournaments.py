"""Finding tournaments."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from django.conf import settings
from django.db.models import QuerySet

from duels import selectors as duel_selectors
from duels import shapes as duel_shapes
from duels.players import mentions
from duels.visibility import show_record
from ledger import store
from ledger.locks import reading
from tournaments import models, shapes
from tournaments.projections import TOURNAMENTS
from tournaments.rules.definition import DEFAULT_PLAYERS, Definition
from tournaments.rules.duration import longest_seconds
from tournaments.rules.keyed import EVERYTHING as EVERYTHING
from tournaments.rules.tournament import UNDER_WAY, UNFINISHED, Tournament
from tournaments.storage import heads


@contextmanager
def opened(tournament_id: str) -> Iterator[Tournament]:
    """The tournament at one moment. Its rows are read as they are asked for, so use it within the block."""
    with reading():
        yield store.read(TOURNAMENTS, tournament_id).state


def state(tournament_id: str) -> Tournament:
    """All of it, which costs as much as its field is large."""
    with opened(tournament_id) as t:
        return heads.in_memory(t)


def search(*, status: str | None = None, unfinished: bool = False) -> QuerySet[models.Tournament]:
    found = models.Tournament.objects.select_related("champion")
    if unfinished:
        found = found.filter(status__in=UNFINISHED)
    return found.filter(status=status) if status else found


def row(tournament_id: str) -> models.Tournament:
    found = search().filter(id=tournament_id).first() if store.is_id(tournament_id) else None
    if not found:
        raise store.NoSuchStream(TOURNAMENTS.name, tournament_id)
    return found


def tournament(tournament_id: str) -> shapes.Tournament:
    return shown(row(tournament_id))


def shown(t: models.Tournament) -> shapes.Tournament:
    definition = msgspec.json.decode(t.definition, type=Definition)
    players = definition.capacity if t.status in ("open", "cancelled") else t.players
    reason = t.cancelled_because
    return shapes.Tournament(
        id=t.id,
        status=t.status,  # type: ignore[arg-type]
        players=t.players,
        champion=t.champion.username if t.champion else None,
        schedule=t.schedule,
        created_at=t.created_at,
        longest_seconds=longest_seconds(definition, settings.RULES, players, t.first_rounds),
        waiting=t.waiting,
        ends_at=t.arena_ends_at,
        waits_for=t.follows,
        cancellation=None if reason is None else shapes.TournamentCancellation(mentions.named(reason)),
        **definition.public_fields() | {"max_players": definition.capacity},
    )


def events(tournament_id: str, part: slice) -> list[duel_shapes.Event]:
    records = store.read_records(row(tournament_id).id, after=part.start, limit=part.stop - part.start)
    return [show_record(record) for record in records]


def names_in(tournament_id: str, shown: Sequence[duel_shapes.Event]) -> dict[str, str]:
    """Of everyone whom these events name and, unless the field is huge, of all who ever entered."""
    players: Iterable[int]
    if row(tournament_id).players > DEFAULT_PLAYERS:
        players = (player for event in shown for player in _players_in(event.data))
    else:
        players = models.Entrant.objects.filter(tournament=tournament_id).values_list("player_id", flat=True)
    return duel_selectors.names_by_id(players, shown)


def _players_in(data: dict[str, Any]) -> Iterator[int]:
    yield from filter(None, (data.get("winner"), data.get("champion"), *data.get("players", ())))
    yield from data.get("ranked_last", ())
    yield from (*data.get("seeds", ()), *(line["player"] for line in data.get("table", ())))


def under_way() -> list[str]:
    return list(models.Tournament.objects.filter(status__in=UNDER_WAY).values_list("id", flat=True))
