"""The admin's first page: what needs attention."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from duels import selectors as duel_selectors
from duels.admin import sentences
from duels.admin.console import operator_of
from duels.logbook import entries as log
from duels.models import Outage
from duels.services import authority
from duels.suspicions.selectors import open_reports, open_suspicions
from duels.web.paging import page_of
from ledger import clock
from tournaments import selectors
from tournaments.admin.holding_up import holding_up
from tournaments.selectors.timetables import shown_schedules

ROWS = 12


def front_page(request: HttpRequest) -> HttpResponse:
    now, swept_at = clock.now(), duel_selectors.last_sweep()
    reader = operator_of(request)
    unfinished = selectors.search(unfinished=True) & authority.run_by(reader, "tournament")
    unfinished = unfinished.order_by("starts_at", "created_at", "id")
    outages = Outage.objects.filter(until__gt=now - timedelta(days=7))
    lists: dict[str, QuerySet[Any]] = {
        "running": unfinished.exclude(status="open"),
        "coming": unfinished.filter(status="open"),
        "outages": outages.order_by("-until", "-id") if reader.is_staff else outages.none(),
        "schedules": authority.run_by(reader, "schedule").exclude(next_slot=None).order_by("name", "id"),
    }
    pages = {name: page_of(rows.__getitem__, ROWS, request.GET, name) for name, rows in lists.items()}
    reasons = sentences.linked([outage.reason for outage in pages["outages"]])
    context = {
        "title": "What needs attention",
        "swept_at": swept_at,
        "is_sweeping": swept_at and now - swept_at < timedelta(seconds=duel_selectors.SWEEP_FRESH_SECONDS),
        "has_suspicions": reader.is_staff and (open_suspicions().exists() or open_reports().exists()),
        "holding_up": holding_up(request),
        "next_runs": shown_schedules(pages["schedules"].items),
        "outage_reasons": zip(pages["outages"], reasons, strict=True),
        "log": sentences.lines(log.newest().filter(sentences.shown_to(reader))[:5]),
    }
    return TemplateResponse(
        request, "admin/console/front_page.html", admin.site.each_context(request) | context | pages
    )
