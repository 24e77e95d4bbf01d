"""Profiles and the leaderboard."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels import selectors
from duels.pages.refusals import or_404
from duels.pages.rows import newest, rows
from duels.players import accounts

RECENT_DUELS = 15
CHARTED_DUELS = 200
PLAYERS_ON_A_PAGE = 50


@require_safe
def profile(request: HttpRequest, username: str) -> HttpResponse:
    with or_404():
        player = accounts.find(username)
    history = selectors.rating_history(player)[-CHARTED_DUELS:]
    ratings = [point.rating - point.change for point in history[:1]] + [point.rating for point in history]
    recent = newest(selectors.search(status="finished", player=player), RECENT_DUELS)
    context = {
        "profile": selectors.profile(player),
        "is_me": player == request.user,
        "may_play": player.is_active,
        "ratings": ",".join(map(str, ratings)),
        "recent": rows(selectors.duels(recent), player.username),
    }
    return render(request, "players/profile.html", context)


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    best_first = selectors.leaderboard().order_by("-mu_change", "-player_id")
    page = Paginator(best_first, PLAYERS_ON_A_PAGE).get_page(request.GET.get("page"))
    lines = list(enumerate((selectors.profile(tally.player) for tally in page), start=page.start_index()))
    return render(request, "players/leaderboard.html", {"page": page, "lines": lines})
