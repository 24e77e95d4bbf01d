"""A tournament as a subject of live streams. An update reads only the matches that have changed."""

from collections.abc import Mapping, Sequence, Set

from duels.services import players
from duels.web.live.sources import Event, EventsByViewer, Parts, Source, event, in_its_stream, versions
from ledger import models as ledger_models
from tournaments import selectors
from tournaments.projections import TOURNAMENTS
from tournaments.rules.events import MatchEvent
from tournaments.rules.match import Match
from tournaments.rules.tournament import Tournament

_NAMES = {subclass.__name__.lower() for subclass in MatchEvent.__subclasses__()}
# Only these are decoded, since a stage's own events list its whole field.
_ABOUT_A_MATCH = [type for type in TOURNAMENTS.codec.types if type.replace("_", "") in _NAMES]


def _events_of(stamps: Mapping[str, int]) -> dict[str, EventsByViewer]:
    renamed = players.lately_renamed()
    return {id: {None: [_whole(id, version), *_played_by(id, renamed)]} for id, version in stamps.items()}


def _whole(tournament_id: str, version: int) -> Event:
    # Marked by its version, which is public, so that it also announces new entries and standings.
    return event("tournament", selectors.tournament(tournament_id), mark=version)


def _played_by(tournament_id: str, renamed: Set[int]) -> list[Event]:
    """A new name is no event of the tournament, so these matches are sent again when their names change."""
    if not renamed:
        return []
    with selectors.opened(tournament_id) as t:
        lines = (line for stage in t.stages for line in t.lines_of(renamed, stage.number).values())
        return _shown(t, t.matches_named(key for line in lines for key in line.matches))


def _listed(tournament_id: str, start: int, stop: int) -> list[Event]:
    with selectors.opened(tournament_id) as t:
        return _shown(t, selectors.find_matches(t, slice(start, stop)))


def _changed(tournament_id: str, after: int, until: int) -> list[Event]:
    rows = ledger_models.Event.objects.filter(
        stream_id=tournament_id, version__gt=after, version__lte=until, type__in=_ABOUT_A_MATCH
    )
    keys = [TOURNAMENTS.codec.decode(*row).match for row in rows.values_list("type", "data")]
    with selectors.opened(tournament_id) as t:
        return _shown(t, t.matches_named(keys))


def _shown(t: Tournament, matches: Sequence[Match]) -> list[Event]:
    return [event("match", m, key=m.id, mark=m.players) for m in selectors.matches(t, matches)]


TOURNAMENT = Source(
    lambda ids: versions(TOURNAMENTS.name, ids),
    _events_of,
    keeps_seconds=10,  # only a name can go out of date
    is_slow=True,
    parts=Parts(_listed, _changed),
    interest=in_its_stream,
)
WITHOUT_MATCHES = TOURNAMENT._replace(
    events=lambda stamps: {id: {None: [_whole(id, version)]} for id, version in stamps.items()}, parts=None
)
