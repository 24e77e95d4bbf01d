from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from django.http import HttpResponse
from rest_framework import permissions, serializers
from rest_framework.request import Request

from duels import models as duel_models
from duels import selectors as duel_selectors
from duels.api import live as duel_live
from duels.players.models import Player
from duels.projections import DUELS
from duels.rules.refusals import Invalid
from duels.web.fields import Input
from duels.web.live.sources import Picture, Source, Subject, event, versions
from duels.web.live.views import stream
from duels.web.schema import describe_stream
from duels.web.views import Endpoint
from ledger import store
from tournaments import models, selectors, shapes
from tournaments.projections import TOURNAMENTS
from tournaments.selectors.tournaments import UNFINISHED

MAX_SUBJECTS = 32
_PROFILE = ("username", "is_staff", *(f"tally__{field.attname}" for field in duel_models.Tally._meta.fields))


def _tournament_picture(tournament_id: str, version: int) -> Picture:
    # Marked by its version, which is public, so that it also announces new entries and standings.
    whole = event("tournament", selectors.tournament(tournament_id), mark=version)
    matches = selectors.matches(selectors.state(tournament_id))
    return {None: [whole, *(event("match", match, key=match.id) for match in matches)]}


class _Waiting(NamedTuple):
    """What `selectors.me` reads for one player."""

    profile: Sequence[object]
    to_play: list[str]
    waiting: list[str]
    invitations: list[str]
    tournaments: list[str]


def _me_stamps(players: Sequence[int]) -> dict[int, _Waiting]:
    profiles = Player.objects.filter(id__in=players).values_list("id", *_PROFILE)
    found = {row[0]: _Waiting(row, [], [], [], []) for row in profiles}
    seats = duel_models.Seat.objects.filter(player_id__in=players, over_at=None).order_by("duel__opened_at")
    for player, duel, to_play in seats.values_list("player_id", "duel_id", "to_play"):
        (found[player].to_play if to_play else found[player].waiting).append(duel)
    invited = duel_models.Duel.objects.filter(invited_id__in=players).order_by("opened_at")
    for guest, duel in invited.values_list("invited_id", "id"):
        assert guest
        found[guest].invitations.append(duel)
    entries = models.Entry.objects.filter(
        player_id__in=players, tournament__status__in=UNFINISHED, absent=False
    ).order_by("tournament__created_at")
    for player, tournament in entries.values_list("player_id", "tournament_id"):
        found[player].tournaments.append(tournament)
    return found


def _me_pictures(stamps: Mapping[int, _Waiting]) -> dict[int, Picture]:
    players = Player.objects.filter(id__in=list(stamps)).select_related("tally")
    return {player.pk: {player.pk: [event("me", _me(player, stamps[player.pk]))]} for player in players}


def _me(player: Player, found: _Waiting) -> shapes.Me:
    return shapes.Me(
        **msgspec.structs.asdict(duel_selectors.profile(player)),
        is_staff=player.is_staff,
        to_play=found.to_play,
        waiting=found.waiting,
        invitations=found.invitations,
        tournaments=found.tournaments,
    )


TOURNAMENT = Source(
    lambda ids: versions(TOURNAMENTS.name, ids),
    lambda stamps: {id: _tournament_picture(id, version) for id, version in stamps.items()},
    keeps_seconds=10,  # only a name can go out of date, and a big tournament is slow to draw
)
ME = Source(_me_stamps, _me_pictures, keeps_seconds=float("inf"))
TOURNAMENT_EVENTS = {"tournament": shapes.Tournament, "match": shapes.Match}
ME_EVENTS = {"me": shapes.Me}


class LiveQuery(Input):
    duel = serializers.ListField(child=serializers.CharField(), required=False, help_text="Repeat for each.")
    tournament = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Repeat for each."
    )
    me = serializers.ChoiceField(["0", "1"], required=False, help_text="Skipped unless signed in.")


class Tournament(Endpoint):
    @describe_stream("tournaments_live", "A tournament and its matches as they change", TOURNAMENT_EVENTS)
    def get(self, request: Request, id: str) -> HttpResponse:
        return stream(request, [Subject(TOURNAMENT, selectors.row(id).id)])


class Me(Endpoint):
    permission_classes = [permissions.IsAuthenticated]

    @describe_stream("players_live", "My profile and what waits for me, as they change", ME_EVENTS)
    def get(self, request: Request) -> HttpResponse:
        return stream(request, [Subject(ME, self.player.pk)])


class Several(Endpoint):
    @describe_stream(
        "live_several",
        f"Up to {MAX_SUBJECTS} subjects in one stream. Unknown ids are skipped",
        duel_live.EVENTS | TOURNAMENT_EVENTS | ME_EVENTS,
        query=LiveQuery,
    )
    def get(self, request: Request) -> HttpResponse:
        query = request.query_params
        duels, tournaments = ({*query.getlist(name)} - {""} for name in ("duel", "tournament"))
        me = query.get("me") or "0"
        if me not in ("0", "1"):
            raise Invalid({"me": "Must be 1 or 0."})
        if len(duels) + len(tournaments) + int(me) > MAX_SUBJECTS:
            raise Invalid({"query": f"One stream carries at most {MAX_SUBJECTS} subjects. Open another."})
        subjects = [
            *_known(duel_live.DUEL, DUELS.name, duels),
            *_known(TOURNAMENT, TOURNAMENTS.name, tournaments),
            *([Subject(ME, self.viewer)] if me == "1" and self.viewer else []),
        ]
        return stream(request, subjects)


def _known(source: Source, kind: str, ids: set[str]) -> list[Subject]:
    return [Subject(source, id) for id in versions(kind, list(filter(store.is_id, ids)))]
