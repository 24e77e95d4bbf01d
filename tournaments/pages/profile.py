"""A player's page: their rating, their duels and their places in tournaments."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels import selectors as duel_selectors
from duels.models import Tally
from duels.pages.refusals import or_404
from duels.pages.rows import past_duels, rows
from duels.players import accounts
from duels.web.paging import page_of
from tournaments import selectors

LISTED = 15
CHARTED_DUELS = 200


@require_safe
def page(request: HttpRequest, username: str) -> HttpResponse:
    with or_404():
        player = accounts.find(username)
    history = duel_selectors.rating_history(player, last=CHARTED_DUELS)
    ratings = [point.rating - point.change for point in history[:1]] + [point.rating for point in history]
    duels = page_of(lambda part: past_duels(player)[part], LISTED, request.GET, "page-duels")
    context = {
        "profile": duel_selectors.profile(player),
        "tally": getattr(player, "tally", Tally()),
        "is_me": player == request.user,
        "is_servers_bot": player.is_bot,
        "may_play": player.is_active,
        "ratings": ",".join(map(str, ratings)),
        "charted": len(history),
        "duels": duels,
        "rows": rows(duel_selectors.duels(duels.items), player.username),
        "places": page_of(lambda part: selectors.places(player)[part], LISTED, request.GET, "page-places"),
    }
    return render(request, "tournaments/profile.html", context)
