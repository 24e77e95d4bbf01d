"""A tournament's page, and the fragment that keeps it live."""

import io
from typing import Any

import segno
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import escape
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from duels.pages.durations import in_words
from duels.players.models import Player
from duels.services import authority
from duels.web import framing
from ledger import store
from ledger.models import Stream
from tournaments import layout, selectors
from tournaments.pages.board import KEPT_SECONDS, board
from tournaments.pages.listings import formats, why_cancelled
from tournaments.pages.memo import Memo
from tournaments.pages.next_step import next_step, withdrawal_question
from tournaments.projections import TOURNAMENTS
from tournaments.rules.tournament import UNFINISHED
from tournaments.selectors import finding
from tournaments.services.operated import running

SUGGESTIONS = 20
SNIPPET = '<iframe src="{url}/embed" title="{title}" width="100%" height="600" style="border: 0"></iframe>'
_for_visitors: Memo[dict[str, Any]] = Memo(seconds=KEPT_SECONDS, size=64)


@require_safe
def page(request: HttpRequest, id: str) -> HttpResponse:
    return render(request, "tournaments/tournament.html", _context(request, id))


@require_safe
def fragment(request: HttpRequest, id: str) -> HttpResponse:
    return render(request, "tournaments/tournament_fragment.html", _context(request, id))


@require_safe
def embed(request: HttpRequest, id: str) -> HttpResponse:
    """Any site may frame it. It is drawn without the request, so it can hold nothing of a session."""
    language = request.GET.get("lang", "")
    with translation.override(language if language in dict(settings.LANGUAGES) else get_language()):
        query = layout.choices_in(request.GET, request.GET.get("player", "").strip()[:200])
        query["lang"] = get_language()
        response = HttpResponse(
            render_to_string("tournaments/embed.html", _for_visitor(id, _version(id), query))
        )
    return framing.allow(response)


@require_safe
def qr_code(request: HttpRequest, id: str) -> HttpResponse:
    _version(id)
    image = io.BytesIO()
    segno.make_qr(_url(id)).save(image, kind="svg", light="white", omitsize=True, xmldecl=False)
    return HttpResponse(image.getvalue(), "image/svg+xml", headers={"Cache-Control": "max-age=3600"})


def _url(id: str) -> str:
    return f"{settings.PUBLIC_URL}/tournaments/{id}"


def _context(request: HttpRequest, id: str) -> dict[str, Any]:
    """A visitor costs one query, while the tournament does not change."""
    version, query = _version(id), layout.choices_in(request.GET, request.GET.get("player", "").strip()[:200])
    if "projector" in request.GET:
        for name in ("player", "stage", "bracket", "round"):
            query.pop(name, None)
        query["projector"] = ""
    elif isinstance(request.user, Player):
        return _read(id, version, query, request.user)
    return _for_visitor(id, version, query)


def _for_visitor(id: str, version: int, query: QueryDict) -> dict[str, Any]:
    key = (id, version, get_language(), query.urlencode())
    return _for_visitors.get(key, lambda: _read(id, version, query, None))


def _version(id: str) -> int:
    heads = Stream.objects.filter(kind=TOURNAMENTS.name, id=id)
    version = heads.values_list("version", flat=True).first() if store.is_id(id) else None
    if not version:
        raise Http404
    return version


def _read(id: str, version: int, query: QueryDict, reader: Player | None) -> dict[str, Any]:
    """It may be newer than `version`, never older, and each change makes its readers ask again."""
    is_projected, sought = "projector" in query, query.get("player", "")
    with selectors.opened(id) as t:
        shown, found = selectors.tournament(id), selectors.players_like(t, sought, SUGGESTIONS + 1)
        player = found[0] if len(found) == 1 else None
        query = query.copy()
        query.setlist("player", [player.username] if player else [])
        room = layout.PROJECTED if is_projected else layout.ROOMY
        view = layout.View(t, query, room, player.pk if player else None, reader.pk if reader else None)
        return {
            "t": shown,
            "champion_id": t.champion,
            "formats": formats(shown),
            "why_cancelled": why_cancelled(shown),
            "disqualified_winner": selectors.disqualified_winner(t),
            "game_time": in_words(shown.rules.get("game_seconds", settings.RULES.game_seconds)),
            "address": _url(id).partition("://")[2],
            "snippet": SNIPPET.format(url=_url(id), title=escape(shown.name)),
            "is_mine": reader
            and shown.status in UNFINISHED
            and not reader.is_staff
            and authority.has(reader, running(id)),
            "begins_with_arena": t.definition.stages[0].is_arena,
            "is_projected": is_projected,
            "arena_ends_at": t.stage.ends_at if t.is_under_way and t.stage.arena == "open" else None,
            "is_arena": bool(t.stages) and t.stage.plan.is_arena,
            "is_a_season": t.is_a_season,
            "is_league": any(plan.round_seconds for plan in t.definition.stages),
            "next_step": None if is_projected else next_step(t, reader),
            "withdrawal": withdrawal_question(t),
            "query": sought,
            "found": [each.username for each in found[:SUGGESTIONS]],
            "only_starts": t.players > finding.LARGEST_FIELD_SCANNED,
            "found_more": len(found) > SUGGESTIONS,
            "player": player.username if player else "",
            "board": board(view, shown, version),
        }
