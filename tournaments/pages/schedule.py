"""A schedule's page: when it runs, its tournaments and its season."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from duels.pages.refusals import or_404
from duels.web.paging import page_of
from tournaments import selectors
from tournaments.pages.listings import listings
from tournaments.shapes import SeasonStanding

RUNS_LISTED = 20
PLAYERS_LISTED = 50


class Days(forms.Form):
    since = forms.DateField(required=False)
    until = forms.DateField(required=False)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", _("The last day is before the first."))


@require_safe
def page(request: HttpRequest, id: str) -> HttpResponse:
    with or_404():
        row = selectors.schedule(id)
    days, newest_first = (
        Days(request.GET),
        selectors.search().filter(schedule=id).order_by("-starts_at", "-id"),
    )
    runs = page_of(lambda part: newest_first[part], RUNS_LISTED, request.GET, "page-runs")

    def season(part: slice) -> list[SeasonStanding]:
        return selectors.part_of_season(row, part, **days.cleaned_data) if days.is_valid() else []

    context = {
        "schedule": selectors.shown_schedule(row),
        "runs": runs,
        "listings": listings(runs, request.user.pk),
        "days": days,
        "season": page_of(season, PLAYERS_LISTED, request.GET, "page-season"),
        "me": request.user.get_username(),
    }
    return render(request, "tournaments/schedule.html", context)
