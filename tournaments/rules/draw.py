"""The order of the field at the start. A random one follows from a seed that was committed to at creation."""

import hmac

from duels.rules.events import PlayerId
from duels.rules.refusals import Refusal
from duels.rules.shoe import commitment
from tournaments.rules import events as e
from tournaments.rules.commands import Draw
from tournaments.rules.state import Tournament


def order(t: Tournament, draw: Draw) -> tuple[PlayerId, ...]:
    """Before any given seeds. Players with the same rating stay in order of entry."""
    field = t.field
    if t.definition.seeding == "random":
        field.sort(key=lambda player: hmac.digest(draw.seed, b"%d" % player, "sha256"))
    elif t.definition.seeding == "rating":
        field.sort(key=lambda player: -draw.ratings.get(player, 0))
    return tuple(field)


def revealed(t: Tournament, draw: Draw) -> list[e.Event]:
    if commitment(draw.seed) != t.draw_commitment:
        raise Refusal("wrong_status", "The draw's seed does not match its commitment.")
    ratings = (
        [e.FieldRatingsRead(tuple(sorted(draw.ratings.items())))] if t.definition.seeding == "rating" else []
    )
    return [e.DrawRevealed(draw.seed.hex()), *ratings]
