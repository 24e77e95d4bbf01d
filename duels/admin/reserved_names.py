from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import DecisionForm
from duels.players import reserved
from duels.players.models import ReservedName
from duels.services import reserved_names


class Reserve(DecisionForm):
    slug, title, reason_is = "add", "Reserve names", "private"
    about = "An account that has such a name keeps it, and operators can still give it to one."
    if_nothing_changes = "Nobody can sign up with these names as it is."
    usernames = forms.CharField(widget=forms.Textarea({"rows": 6}), help_text="One on each line.")

    def carry_out(self) -> None:
        reserved_names.reserve(usernames=self.cleaned_data["usernames"].split(), **self.signed)


class Release(DecisionForm):
    slug, title, reason_is = "release", "Release a name", "private"
    username = forms.CharField(help_text="A name that was taken away is not stored, so you have to type it.")

    def prepare(self) -> None:
        self.fields["username"].initial = self.subject and self.subject.name

    def carry_out(self) -> None:
        reserved_names.release(username=self.cleaned_data["username"], **self.signed)


@admin.register(ReservedName)
class ReservedNameAdmin(ConsoleAdmin):
    page_template = "admin/console/reserved_name.html"
    change_list_template = "admin/console/reserved_names.html"
    creation = Reserve
    decisions = [Release]
    ordering = ["-id"]

    def get_urls(self) -> list[URLPattern]:
        return [self.route("release/", self.release_view, "release"), *super().get_urls()]

    def release_view(self, request: HttpRequest) -> HttpResponse:
        """From the list, since nobody can tell which row is a name that was taken away."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self._decide(request, Release, None)

    def built_in(self) -> str:
        return ", ".join(reserved.BUILT_IN)
