"""What waits for a player, in duels and in tournaments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from msgspec.structs import asdict

from duels import models as duel_models
from duels import selectors as duel_selectors
from duels.players.models import Player
from duels.projections import DUELS
from ledger import clock, store
from tournaments import models, shapes
from tournaments.rules.tournament import UNFINISHED


class Agenda(NamedTuple):
    to_play: list[str]
    waiting: list[str]
    invitations: list[str]
    tournaments: list[str]
    playing: list[str] = []
    away: list[str] = []
    released: list[str] = []
    check_ins: list[str] = []
    alone: list[str] = []
    start_by: dict[str, datetime] = {}


def agendas(players: Sequence[int]) -> dict[int, Agenda]:
    """In at most four queries however many there are, since the event streams ask for all who listen."""
    found = {player: Agenda._make([] for _ in Agenda._fields)._replace(start_by={}) for player in players}
    _add_seats(found)
    _add_invitations(found)
    _add_entries(found)
    return found


def _add_seats(agendas: Mapping[int, Agenda]) -> None:
    is_awaited = Exists(models.OpenDuel.objects.filter(duel_id=OuterRef("duel_id"))) | Exists(
        duel_models.ArenaSeat.objects.filter(duel_id=OuterRef("duel_id"), in_match=False)
    )
    seats = duel_models.Seat.objects.filter(player_id__in=list(agendas), over_at=None).annotate(
        is_released=Q(~is_awaited, duel__tournament__isnull=False, started_at__isnull=True),
        is_playing=Q(started_at__isnull=False, ended_at__isnull=True),
        is_alone=Q(duel__status="open", started_at__isnull=True),
    )
    # Only on a player's own turn: otherwise the deadline may be that of a hidden game.
    own_deadline = Case(When(to_play=True, then="duel__due_at"))
    seats = seats.order_by("is_alone", own_deadline, "duel__opened_at", "duel_id")
    grace_ends_by = clock.now() + timedelta(seconds=settings.AWAY_SECONDS)
    ending_soon = []  # only these can be in their grace, so no other game is read
    columns = ("player_id", "duel_id", "to_play", "is_released", "is_playing", "is_alone", "duel__due_at")
    for player, duel, to_play, is_released, is_playing, is_alone, due_at in seats.values_list(*columns):
        agenda = agendas[player]
        (agenda.released if is_released else agenda.to_play if to_play else agenda.waiting).append(duel)
        if is_alone:
            agenda.alone.append(duel)
        elif due_at and to_play and not (is_playing or is_released):
            agenda.start_by[duel] = due_at
        if is_playing:
            agenda.playing.append(duel)
            if due_at and due_at <= grace_ends_by:
                ending_soon.append(duel)
    for duel, state in sorted(store.read_states(DUELS, ending_soon).items()):
        if (game := state.running_game) and game.away and game.player in agendas:
            agendas[game.player].away.append(duel)


def _add_invitations(agendas: Mapping[int, Agenda]) -> None:
    invited = duel_models.Duel.objects.filter(invited_id__in=list(agendas)).order_by("opened_at", "id")
    for guest, duel in invited.values_list("invited_id", "id"):
        assert guest
        agendas[guest].invitations.append(duel)


def _add_entries(agendas: Mapping[int, Agenda]) -> None:
    is_open = Q(tournament__status="open", tournament__check_in_opens_at__lte=clock.now())
    entries = _entries(list(agendas)).order_by("tournament__created_at", "tournament_id")
    entries = entries.annotate(must_check_in=is_open & Q(checked_in=False))
    columns = ("player_id", "tournament_id", "absent", "must_check_in")
    for player, tournament, is_absent, must_check_in in entries.values_list(*columns):
        if not is_absent:
            agendas[player].tournaments.append(tournament)
        if must_check_in:
            agendas[player].check_ins.append(tournament)


def next_check_ins(players: Sequence[int]) -> dict[int, dict[str, datetime | None]]:
    """Each player's unfinished tournaments, with the time at which check-in opens, if that is yet to come."""
    now, found = clock.now(), defaultdict[int, dict[str, datetime | None]](dict)
    rows = _entries(players).values_list("player_id", "tournament_id", "tournament__check_in_opens_at")
    for player, tournament, opens_at in rows:
        found[player][tournament] = opens_at if opens_at and opens_at > now else None
    return found


def me(player: Player, agenda: Agenda | None = None) -> shapes.Me:
    agenda = agenda or agendas([player.pk])[player.pk]
    return shapes.Me(
        **asdict(duel_selectors.profile(player)),
        is_staff=player.is_staff,
        role=player.role,
        **agenda._asdict(),
    )


def checked_in(player: int, tournaments: Sequence[str]) -> dict[str, bool]:
    """For each of these tournaments in which the player is entered, whether they have checked in."""
    entries = models.Entry.objects.filter(player_id=player, tournament_id__in=tournaments, absent=False)
    return dict(entries.values_list("tournament_id", "checked_in"))


def unfinished_of(player: int) -> list[str]:
    """With those in which the player is out for two no-shows, or waiting, and might yet get in."""
    return list(_entries([player]).values_list("tournament_id", flat=True))


def _entries(players: Sequence[int]) -> QuerySet[models.Entry]:
    return models.Entry.objects.filter(player_id__in=players, tournament__status__in=UNFINISHED)
