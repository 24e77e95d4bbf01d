from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from duels.admin import sentences
from duels.admin.console import ConsoleAdmin, operator_of
from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.logbook.references import REFERENTS
from duels.players import links
from duels.players.models import PasswordLink, Player
from duels.services.credentials import links_held
from duels.web.paging import page_of

ENTRIES_ON_A_PAGE = 50
ROWS = 100


@admin.register(LogEntry)
class LogAdmin(ConsoleAdmin):
    page_template = "admin/console/log_entry.html"
    is_for_organisers = True

    def of_organiser(self, organiser: Player) -> Q:
        return sentences.shown_to(organiser)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Paged by id, since counting the entries would cost more the older the site is."""
        query, before = request.GET.get("q", "")[:200], request.GET.get("before", "")
        kind = next((kind for kind in REFERENTS if request.GET.get(kind)), None)
        found = log.about(kind, request.GET[kind]) if kind else log.search(query)
        found = found.filter(sentences.shown_to(operator_of(request)))
        if before.isascii() and before.isdigit():
            found = found.filter(id__lt=int(before[:18]))
        entries = list(found[: ENTRIES_ON_A_PAGE + 1])
        context = {
            "title": "Log",
            "query": query,
            "log": sentences.lines(entries[:ENTRIES_ON_A_PAGE]),
            "older": entries[ENTRIES_ON_A_PAGE - 1].pk if len(entries) > ENTRIES_ON_A_PAGE else None,
        }
        return self.page(request, "admin/console/log.html", None, context)

    def page_context(self, request: HttpRequest, subject: LogEntry) -> dict[str, Any]:
        line = sentences.lines([subject], most=0)[0]
        said = subject.what.split("\n")

        def held(part: slice) -> Iterable[PasswordLink]:
            return islice(links_held(operator_of(request), key=subject.key), part.start, part.stop)

        return {
            "line": line,
            "changes": page_of(lambda part: sentences.linked(said[part]), ROWS, request.GET, "changes"),
            "links": page_of(lambda part: map(_with_url, held(part)), ROWS, request.GET, "links"),
            "done": sentences.page_of(subject.about) or "/admin/",
        }


def _with_url(link: PasswordLink) -> tuple[Player, str]:
    return link.player, links.url(link)
