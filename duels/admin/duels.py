from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from duels import story
from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.models import UNLISTED, Duel, Seat
from duels.players import mentions, names
from duels.players.models import Player
from duels.services import authority
from duels.shapes import Event


class DuelScreens(ConsoleAdmin):
    """The tournaments app registers it, with the decisions that a bracket must hear of."""

    page_template = "admin/console/duel.html"
    is_for_organisers = True
    list_display = ["id", "players", "status", "winner", "opened_at"]
    list_filter = ["status"]
    ordering = ["-opened_at", "-id"]
    search_fields = ["id"]
    search_help_text = "Part of a player's name, or the id of a duel or a tournament."

    def of_organiser(self, organiser: Player) -> Q:
        return Q(tournament__in=authority.run_by(organiser, "tournament").values("pk"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Duel]:
        return super().get_queryset(request).exclude(status=UNLISTED).prefetch_related("seats__player")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        key = names.key(search_term.strip())
        seated = Seat.objects.filter(player__name_key__contains=key).values("duel_id")
        return (queryset.filter(Q(id=key) | Q(tournament=key) | Q(id__in=seated)) if key else queryset), False

    def players(self, duel: Duel) -> str:
        return " v ".join(sorted(seat.player.username for seat in duel.seats.all()))

    def winner(self, duel: Duel) -> str | None:
        return next((seat.player.username for seat in duel.seats.all() if seat.outcome == "win"), None)

    def page_context(self, request: HttpRequest, subject: Duel) -> dict[str, Any]:
        told = story.tell(subject.id)
        events = [(event, _details(event, told.players)) for event in told.events]
        return {
            "title": " v ".join(told.duel.players),
            "story": told,
            "duel": told.duel,
            "events": events,
            "log": sentences.latest_about("duel", subject.id, operator_of(request)),
        }


def _details(event: Event, players: dict[str, str]) -> str:
    def worded(name: str, value: object) -> str:
        if isinstance(value, dict):
            return f"{name} ({', '.join(worded(*item) for item in value.items())})"
        if name == "reason":
            return f"reason {mentions.named(str(value), {int(id): name for id, name in players.items()})}"
        return f"{name} {players.get(str(value), value) if name in ('player', 'winner', 'by') else value}"

    return ", ".join(worded(name, value) for name, value in event.data.items() if value is not None)
