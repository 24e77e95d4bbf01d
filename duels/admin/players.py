from typing import Any, ClassVar
from urllib.parse import quote

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from duels import selectors
from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.admin.decisions import DecisionForm, Reason
from duels.players import names
from duels.players.models import Player
from duels.services import credentials, players

LATEST_DUELS = 20


class AddPlayers(DecisionForm):
    slug, title, reason_is = "add", "Add players", "none"
    usernames = forms.CharField(widget=forms.Textarea({"rows": 6}), help_text="One on each line.")
    staff = forms.BooleanField(required=False, label="Operators", help_text="They can use the whole admin.")
    bot = forms.BooleanField(
        required=False,
        label="Bots",
        help_text="For programs that play through the API. They are marked for good, and rated apart.",
    )

    def field_named(self, name: str) -> str:
        return "usernames"

    def carry_out(self) -> object:
        wanted = [line.strip() for line in self.cleaned_data["usernames"].splitlines() if line.strip()]
        staff, bot = self.cleaned_data["staff"], self.cleaned_data["bot"]
        return players.add(usernames=wanted, staff=staff, bot=bot, by=self.operator)


class AccountDecision(DecisionForm):
    """About a person's account that has not been erased."""

    reason_is: ClassVar[Reason] = "private"
    subject: Player

    @classmethod
    def obstacle(cls, subject: Player, operator: Player) -> str | None:
        if subject.is_erased:
            return "This account was erased, which cannot be undone."
        return "This is one of the server's own bots. It can only be banned." if subject.is_bot else None


class PasswordLink(AccountDecision):
    slug, title = "link", "Make a password link"

    @classmethod
    def obstacle(cls, subject: Player, operator: Player) -> str | None:
        return super().obstacle(subject, operator) or credentials.obstacle_to_link(subject, operator)

    def carry_out(self) -> object:
        return credentials.make_link(player=self.subject, **self.signed)


def take_away_field() -> forms.BooleanField:
    return forms.BooleanField(
        required=False,
        label="Take the present name away",
        help_text="For an abusive name. No account can get it again, or one that looks like it.",
    )


class Rename(AccountDecision):
    slug, title = "rename", "Rename"
    username = forms.CharField(label="New name")
    take_away = take_away_field()

    def carry_out(self) -> None:
        players.rename(player=self.subject, by=self.operator, **self.cleaned_data)


class Unban(DecisionForm):
    slug, title, reason_is = "unban", "Lift the ban", "private"

    @classmethod
    def obstacle(cls, subject: Player, operator: Player) -> str | None:
        if subject.is_erased:
            return "This account was erased, which cannot be undone."
        return f"{subject} is not banned." if subject.is_active else None

    def carry_out(self) -> None:
        players.unban(player=self.subject, **self.signed)


class PlayerScreens(ConsoleAdmin):
    """The tournaments app registers it, with the decisions that withdraw a player."""

    page_template = "admin/console/player.html"
    creation = AddPlayers
    decisions = [PasswordLink, Rename, Unban]
    list_display = ["username", "rating", "is_active", "role", "bot", "joined_at"]
    list_filter = ["is_active", "is_staff", "is_organiser", "is_marked_bot"]
    list_select_related = ["tally"]
    ordering = ["name_key"]
    search_fields = ["name_key"]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Every name in the admin is a link to here, so an organiser is led on to the public profile."""
        is_read = (
            request.method == "GET" and object_id.isascii() and object_id.isdigit() and len(object_id) < 18
        )
        if is_read and not request.user.is_staff:
            return HttpResponseRedirect(f"/players/{quote(get_object_or_404(Player, id=object_id).username)}")
        return super().change_view(request, object_id)

    def rating(self, player: Player) -> int:
        return selectors.profile(player).rating

    def bot(self, player: Player) -> str:
        return player.kind_of_bot

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return queryset.filter(name_key__contains=names.key(search_term.strip())), False

    def page_context(self, request: HttpRequest, subject: Player) -> dict[str, Any]:
        recent = selectors.search(player=subject).order_by("-opened_at").values_list("id", flat=True)
        return {
            "profile": selectors.profile(subject),
            "duels": selectors.duels(list(recent[:LATEST_DUELS])),
            "is_opponent": not subject.is_bot
            and subject.pk in credentials.opponents_of(operator_of(request)),
            "log": sentences.latest_about("player", subject.pk, operator_of(request)),
        }
