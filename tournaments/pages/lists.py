"""The whole of each list that the lobby begins."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from duels import selectors as duel_selectors
from duels.pages.rows import rows
from duels.web.paging import page_of
from tournaments import selectors
from tournaments.pages.listings import listings
from tournaments.rules.tournament import UNDER_WAY

LISTED = 25


@require_safe
def duels(request: HttpRequest) -> HttpResponse:
    tabs = {"open": _("Open tables"), "active": _("Duels to watch")}
    status = _chosen(request, tabs)
    found = selectors.open_tables() if status == "open" else selectors.duels_to_watch()
    page = page_of(lambda part: found.values_list("id", flat=True)[part], LISTED, request.GET)
    lines = rows(duel_selectors.duels(page.items), request.user.get_username())
    context = {"tabs": tabs, "status": status, "page": page, "rows": lines}
    return render(request, "tournaments/duels.html", context)


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    tabs = {
        "all": _("All"),
        "open": _("Coming up"),
        "running": _("Live"),
        "finished": _("Finished"),
        "cancelled": _("Cancelled"),
    }
    status, found = _chosen(request, tabs), selectors.search().order_by("-created_at", "-id")
    if status != "all":
        found = found.filter(status__in=UNDER_WAY if status == "running" else [status])
    page = page_of(lambda part: found[part], LISTED, request.GET)
    context = {"tabs": tabs, "status": status, "page": page, "listings": listings(page, request.user.pk)}
    return render(request, "tournaments/tournaments.html", context)


@require_safe
def schedules(request: HttpRequest) -> HttpResponse:
    page = page_of(selectors.schedules, LISTED, request.GET)
    return render(request, "tournaments/schedules.html", {"page": page})


def _chosen(request: HttpRequest, tabs: dict[str, str]) -> str:
    status = request.GET.get("status", "")
    return status if status in tabs else next(iter(tabs))
