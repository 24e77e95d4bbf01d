"""A player's fixtures, as a page and as a calendar to subscribe to."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from duels.pages.refusals import or_404
from duels.players import accounts
from duels.players.models import Player
from tournaments.selectors.fixtures import Fixture, fixtures


@require_safe
@login_required
def mine(request: HttpRequest) -> HttpResponse:
    return page(request, request.user.get_username())


@require_safe
def page(request: HttpRequest, username: str) -> HttpResponse:
    with or_404():
        player = accounts.find(username)
    context = {
        "name": player.username,
        "is_me": player == request.user,
        "fixtures": _titled(player),
        "site": request.get_host(),
    }
    return render(request, "tournaments/fixtures.html", context)


@require_safe
def calendar(request: HttpRequest, username: str) -> HttpResponse:
    """A calendar's server fetches it with no password, which it may: fixtures are public."""
    from tournaments.pages import feeds  # here, so that its library takes memory only once it is needed

    with or_404():
        player = accounts.find(username)
    return HttpResponse(feeds.calendar(player, _titled(player)), "text/calendar; charset=utf-8")


def _titled(player: Player) -> list[tuple[Fixture, str]]:
    return [(fixture, _title(fixture)) for fixture in fixtures(player)]


def _title(fixture: Fixture) -> str:
    if fixture.kind != "match":
        return _("Start") if fixture.kind == "start" else _("Arena")
    words = (
        _("Round %(round)s, against %(opponent)s")
        if fixture.opponent
        else _("Round %(round)s, opponent to be decided")
    )
    return words % {"round": fixture.round, "opponent": fixture.opponent}
