"""The limits on a tournament that an ordinary player hosts: a few at a time, small, and unrated."""

from duels.players import limits
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority
from duels.services.operations import Operation
from ledger.locks import lock_name
from tournaments.rules.definition import Definition
from tournaments.rules.parsing import parse
from tournaments.rules.tournament import UNFINISHED

MAX_PLAYERS, MAX_UNFINISHED = 32, 3


def parsed(fields: object, by: Player | None) -> Definition:
    if authority.rank_of(by) != "host" or not isinstance(fields, dict):
        return parse(fields)
    if fields.get("rated"):
        raise Invalid({"rated": "A player's own tournament is never rated."})
    definition = parse(fields | {"rated": False, "max_players": fields.get("max_players") or MAX_PLAYERS})
    if definition.capacity > MAX_PLAYERS:
        raise Invalid({"max_players": f"A player's own tournament has at most {MAX_PLAYERS}."})
    if definition.entry != "open":
        raise Invalid({"entry": "A host cannot enter others. To keep strangers out, set an entry_code."})
    return definition


def require_room(op: Operation, by: Player | None) -> None:
    if by and authority.rank_of(by) == "host":
        op.write(lambda: lock_name(f"host {by.pk}"))
        if authority.run_by(by, "tournament").filter(status__in=UNFINISHED).count() >= MAX_UNFINISHED:
            raise Refusal("too_many_tournaments", f"You host {MAX_UNFINISHED} already. Finish or cancel one.")
        op.write(lambda: limits.spend(limits.HOSTED, by.pk))
