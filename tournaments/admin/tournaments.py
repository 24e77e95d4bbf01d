from functools import partial
from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.http import content_disposition_header

from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.web.serving import served
from tournaments import exports, layout, models, selectors
from tournaments.admin import decisions as d
from tournaments.admin.entering import UPLOAD, EnterPlayer, FillWithBots, ImportRoster
from tournaments.admin.holding_up import holding_up
from tournaments.admin.links import GetLinks
from tournaments.admin.sharing import Share, Unshare
from tournaments.rules.rulings import RULED_STATUSES
from tournaments.rules.tournament import UNFINISHED
from tournaments.selectors.shares import organisers_of
from tournaments.services import descriptions, password_links


@admin.register(models.Tournament)
class TournamentAdmin(ConsoleAdmin):
    page_template = "admin/console/tournament.html"
    is_for_organisers = True
    creation = d.Create
    decisions = [
        *(d.Start, d.Pause, d.Resume, EnterPlayer, ImportRoster, d.Edit, d.Reseed, FillWithBots),
        *(GetLinks, Share, Unshare, d.Cancel),
        *(d.CheckIn, d.Withdraw, d.Disqualify, d.Reinstate, d.Rule),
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
        sought = request.GET.get("player", "")[:200]
        with selectors.opened(subject.id) as t:
            shown, player = selectors.tournament(subject.id), selectors.player_named(t, sought)
            query = layout.choices_in(request.GET, player.username if player else "")
            context = {
                "t": shown,
                "may_rule": shown.status in RULED_STATUSES,
                "is_unfinished": shown.status in UNFINISHED,
                "disqualified_winner": selectors.disqualified_winner(t),
                "in_admin": True,
                "first_stage": t.definition.stages[0],
                "is_live": not t.stages or t.stage.plan.is_live,
                "is_league": all(plan.round_seconds for plan in t.definition.stages),
            }

            def draw(room: layout.Room) -> str:
                view = layout.View(t, query, room, player.pk if player else None)
                parts = {
                    "stages": layout.stages(view),
                    "places": layout.places(view),
                    "entries": layout.entries(view, "entries"),
                    "leavers": layout.leavers(view),
                }
                return render_to_string("admin/console/board.html", context | parts)

            board = layout.drawn_to_fit(draw, layout.ROOMY)
        return context | {
            "board": board,
            "organisers": organisers_of(subject.id),
            "longest": descriptions.lasting(shown.longest_seconds),
            "formats": [layout.format_name(stage["format"]) for stage in shown.stages],
            "waits_for": shown.waits_for and selectors.tournament(shown.waits_for),
            "player": player,
            "query": sought,
            "holding_up": holding_up(request, subject.id, player),
            "log": sentences.latest_about("tournament", subject.id, operator_of(request)),
        }

    def export_view(self, request: HttpRequest, object_id: str, what: str) -> HttpResponse:
        tournament_id = self.subject(request, object_id).id
        if what == "links":
            export = exports.links(password_links.held(tournament_id=tournament_id, by=operator_of(request)))
        elif what == "matches":
            export = exports.export(tournament_id, "csv", "matches")
        elif what in exports.FORMATS:
            export = exports.export(tournament_id, what)
        else:
            raise Http404
        disposition = content_disposition_header(True, export.filename) or ""
        return HttpResponse(export.content, export.content_type, headers={"Content-Disposition": disposition})
