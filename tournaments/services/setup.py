"""Creating, editing and starting tournaments. `by` is the operator, or None for the command line."""

import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone

from duels.models import Tally
from duels.players.models import Player, id_of
from duels.rules.refusals import Invalid
from duels.services.notes import note
from ledger import store
from ledger.locks import writing
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, events
from tournaments.rules.definition import Definition
from tournaments.rules.parsing import parse
from tournaments.rules.tournament import Tournament
from tournaments.services import writer

CLOCK_SLACK = timedelta(minutes=1)  # "now" on the organiser's clock may be just past on ours


def create(*, fields: object, by: Player | None) -> str:
    definition = parse(fields)
    _require_future_start(definition)
    return create_from(definition, by=id_of(by))


def create_from(definition: Definition, *, by: int | None = None, schedule: str | None = None) -> str:
    tournament_id, now = store.new_id(), timezone.now()
    created = events.TournamentCreated(tournament_id, now, definition, schedule, by)
    with writing():
        store.create(TOURNAMENTS, tournament_id, [created], now)
    return tournament_id


def edit(*, tournament_id: str, fields: object, by: Player | None, reason: str = "") -> None:
    """Fields that are not given stay as they are, and null puts one back to its default."""
    with writer.changing(tournament_id) as tournament:
        old = tournament.state.definition
        new = parse(merged(old.as_fields(), fields))
        if new.starts_at != old.starts_at:
            _require_future_start(new)
        tournament.run(commands.Edit(new, note(reason, by, required=False)))


def merged(old: dict[str, Any], given: object) -> object:
    return old | given if isinstance(given, dict) else given


def start(*, tournament_id: str, by: Player | None) -> None:
    with writer.changing(tournament_id) as tournament:
        tournament.run(commands.Start(seeding_order(tournament.state), id_of(by)))


def seeding_order(t: Tournament) -> tuple[int, ...]:
    order = t.field
    if t.definition.seeding == "random":
        secrets.SystemRandom().shuffle(order)
    elif t.definition.seeding == "rating":
        changes = dict(Tally.objects.filter(player_id__in=order).values_list("player_id", "mu_change"))
        order.sort(key=lambda player: -changes.get(player, 0))
    return tuple(order)


def _require_future_start(definition: Definition) -> None:
    if definition.starts_at and definition.starts_at < timezone.now() - CLOCK_SLACK:
        raise Invalid({"starts_at": "This time has passed. Give a later one, or none to start it yourself."})
