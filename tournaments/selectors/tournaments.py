"""Finding tournaments."""

import msgspec
from django.conf import settings
from django.db.models import QuerySet

from duels import shapes as duel_shapes
from duels.players import mentions
from duels.visibility import show_record
from ledger import store
from tournaments import models, shapes
from tournaments.projections import TOURNAMENTS
from tournaments.rules.definition import Definition
from tournaments.rules.duration import longest_seconds
from tournaments.rules.tournament import UNDER_WAY, UNFINISHED, Tournament

EVERYTHING = slice(None)


def state(tournament_id: str) -> Tournament:
    return store.read(TOURNAMENTS, tournament_id).state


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
        longest_seconds=longest_seconds(definition, settings.RULES, players),
        cancellation=None if reason is None else shapes.TournamentCancellation(mentions.named(reason)),
        **definition.as_fields() | {"max_players": definition.capacity},
    )


def events(tournament_id: str, part: slice) -> list[duel_shapes.Event]:
    records = store.read_records(row(tournament_id).id, after=part.start, limit=part.stop - part.start)
    return [show_record(record) for record in records]


def under_way() -> list[str]:
    return list(models.Tournament.objects.filter(status__in=UNDER_WAY).values_list("id", flat=True))
