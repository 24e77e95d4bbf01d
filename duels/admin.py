from typing import Any

import msgspec
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from duels import models, selectors, visibility
from duels.players.models import Player


class ReadOnly(admin.ModelAdmin[Any]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Player)
class PlayerAdmin(ReadOnly):
    list_display = ["username", "is_staff", "is_active", "joined_at"]
    fields = ["username", "is_staff", "is_active", "joined_at"]
    search_fields = ["username"]


@admin.register(models.Duel)
class DuelAdmin(ReadOnly):
    list_display = ["id", "status", "tournament", "opened_at"]
    list_filter = ["status"]
    ordering = ["-opened_at"]
    fields = ["id", "status", "tournament", "opened_at", "as_anyone_sees_it"]

    def as_anyone_sees_it(self, row: models.Duel) -> str:
        duel = selectors.state(row.id)
        names = selectors.names_in([duel])
        shown = [visibility.show_duel(duel, names), *visibility.show_games(duel, names, viewer=None)]
        return format_html("<pre>{}</pre>", msgspec.json.format(msgspec.json.encode(shown)).decode())
