from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from django.http import HttpResponse
from msgspec.structs import replace
from rest_framework.request import Request

from duels import selectors, shapes, visibility
from duels.projections import DUELS
from duels.rules.duel import Duel
from duels.web.live.sources import Event, EventsByViewer, Source, Subject, event, in_its_stream
from duels.web.live.views import stream
from duels.web.schema import describe_stream
from duels.web.serving import TABLE
from duels.web.views import Endpoint
from ledger import sql, store

_STAMPS = """SELECT s.id, s.version, p.username FROM ledger_stream s, duels_seat t, players_player p
        WHERE s.id {0} AND t.duel_id = s.id AND p.id = t.player_id
    UNION ALL SELECT s.id, s.version, p.username FROM ledger_stream s, duels_duel d, players_player p
        WHERE s.id {0} AND d.id = s.id AND p.id = d.invited_id"""


def _stamps(ids: Sequence[str]) -> Mapping[str, object]:
    """With the names in it, or a new name would go out with the next step of a hidden game, and betray it."""
    stamps: dict[str, set[object]] = defaultdict(set)
    for duel_id, version, username in sql.select_among(_STAMPS, ids):
        stamps[duel_id] |= {version, username}
    return stamps


def _events_of(stamps: Mapping[str, object]) -> dict[str, EventsByViewer]:
    duels = store.read_states(DUELS, stamps)
    names = selectors.names_in(duels.values())
    return {duel.id: _events(duel, names) for duel in duels.values()}


def _events(duel: Duel, names: visibility.Names) -> EventsByViewer:
    shown = visibility.show_duel(duel, names)
    # A past guest's name is not in the stamp, so a change of it alone must send nothing.
    mark = replace(shown, invitation=shown.invitation and replace(shown.invitation, player=""))
    whole = event("duel", shown, mark=mark)
    return {
        viewer: [whole, *_games(duel, names, viewer)] if visibility.may_know_of(duel, viewer) else []
        for viewer in (None, *duel.players)
    }


def _games(duel: Duel, names: visibility.Names, viewer: int | None) -> Iterator[Event]:
    for game in visibility.show_games(duel, names, viewer=viewer):
        yield event("game", game, key=game.player, mark=replace(game, seconds_left=0))


# Nothing is kept for a newcomer, who needs a fresh `seconds_left`.
DUEL = Source(_stamps, _events_of, keeps_seconds=0, interest=in_its_stream, is_urgent=True)
EVENTS = {"duel": shapes.Duel, "game": shapes.Game}


class Live(Endpoint):
    serving = TABLE

    @describe_stream("duels_live", "A duel and its games as they change, as far as I may see them", EVENTS)
    def get(self, request: Request, id: str) -> HttpResponse:
        return stream(request, [Subject(DUEL, selectors.visible(id, self.viewer).id)])
