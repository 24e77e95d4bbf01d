from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels import selectors
from duels.models import ESTABLISHED_OPPONENTS
from duels.web.paging import page_of

PLAYERS_ON_A_PAGE = 50


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    shows_all, bots = request.GET.get("show") == "all", request.GET.get("bots") == "true"
    best_first = selectors.leaderboard(established=not shows_all, bots=bots).order_by(
        "-mu_change", "-player_id"
    )
    page = page_of(lambda part: best_first[part], PLAYERS_ON_A_PAGE, request.GET)
    lines = [(at, selectors.profile(tally.player), tally) for at, tally in enumerate(page, page.start + 1)]
    context = {
        "page": page,
        "lines": lines,
        "shows_all": shows_all,
        "bots": bots,
        "opponents": ESTABLISHED_OPPONENTS,
    }
    return render(request, "players/leaderboard.html", context)
