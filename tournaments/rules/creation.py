"""A tournament's first events."""

from duels.rules.shoe import commitment
from tournaments.rules import events as e

# To change what one of these decides, raise its version, and keep the old form for older tournaments.
ALGORITHMS = {"advancement": 1, "draw": 1, "pairing": 1, "standings": 1, "verdicts": 1}


def first_events(created: e.TournamentCreated, draw_seed: bytes) -> list[e.Event]:
    """There is a seed whatever the seeding, which can be edited until the start."""
    options = e.options_set(created.definition)
    return [created, *options, e.AlgorithmsChosen(ALGORITHMS), e.DrawCommitted(commitment(draw_seed))]
