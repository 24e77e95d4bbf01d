"""How far a bracket has come."""

from tournaments import models
from tournaments.rules.state import Tournament

CALLED_LOOKED_AT = 32


def first_unfinished_round(t: Tournament, stage: int, bracket: str) -> int | None:
    """A bracket's matches are numbered in a run, so each phase's first is one step in an index."""
    first = t.matches_in(stage, bracket, 1, slice(1))
    if not first:
        return None
    onward = models.Match.objects.filter(tournament=t.id, due=0, position__gte=first[0].position)
    leaders = [
        leader
        for phase in ("unfilled", "ready", "playing")
        for leader in onward.filter(phase=phase)
        .order_by("position")
        .values_list("stage", "section", "round")[:1]
    ]
    # These are in order of time instead.
    leaders += [(m.stage, m.section, m.round) for m in t.matches_that_are("called", slice(CALLED_LOOKED_AT))]
    return min((leader[2] for leader in leaders if leader[:2] == (stage, bracket)), default=None)
