"""Creating, editing and starting tournaments. `by` is the operator, or None for the command line."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from duels.logbook import references
from duels.players.models import Player, id_of
from duels.rules.events import Note
from duels.rules.refusals import Invalid
from duels.services import authority, seeds
from duels.services.operations import operation
from ledger import clock, store
from ledger.locks import writing
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, creation, events
from tournaments.rules.definition import Definition
from tournaments.rules.tournament import Tournament
from tournaments.services import admission, codes, descriptions, draws, hosting, sharing
from tournaments.services.operated import operate, operating

CLOCK_SLACK = timedelta(minutes=1)  # "now" on the organiser's clock may be just past on ours


def create(*, fields: object, by: Player | None) -> str:
    definition = hosting.parsed(fields, by)
    _require_future_start(definition)
    tournament_id, starts_at = store.new_id(), definition.starts_at
    about = references.to("tournament", tournament_id)
    with operation("Create a tournament", by, about=about, needs=authority.HOST) as op:
        hosting.require_room(op, by)
        sharing.give_to_creator(op, tournament_id, by)
        when = f"on {references.to_time(starts_at)}" if starts_at else "when you start it"
        op.say(f"{definition.name} takes entries from now, and starts {when}.")
        op.say(*descriptions.described(definition))
        codes.keep(op, tournament_id, definition)
        op.write(lambda: _create(tournament_id, definition, id_of(by), schedule=None))
    return tournament_id


def create_from(
    definition: Definition,
    *,
    by: int | None = None,
    schedule: str | None = None,
    then: Sequence[events.Event] = (),
) -> str:
    return _create(store.new_id(), definition, by, schedule, then)


def _create(
    tournament_id: str,
    definition: Definition,
    by: int | None,
    schedule: str | None,
    then: Sequence[events.Event] = (),
) -> str:
    now, definition = clock.now(), definition.with_code_hidden()
    created = events.TournamentCreated(tournament_id, now, definition, schedule, by)
    with writing():
        first = creation.first_events(created, seeds.make(tournament_id))
        store.create(TOURNAMENTS, tournament_id, [*first, *then], now)
    return tournament_id


def edit(*, tournament_id: str, fields: object, by: Player | None, reason: str = "") -> None:
    """Fields that are not given stay as they are, and null puts one back to its default."""
    with operating(tournament_id, "Edit a tournament", by, reason) as tournament:
        old = tournament.state.definition
        new = hosting.parsed(merged(old.as_fields(), fields), by)
        if new.starts_at != old.starts_at:
            _require_future_start(new)
        admission.check_edit(tournament.state, new)
        tournament.run(commands.Edit(new.with_code_hidden(), tournament.op.note))
        codes.keep(tournament.op, tournament_id, new, old)


def merged(old: dict[str, Any], given: object) -> object:
    return old | given if isinstance(given, dict) else given


def start(*, tournament_id: str, by: Player | None) -> None:
    def starting(t: Tournament, note: Note) -> commands.Start:
        draw = draws.of(t)
        return commands.Start(draws.order(t, draw), id_of(by), draw)

    operate(tournament_id, "Start a tournament", by, starting)


def seeding_order(t: Tournament) -> tuple[int, ...]:
    return draws.order(t, draws.of(t))


def _require_future_start(definition: Definition) -> None:
    if definition.starts_at and definition.starts_at < clock.now() - CLOCK_SLACK:
        raise Invalid({"starts_at": "This time has passed. Give a later one, or none to start it yourself."})
