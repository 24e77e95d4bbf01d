from functools import partial
from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.http import content_disposition_header

from duels import wording
from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.web.paging import page_of
from duels.web.serving import served
from tournaments import exports, layout, models, selectors
from tournaments.admin import decisions as d
from tournaments.admin.entering import UPLOAD, EnterPlayer, FillWithBots, ImportRoster
from tournaments.admin.holding_up import holding_up
from tournaments.admin.links import GetLinks, links_file
from tournaments.exports import drawing
from tournaments.rules.rulings import RULED_STATUSES
from tournaments.rules.tournament import UNFINISHED

ROWS = 100


@admin.register(models.Tournament)
class TournamentAdmin(ConsoleAdmin):
    page_template = "admin/console/tournament.html"
    creation = d.Create
    decisions = [
        *(d.Start, d.Pause, d.Resume, EnterPlayer, ImportRoster, d.Edit, d.Reseed, FillWithBots),
        *(GetLinks, d.Cancel),
        *(d.CheckIn, d.Withdraw, d.Disqualify, d.Rule),
    ]
    list_display = ["name", "status", "players", "champion", "starts_at"]
    list_filter = ["status"]
    list_select_related = ["champion"]
    ordering = ["-created_at", "-id"]
    search_fields = ["name", "=id"]

    def get_urls(self) -> list[URLPattern]:
        roster_view = served(UPLOAD)(partial(self.decide_view, slug=ImportRoster.slug))
        return [
            self.route("<str:object_id>/export/<slug:what>/", self.export_view, "export"),
            self.route(f"<str:object_id>/decide/{ImportRoster.slug}/", roster_view, "roster"),
            *super().get_urls(),
        ]

    def page_context(self, request: HttpRequest, subject: models.Tournament) -> dict[str, Any]:
        full, query = selectors.full(subject.id), request.GET.get("player", "")
        player = layout.player_named(full, query)
        entries = [e for e in drawing.with_starting_seeds(full.entries) if player in ("", e.player)]
        return {
            "t": full.tournament,
            "longest": wording.duration(full.tournament.longest_seconds),
            "formats": [layout.format_name(stage["format"]) for stage in full.tournament.stages],
            "player": player,
            "query": query,
            "entries": page_of(entries.__getitem__, ROWS, request.GET, "entries"),
            "stages": layout.stages(full, player, request.GET),
            "places": layout.places(full, player, request.GET),
            "holding_up": holding_up(request, subject.id, player),
            "log": sentences.latest_about("tournament", subject.id),
            "may_rule": subject.status in RULED_STATUSES,
            "is_unfinished": subject.status in UNFINISHED,
            "in_admin": True,
        }

    def export_view(self, request: HttpRequest, object_id: str, what: str) -> HttpResponse:
        tournament_id = self.subject(request, object_id).id
        if what == "links":
            export = links_file(tournament_id, operator_of(request))
        elif what == "matches":
            export = exports.export(tournament_id, "csv", "matches")
        elif what in exports.FORMATS:
            export = exports.export(tournament_id, what)
        else:
            raise Http404
        disposition = content_disposition_header(True, export.filename) or ""
        return HttpResponse(export.content, export.content_type, headers={"Content-Disposition": disposition})
