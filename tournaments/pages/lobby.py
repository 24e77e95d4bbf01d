"""The front page: a player's own duels, and what there is to join or watch."""

from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels import selectors as duel_selectors
from duels.pages.rows import Row, newest, rows
from duels.players.models import Player
from tournaments import selectors
from tournaments.pages.listings import listings
from tournaments.rules.tournament import UNDER_WAY

LISTED = 8
RECENT = 5


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/lobby.html", _lists(request))


@require_safe
def fragment(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/lobby_lists.html", _lists(request))


def _lists(request: HttpRequest) -> dict[str, Any]:
    player = request.user if isinstance(request.user, Player) else None
    me = selectors.me(player) if player else None
    entered = me.tournaments if me else []
    soonest = selectors.search(status="open").order_by(F("starts_at").asc(nulls_last=True), "-created_at")
    latest = selectors.search().order_by("-created_at", "-id")
    others = latest.exclude(id__in=entered)
    ids = _public_duels(player)
    if me:
        recent = newest(duel_selectors.search(status="finished", player=player), RECENT)
        ids |= {"to_play": me.to_play, "invitations": me.invitations, "waiting": me.waiting, "recent": recent}
    return _rows(ids, me.username if me else "") | {
        "profile": me,
        "entered": listings(latest.filter(id__in=entered)),
        "to_enter": listings(soonest.exclude(id__in=entered)[:LISTED]),
        "running": listings(others.filter(status__in=UNDER_WAY)[:LISTED]),
        "finished": listings(latest.filter(status="finished")[:RECENT]),
        "schedules": selectors.schedules(slice(LISTED)),
    }


def _public_duels(player: Player | None) -> dict[str, list[str]]:
    tables, active = duel_selectors.search(status="open"), duel_selectors.search(status="active")
    if player:
        tables = tables.exclude(seats__player=player).exclude(invited_id=player.pk)
        active = active.exclude(seats__player=player)
    return {"tables": newest(tables, LISTED), "to_watch": newest(active, LISTED)}


def _rows(ids: dict[str, list[str]], username: str) -> dict[str, list[Row]]:
    """The duels of all the lists are read together."""
    shown = {duel.id: duel for duel in duel_selectors.duels([id for part in ids.values() for id in part])}
    return {name: rows((shown[id] for id in part), username) for name, part in ids.items()}
