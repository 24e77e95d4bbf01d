"""One page for suspicions and players' reports."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString

from duels.admin import sentences
from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import DecisionForm
from duels.logbook import references
from duels.services import reports, suspicions
from duels.suspicions import selectors
from duels.suspicions.models import Report, Suspicion
from duels.web.paging import page_of

ROWS = 25
DUELS_IN_A_LIST = 5


class _Case(NamedTuple):
    """A suspicion, with links to its players and to the latest of its duels."""

    row: Suspicion
    charge: SafeString
    duels: list[SafeString]


def _cases(rows: Sequence[Suspicion], most_duels: int | None = None) -> list[_Case]:
    duels = [[references.to("duel", duel) for duel in row.duels[::-1][:most_duels]] for row in rows]
    charges = sentences.linked([selectors.charge(row) for row in rows])
    links = iter(sentences.linked([duel for its in duels for duel in its]))
    return [
        _Case(row, charge, [next(links) for _ in its])
        for row, charge, its in zip(rows, charges, duels, strict=True)
    ]


def _with_duels(rows: Sequence[Report]) -> list[tuple[Report, SafeString]]:
    return list(zip(rows, sentences.linked([references.to("duel", row.duel) for row in rows]), strict=True))


class DismissSuspicion(DecisionForm):
    slug, title, reason_is = "dismiss", "Dismiss this suspicion", "private"

    def carry_out(self) -> None:
        suspicions.dismiss(suspicion_id=self.subject.pk, **self.signed)


class DismissReport(DecisionForm):
    slug, title, reason_is = "dismiss", "Dismiss this report", "private"
    about = "For one that you have dealt with, or that needs nothing. Its reporter is not told."

    def carry_out(self) -> None:
        reports.dismiss(report_id=self.subject.pk, **self.signed)


@admin.register(Suspicion)
class SuspicionAdmin(ConsoleAdmin):
    page_template = "admin/console/suspicion.html"
    decisions = [DismissSuspicion]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        suspected = page_of(selectors.open_suspicions().__getitem__, ROWS, request.GET, "suspicions")
        reported = page_of(selectors.open_reports().__getitem__, ROWS, request.GET, "reports")
        context = {
            "title": "Suspicions",
            "is_past_examined": selectors.is_past_examined(),
            "suspected": suspected,
            "cases": _cases(suspected.items, DUELS_IN_A_LIST),
            "reported": reported,
            "reports": _with_duels(reported.items),
        }
        return self.page(request, "admin/console/suspicions.html", None, context)

    def page_context(self, request: HttpRequest, subject: Suspicion) -> dict[str, Any]:
        return {"cases": _cases([subject])}


@admin.register(Report)
class ReportAdmin(ConsoleAdmin):
    page_template = "admin/console/report.html"
    decisions = [DismissReport]
    list_display = ["at", "duel", "reporter"]
    list_select_related = ["reporter"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return super().get_queryset(request).filter(is_dismissed=False)

    def page_context(self, request: HttpRequest, subject: Report) -> dict[str, Any]:
        return {"reports": _with_duels([subject])}
