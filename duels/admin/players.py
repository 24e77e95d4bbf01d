from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from duels import selectors
from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import Decision, Links, rehearsal
from duels.players import accounts, names
from duels.players.models import Player


class AddPlayers(Decision):
    slug, title, asks_reason = "add", "Add players", False
    usernames = forms.CharField(widget=forms.Textarea({"rows": 6}), help_text="One on each line.")
    staff = forms.BooleanField(required=False, label="Operators", help_text="They can use the whole admin.")

    def create(self) -> list[Player]:
        lines = self.cleaned_data["usernames"].splitlines()
        wanted = [line.strip() for line in lines if line.strip()]
        return accounts.create_players(usernames=wanted, staff=self.cleaned_data["staff"])

    def consequences(self) -> list[str]:
        with rehearsal():
            made = self.create()
        kind = "an operator's" if self.cleaned_data["staff"] else "an"
        return [f"{player} gets {kind} account, and a link to set its password." for player in made]

    def carry_out(self) -> Links:
        return Links("New accounts", self.create())


class PlayerDecision(Decision):
    asks_reason = False
    subject: Player


class PasswordLink(PlayerDecision):
    slug, title = "link", "Make a password link"

    @classmethod
    def applies_to(cls, subject: Player) -> bool:
        return subject.is_active and not subject.is_bot

    def consequences(self) -> list[str]:
        return [f"Whoever has the link can set {self.subject}'s password. The old one works until then."]

    def carry_out(self) -> Links:
        return Links("Password link", [self.subject])


class Rename(PlayerDecision):
    slug, title = "rename", "Rename"
    username = forms.CharField(label="New name")

    @classmethod
    def applies_to(cls, subject: Player) -> bool:
        return not subject.is_erased and not subject.is_bot

    def consequences(self) -> list[str]:
        with rehearsal():
            accounts.rename(player=(copy := Player.objects.get(pk=self.subject.pk)), **self.cleaned_data)
        return [f"{self.subject} becomes {copy} everywhere, past results too. The old name is free again."]

    def carry_out(self) -> str:
        accounts.rename(player=self.subject, **self.cleaned_data)
        return f"Renamed to {self.subject}."


@admin.register(Player)
class PlayerAdmin(ConsoleAdmin):
    page_template = "admin/console/player.html"
    creation = AddPlayers
    decisions = [PasswordLink, Rename]
    list_display = ["username", "rating", "is_active", "is_staff", "joined_at"]
    list_filter = ["is_active", "is_staff"]
    list_select_related = ["tally"]
    ordering = ["name_key"]
    search_fields = ["name_key"]

    def rating(self, player: Player) -> int:
        return selectors.profile(player).rating

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return queryset.filter(name_key__contains=names.key(search_term.strip())), False

    def page_context(self, request: HttpRequest, subject: Player) -> dict[str, Any]:
        recent = selectors.search(player=subject).order_by("-opened_at").values_list("id", flat=True)[:20]
        return {"profile": selectors.profile(subject), "duels": selectors.duels(list(recent))}
