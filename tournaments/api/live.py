from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.http import HttpResponse
from rest_framework import permissions, serializers
from rest_framework.request import Request

from duels import models as duel_models
from duels.api import live as duel_live
from duels.players.models import Player
from duels.projections import DUELS, player_topic
from duels.rules.refusals import Invalid
from duels.web.fields import Input, read_query
from duels.web.live.sources import EventsByViewer, Interest, Source, Subject, event, versions
from duels.web.live.views import stream
from duels.web.schema import describe_stream
from duels.web.serving import TABLE
from duels.web.views import Endpoint
from ledger import store
from tournaments import selectors, shapes
from tournaments.api import lobby
from tournaments.api.changes import TOURNAMENT, WITHOUT_MATCHES
from tournaments.projections import TOURNAMENTS, listing_topic

MAX_SUBJECTS = 32
_PROFILE = (
    "username",
    "is_staff",
    "is_organiser",
    *(f"tally__{field.attname}" for field in duel_models.Tally._meta.fields),
)


class _Stamp(NamedTuple):
    profile: Sequence[object]
    agenda: selectors.Agenda
    next_check_ins: Mapping[str, datetime | None]


def _me_stamps(players: Sequence[int]) -> dict[int, _Stamp]:
    check_ins = selectors.next_check_ins(players)  # first, or one could open between the two and be missed
    agendas = selectors.agendas(players)
    profiles = Player.objects.filter(id__in=players).values_list("id", *_PROFILE)
    return {row[0]: _Stamp(row, agendas[row[0]], check_ins.get(row[0], {})) for row in profiles}


def _me_events(stamps: Mapping[int, _Stamp]) -> dict[int, EventsByViewer]:
    players = Player.objects.filter(id__in=list(stamps)).select_related("tally")
    return {p.pk: {p.pk: [event("me", selectors.me(p, stamps[p.pk].agenda))]} for p in players}


def _me_interest(player: int, stamp: _Stamp) -> Interest:
    agenda = stamp.agenda
    duels = (*agenda.to_play, *agenda.waiting, *agenda.released, *agenda.invitations)
    topics = frozenset([player_topic(player), *duels, *map(listing_topic, stamp.next_check_ins)])
    return Interest(topics, min(filter(None, stamp.next_check_ins.values()), default=None))


ME = Source(_me_stamps, _me_events, keeps_seconds=float("inf"), interest=_me_interest)
TOURNAMENT_EVENTS = {"tournament": shapes.Tournament, "match": shapes.Match}
ME_EVENTS = {"me": shapes.Me}


class TournamentLiveQuery(Input):
    matches = serializers.ChoiceField(
        ["all", "changes", "none"],
        required=False,
        help_text="With `changes`, the opening list of matches is left out. With `none`, no match is sent.",
    )


class LiveQuery(TournamentLiveQuery):
    duel = serializers.ListField(child=serializers.CharField(), required=False, help_text="Repeat for each.")
    tournament = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Repeat for each."
    )
    me = serializers.ChoiceField(["0", "1"], required=False, help_text="Skipped unless signed in.")
    lobby = serializers.ChoiceField(["0", "1"], required=False, help_text="Changes to what the lobby lists.")


class Tournament(Endpoint):
    @describe_stream(
        "tournaments_live",
        "A tournament and its matches as they change",
        TOURNAMENT_EVENTS,
        query=TournamentLiveQuery,
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        return stream(request, _tournaments(request, [selectors.row(id).id]))


class Me(Endpoint):
    serving = TABLE
    permission_classes = [permissions.IsAuthenticated]

    @describe_stream("players_live", "My profile and what waits for me, as they change", ME_EVENTS)
    def get(self, request: Request) -> HttpResponse:
        return stream(request, [Subject(ME, self.player.pk)])


class Several(Endpoint):
    serving = TABLE

    @describe_stream(
        "live_several",
        f"Up to {MAX_SUBJECTS} subjects in one stream. Unknown ids are skipped",
        duel_live.EVENTS | TOURNAMENT_EVENTS | ME_EVENTS | lobby.EVENTS,
        query=LiveQuery,
    )
    def get(self, request: Request) -> HttpResponse:
        query = request.query_params
        duels, tournaments = ({*query.getlist(name)} - {""} for name in ("duel", "tournament"))
        wants_me, wants_lobby = _is_on(request, "me"), _is_on(request, "lobby")
        if len(duels) + len(tournaments) + wants_me + wants_lobby > MAX_SUBJECTS:
            raise Invalid({"query": f"One stream carries at most {MAX_SUBJECTS} subjects. Open another."})
        subjects = [
            *(Subject(duel_live.DUEL, id) for id in _known(DUELS.name, duels)),
            *_tournaments(request, _known(TOURNAMENTS.name, tournaments)),
            *([Subject(ME, self.viewer)] if wants_me and self.viewer else []),
            *([lobby.LOBBY] if wants_lobby else []),
        ]
        return stream(request, subjects)


def _is_on(request: Request, switch: str) -> bool:
    value = request.query_params.get(switch) or "0"
    if value not in ("0", "1"):
        raise Invalid({switch: "Must be 1 or 0."})
    return value == "1"


def _tournaments(request: Request, ids: Sequence[str]) -> list[Subject]:
    matches = read_query(request, TournamentLiveQuery).get("matches")
    return [
        Subject(WITHOUT_MATCHES if matches == "none" else TOURNAMENT, id, matches != "changes") for id in ids
    ]


def _known(kind: str, ids: set[str]) -> list[str]:
    return list(versions(kind, list(filter(store.is_id, ids))))
