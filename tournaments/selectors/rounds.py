"""Reading a round without going through the matches that come before."""

from tournaments import models
from tournaments.rules import indexes, keyed
from tournaments.rules.match import Match
from tournaments.rules.state import Tournament

CALLED_LOOKED_AT = 32


def part_of_round(t: Tournament, stage: int, section: str, round: int, part: slice) -> list[Match]:
    """A round's matches are numbered in a run, so a later page is found by its first number."""
    first = t.matches_in(stage, section, round, slice(1)) if part.start else []
    if not first:
        return t.matches_in(stage, section, round, part)
    where, since = (stage, section, round), first[0].position + part.start
    found = keyed.find(
        t.matches, indexes.MATCHES_BY_SECTION, *where, part=slice(part.stop - part.start), since=since
    )
    return list(found.values())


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
