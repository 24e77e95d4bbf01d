from django.contrib import admin
from django.utils.html import format_html

from duels.admin import ReadOnly
from tournaments import drawing, models, selectors


@admin.register(models.Tournament)
class TournamentAdmin(ReadOnly):
    list_display = ["name", "status", "players", "champion", "starts_at"]
    list_filter = ["status"]
    list_select_related = ["champion"]
    search_fields = ["name"]
    ordering = ["-created_at"]
    fields = ["id", "name", "status", "players", "champion", "starts_at", "bracket"]

    def bracket(self, row: models.Tournament) -> str:
        return format_html(
            "<pre>{}</pre>", "\n".join(drawing.stage(selectors.matches(selectors.state(row.id))))
        )
