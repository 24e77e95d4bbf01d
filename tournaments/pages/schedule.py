"""A schedule's page: when it runs, its tournaments and its season."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from duels.pages.refusals import or_404
from tournaments import layout, selectors
from tournaments.pages.listings import listings

LISTED = 20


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
    days, me = Days(request.GET), request.user.get_username()
    season = selectors.season(row, **days.cleaned_data) if days.is_valid() else []
    context = {
        "schedule": selectors.shown_schedule(row),
        "listings": listings(selectors.search().filter(schedule=id).order_by("-starts_at")[:LISTED]),
        "days": days,
        "season": [line for at, line in enumerate(season) if at < layout.MAX_LINES or line.player == me],
        "me": me,
    }
    return render(request, "tournaments/schedule.html", context)
