"""The front page: a player's own duels, and the first of what there is to join or watch."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels import selectors as duel_selectors
from duels.pages.rows import Row, past_duels, rows
from duels.players.models import Player
from ledger import clock
from ledger.models import Restore
from tournaments import models, selectors, shapes
from tournaments.pages.listings import listings
from tournaments.rules.tournament import UNDER_WAY

LISTED = 8
RECENT = 5
RESTORE_SHOWN_FOR = timedelta(days=14)


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/lobby.html", _lists(request) | {"restore": _late_restore()})


@require_safe
def fragment(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/lobby_lists.html", _lists(request))


def _late_restore() -> Restore | None:
    return Restore.objects.filter(restored_at__gt=clock.now() - RESTORE_SHOWN_FOR).order_by("id").last()


def _lists(request: HttpRequest) -> dict[str, Any]:
    player = request.user if isinstance(request.user, Player) else None
    me = selectors.me(player) if player else None
    ids = _public_duels(player) | (_own_duels(player, me) if player and me else {})
    return _rows(ids, me.username if me else "") | {
        "profile": me,
        "listings": listings(_tournaments(me.tournaments if me else []), request.user.pk),
        "schedules": selectors.schedules(slice(LISTED)),
        "listed": LISTED,
    }


def _public_duels(player: Player | None) -> dict[str, list[str]]:
    tables, active = selectors.open_tables(), selectors.duels_to_watch()
    if player:
        tables = tables.exclude(seats__player=player).exclude(invited_id=player.pk)
        active = active.exclude(seats__player=player)
    lists = {"tables": tables, "to_watch": active}
    return {name: list(duels.values_list("id", flat=True)[:LISTED]) for name, duels in lists.items()}


def _own_duels(player: Player, me: shapes.Me) -> dict[str, list[str]]:
    return {
        "playing": me.playing,
        "to_play": [duel for duel in me.to_play if duel not in me.playing],
        "invitations": me.invitations,
        "waiting": me.waiting,
        "released": me.released,
        "recent": list(past_duels(player)[:RECENT]),
    }


def _rows(ids: Mapping[str, list[str]], username: str) -> dict[str, list[Row]]:
    """The duels of all the lists are read together."""
    shown = {duel.id: duel for duel in duel_selectors.duels([id for part in ids.values() for id in part])}
    events = models.Tournament.objects.filter(id__in={duel.tournament for duel in shown.values()} - {None})
    titles = dict(events.values_list("id", "name"))
    return {name: rows((shown[id] for id in part), username, titles) for name, part in ids.items()}


def _tournaments(entered: Sequence[str]) -> list[models.Tournament]:
    """The reader's own, then those to come, those under way and those that are over."""
    latest = selectors.search().order_by("-created_at", "-id")
    others = latest.exclude(id__in=entered)
    return [
        *latest.filter(id__in=entered),
        *others.filter(status="open").order_by(F("starts_at").asc(nulls_last=True), "-created_at")[:LISTED],
        *others.filter(status__in=UNDER_WAY)[:LISTED],
        *latest.filter(status="finished")[:RECENT],
        *latest.filter(status="cancelled")[:RECENT],
    ]
