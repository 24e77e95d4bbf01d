"""The admin's first page: what needs attention."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from duels import selectors as duel_selectors
from duels.models import Outage, Seat
from tournaments import selectors
from tournaments.models import OpenDuel, Schedule, Tournament

ROWS = 12


class HoldUp(NamedTuple):
    player: str
    duel: str
    tournament: str | None
    start_by: datetime | None
    playing_since: datetime | None


def holding_up(tournament_id: str | None = None) -> list[HoldUp]:
    """Whose turn it is in the duels that have been open longest. That a game is under way is no secret."""
    duels = OpenDuel.objects.filter(**{"tournament_id": tournament_id} if tournament_id else {})
    seats = Seat.objects.filter(duel__in=duels.values("duel_id"), to_play=True).select_related(
        "player", "duel"
    )
    found = list(seats.order_by("duel__opened_at", "duel_id")[:ROWS])
    names = dict(
        Tournament.objects.filter(id__in=[s.duel.tournament for s in found]).values_list("id", "name")
    )
    return [
        HoldUp(
            seat.player.username,
            seat.duel_id,
            names.get(seat.duel.tournament or ""),
            None if seat.started_at else seat.duel.due_at,  # while a game runs, `due_at` is part of it
            seat.started_at,
        )
        for seat in found
    ]


def front_page(request: HttpRequest) -> HttpResponse:
    now, swept_at = timezone.now(), duel_selectors.last_sweep()
    unfinished = selectors.search(unfinished=True)
    context = {
        "title": "What needs attention",
        "swept_at": swept_at,
        "is_sweeping": swept_at and now - swept_at < timedelta(seconds=duel_selectors.SWEEP_FRESH_SECONDS),
        "running": unfinished.exclude(status="open").order_by("starts_at")[:ROWS],
        "coming": unfinished.filter(status="open").order_by("starts_at", "created_at")[:ROWS],
        "holding_up": holding_up(),
        "outages": Outage.objects.filter(until__gt=now - timedelta(days=7)).order_by("-until")[:ROWS],
        "schedules": Schedule.objects.exclude(next_slot=None).order_by("next_slot")[:ROWS],
    }
    return admin.site.index(request, context)


admin.site.index_template = "admin/console/front_page.html"
