"""Reporting a duel, and what operators do with reports and suspicions."""

from functools import partial

from rest_framework.request import Request
from rest_framework.response import Response

from duels.services import examining, reports, suspicions
from duels.suspicions import selectors, shapes
from duels.web.decisions import Deciding, ForOperators, Reason
from duels.web.fields import Input, Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from duels.web.views import Endpoint


class NewReport(Input):
    text = Text(
        required=False,
        allow_blank=True,
        max_length=reports.MAX_TEXT_LENGTH,
        help_text="What looks wrong. Only operators read it.",
    )


class ReportDuel(Endpoint):
    @describe(
        "duels_report", "Report it, once it is over", shapes.Reported, status=[200, 201], body=NewReport
    )
    def post(self, request: Request, id: str) -> Response:
        row, is_new = reports.report(duel_id=id, player=self.player, **read_body(request, NewReport))
        return Response(shapes.Reported(row.duel, row.at, is_new), 201 if is_new else 200)


class Suspicions(ForOperators):
    @describe("suspicions_list", "Open ones, newest first (staff)", Page[shapes.Suspicion], query=PageQuery)
    def get(self, request: Request) -> Response:
        examining.examine_some()
        rows = selectors.open_suspicions()
        return Response(page_by_position(request, lambda part: list(map(selectors.suspicion, rows[part]))))


class DismissSuspicion(Deciding):
    @describe("suspicions_dismiss", "Dismiss one (staff)", None, body=Reason, previews=True)
    def post(self, request: Request, id: int) -> Response:
        body = read_body(request, Reason)
        return self.decide(partial(suspicions.dismiss, suspicion_id=id, by=self.player, **body))


class Reports(ForOperators):
    @describe("reports_list", "Open ones, newest first (staff)", Page[shapes.Report], query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = selectors.open_reports()
        return Response(page_by_position(request, lambda part: list(map(selectors.report, rows[part]))))


class DismissReport(Deciding):
    @describe("reports_dismiss", "Dismiss one (staff)", None, body=Reason, previews=True)
    def post(self, request: Request, id: int) -> Response:
        body = read_body(request, Reason)
        return self.decide(partial(reports.dismiss, report_id=id, by=self.player, **body))
