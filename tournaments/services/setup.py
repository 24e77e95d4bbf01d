"""Creating, editing and starting tournaments. `by` is the operator, or None for the command line."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils.crypto import salted_hmac

from duels.logbook import references
from duels.models import Tally
from duels.players.models import Player, id_of
from duels.rules.refusals import Invalid
from duels.services import authority
from duels.services.operations import operation
from ledger import clock, store
from ledger.locks import writing
from tournaments.models import Entrant
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, events
from tournaments.rules.definition import Definition
from tournaments.rules.tournament import Tournament
from tournaments.services import codes, descriptions, hosting, sharing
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
        store.create(TOURNAMENTS, tournament_id, [created, *events.options_set(definition), *then], now)
    return tournament_id


def edit(*, tournament_id: str, fields: object, by: Player | None, reason: str = "") -> None:
    """Fields that are not given stay as they are, and null puts one back to its default."""
    with operating(tournament_id, "Edit a tournament", by, reason) as tournament:
        old = tournament.state.definition
        new = hosting.parsed(merged(old.as_fields(), fields), by)
        if new.starts_at != old.starts_at:
            _require_future_start(new)
        tournament.run(commands.Edit(new.with_code_hidden(), tournament.op.note))
        codes.keep(tournament.op, tournament_id, new, old)


def merged(old: dict[str, Any], given: object) -> object:
    return old | given if isinstance(given, dict) else given


def start(*, tournament_id: str, by: Player | None) -> None:
    operate(
        tournament_id, "Start a tournament", by, lambda t, note: commands.Start(seeding_order(t), id_of(by))
    )


def seeding_order(t: Tournament) -> tuple[int, ...]:
    order = t.field
    if t.definition.seeding == "random":
        # By the site's secret key: a preview shows the real draw, and nobody can draw again for a better one.
        order.sort(key=lambda player: salted_hmac(__name__, f"{t.id} {player}", algorithm="sha256").digest())
    elif t.definition.seeding == "rating":
        tallies = Tally.objects.filter(player__in=Entrant.objects.filter(tournament=t.id).values("player_id"))
        changes = dict(tallies.values_list("player_id", "mu_change"))
        order.sort(key=lambda player: -changes.get(player, 0))
    return tuple(order)


def _require_future_start(definition: Definition) -> None:
    if definition.starts_at and definition.starts_at < clock.now() - CLOCK_SLACK:
        raise Invalid({"starts_at": "This time has passed. Give a later one, or none to start it yourself."})
