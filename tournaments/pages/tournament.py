"""A tournament's page, and the fragment that keeps it live."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels.pages.durations import in_words
from duels.players import names
from duels.players.models import Player
from tournaments import layout
from tournaments.pages.board import board
from tournaments.pages.listings import formats, why_cancelled
from tournaments.pages.next_step import next_step, withdrawal_question
from tournaments.pages.snapshot import snapshot
from tournaments.shapes import Full

SUGGESTIONS = 20


@require_safe
def page(request: HttpRequest, id: str) -> HttpResponse:
    return render(request, "tournaments/tournament.html", _context(request, id))


@require_safe
def fragment(request: HttpRequest, id: str) -> HttpResponse:
    return render(request, "tournaments/tournament_fragment.html", _context(request, id))


def _context(request: HttpRequest, id: str) -> dict[str, Any]:
    now, is_projected = snapshot(id), "projector" in request.GET
    t, query = now.full.tournament, request.GET.get("player", "").strip()[:200]
    found = _search(now.full, query) if query and not is_projected else []
    player = found[0] if len(found) == 1 else ""
    reader = request.user if isinstance(request.user, Player) else None
    return {
        "t": t,
        "formats": formats(t),
        "why_cancelled": why_cancelled(t),
        "game_time": in_words(t.rules.get("game_seconds", settings.RULES.game_seconds)),
        "address": f"{settings.PUBLIC_URL.partition('://')[2]}/tournaments/{id}",
        "is_projected": is_projected,
        "next_step": None if is_projected else next_step(now, reader),
        "withdrawal": withdrawal_question(t),
        "query": query,
        "found": found,
        "player": player,
        "board": board(now, request.GET, player=player),
    }


def _search(full: Full, query: str) -> list[str]:
    if exact := layout.player_named(full, query):
        return [exact]
    key = names.key(query)
    return [entry.player for entry in full.entries if key in names.key(entry.player)][:SUGGESTIONS]
