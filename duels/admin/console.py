"""The admin of a model whose rows are never edited: a list, a page for each, and decisions."""

from functools import partial
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from duels.admin import confirmation, sentences
from duels.admin.confirmation import Review, Ticket
from duels.admin.decisions import DecisionForm
from duels.logbook.models import LogEntry
from duels.players import links
from duels.players.models import Player
from duels.services import authority, batches
from ledger import store


def operator_of(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player)
    return request.user


class ConsoleAdmin(admin.ModelAdmin[Any]):
    page_template: ClassVar[str]
    creation: ClassVar[type[DecisionForm] | None] = None
    decisions: ClassVar[list[type[DecisionForm]]] = []
    is_for_organisers: ClassVar[bool] = False
    actions = None
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def of_organiser(self, organiser: Player) -> Q:
        """The rows that they see, if these screens are for organisers too."""
        return Q(pk__in=authority.run_by(organiser, str(self.opts.model_name)).values("pk"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        if not self.has_view_permission(request):
            raise PermissionDenied
        rows, player = super().get_queryset(request), operator_of(request)
        return rows if player.is_staff else rows.filter(self.of_organiser(player))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        player = request.user
        return player.is_staff or (
            isinstance(player, Player) and player.is_organiser and self.is_for_organisers
        )

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.creation is not None and self.has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would filter by any column, and so give away a password's hash or a hidden game's deadline.
        return lookup in (f"{name}__exact" for name in self.list_filter)

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        listing = super().get_changelist_instance(request)
        if not listing.query and not listing.has_active_filters:
            listing.full_result_count = listing.result_count  # or it offers to "show all"
        return listing

    def page_context(self, request: HttpRequest, subject: Any) -> dict[str, Any]:
        return {}

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("<str:object_id>/decide/<slug:slug>/", self.decide_view, "decide"),
            *super().get_urls(),
        ]

    def route(self, pattern: str, view: Any, name: str) -> URLPattern:
        name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        route: URLPattern = path(pattern, self.admin_site.admin_view(view), name=name)
        return route

    def url(self, name: str, *arguments: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{name}", args=arguments)

    def subject(self, request: HttpRequest, object_id: str) -> Any:
        found = self.get_object(request, unquote(object_id)) if store.is_id(object_id) else None
        if found is None:
            raise Http404
        return found

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": str(self.opts.verbose_name_plural).capitalize()})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            raise PermissionDenied
        subject = self.subject(request, object_id)
        buttons = [
            (decision.title, self.url("decide", subject.pk, decision.slug))
            for decision in self.decisions
            if decision.has_button and not decision.obstacle(subject, operator_of(request))
        ]
        context = {"title": str(subject), "buttons": buttons, **self.page_context(request, subject)}
        return self.page(request, self.page_template, subject, context)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.creation or not self.has_add_permission(request):
            raise PermissionDenied
        return self._decide(request, self.creation, None)

    def decide_view(self, request: HttpRequest, object_id: str, slug: str) -> HttpResponse:
        decision = next((decision for decision in self.decisions if decision.slug == slug), None)
        try:
            subject = self.subject(request, object_id)
        except Http404:  # the first of a double tap may have removed it
            if entry := confirmation.done(Ticket.sent_with(request), request.user.pk):
                return self._done(request, entry)
            raise
        if not decision:
            raise Http404
        return self._decide(request, decision, subject)

    def page(
        self, request: HttpRequest, template: str, subject: Any, context: dict[str, Any]
    ) -> HttpResponse:
        shared = {"opts": self.opts, "subject": subject, "back": self._back(subject)}
        return TemplateResponse(request, template, self.admin_site.each_context(request) | shared | context)

    def _back(self, subject: Any) -> str:
        return self.url("change", subject.pk) if subject and subject.pk else self.url("changelist")

    def _decide(self, request: HttpRequest, decision: type[DecisionForm], subject: Any) -> HttpResponse:
        operator, sent = operator_of(request), Ticket.sent_with(request)
        form = partial(decision, subject=subject, operator=operator)
        context: dict[str, Any] = {"title": decision.title}
        outcome: LogEntry | Review
        if obstacle := decision.obstacle(subject, operator):
            outcome = confirmation.done(sent, operator.pk) or Review()
            context["refusals"] = [obstacle]
        elif request.method == "POST":
            context["form"] = filled = form(request.POST, request.FILES)
            outcome = confirmation.confirm(filled, sent) if sent else confirmation.review(filled)
        else:
            # Where a link leaves only the reason to fill in, say at once what will change.
            tried = form(request.GET.dict() | {"reason": "-"})
            outcome = confirmation.review(tried)
            context["form"] = form(initial=request.GET.dict())
            context["refusals"] = tried.non_field_errors()
        if isinstance(outcome, LogEntry):
            download = None if batches.is_unfinished(outcome) else decision.download(subject)
            return HttpResponseRedirect(download) if download else self._done(request, outcome)
        context |= {"review": outcome, "consequences": sentences.linked(outcome.told)}
        return self.page(request, "admin/console/decision.html", subject, context)

    def _done(self, request: HttpRequest, entry: LogEntry) -> HttpResponse:
        if batches.is_unfinished(entry) or any(links.each_working(key=entry.key)):
            return HttpResponseRedirect(reverse("admin:logbook_logentry_change", args=[entry.pk]))
        messages.success(request, f"{entry.title}: done.")
        return HttpResponseRedirect(sentences.page_of(entry.about) or self.url("changelist"))
