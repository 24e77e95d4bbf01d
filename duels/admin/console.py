"""The admin of a model whose rows are never edited: a list, a page for each, and decisions."""

from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from duels.admin.decisions import Decision, Links
from duels.players.accounts import password_link
from duels.players.models import Player
from duels.rules.refusals import Refusal
from ledger import store


class ConsoleAdmin(admin.ModelAdmin[Any]):
    page_template: ClassVar[str]
    creation: ClassVar[type[Decision] | None] = None
    decisions: ClassVar[list[type[Decision]]] = []
    actions = None
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.creation is not None

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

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
            if decision.has_button and decision.applies_to(subject)
        ]
        context = {"title": str(subject), "buttons": buttons, **self.page_context(request, subject)}
        return self.page(request, self.page_template, subject, context)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.creation:
            raise PermissionDenied
        return self._decide(request, self.creation, None)

    def decide_view(self, request: HttpRequest, object_id: str, slug: str) -> HttpResponse:
        for decision in self.decisions:
            if decision.slug == slug:
                return self._decide(request, decision, self.subject(request, object_id))
        raise Http404

    def page(
        self, request: HttpRequest, template: str, subject: Any, context: dict[str, Any]
    ) -> HttpResponse:
        shared = {"opts": self.opts, "subject": subject, "back": self._back(subject)}
        return TemplateResponse(request, template, self.admin_site.each_context(request) | shared | context)

    def _back(self, subject: Any) -> str:
        return self.url("change", subject.pk) if subject and subject.pk else self.url("changelist")

    def _decide(self, request: HttpRequest, decision: type[Decision], subject: Any) -> HttpResponse:
        assert isinstance(request.user, Player)
        is_sent = request.method == "POST"
        options: dict[str, Any] = {"subject": subject, "operator": request.user}
        if is_sent:
            form = tried = decision(request.POST, request.FILES, **options)
        else:
            # Where a link leaves only the reason to fill in, say at once what will change.
            form = decision(initial=request.GET.dict(), **options)
            tried = decision(request.GET.dict() | {"reason": "-"}, **options)
        context: dict[str, Any] = {"title": decision.title, "form": form}
        try:
            if tried.is_valid():
                consequences = tried.consequences()
                fingerprint = tried.fingerprint(consequences)
                if is_sent and request.POST.get("confirmed") == fingerprint:
                    return self._done(request, form)
                context |= {"consequences": consequences, "fingerprint": fingerprint}
        except Refusal as refusal:
            tried.add_refusal(refusal)
            context["refusal"] = None if is_sent else refusal.detail
        return self.page(request, "admin/console/decision.html", subject, context)

    def _done(self, request: HttpRequest, form: Decision) -> HttpResponse:
        result = form.carry_out()
        if isinstance(result, Links):
            context = {
                "title": result.title,
                "links": [(p.username, password_link(p)) for p in result.players],
            }
            return self.page(request, "admin/console/links.html", form.subject, context)
        messages.success(request, result)
        return HttpResponseRedirect(self._back(form.subject))
