from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels import selectors
from duels.pages import reasons
from duels.players import contacts
from duels.rules.settings import BOXES, CHIPS
from duels.web.serving import TABLE, served
from ledger.store import NoSuchStream


@served(TABLE)
@require_safe
def duel(request: HttpRequest, id: str) -> HttpResponse:
    """The page holds no game. Its script gets those from the event stream, and so through the gate."""
    try:
        shown = selectors.shown(selectors.visible(id, request.user.pk))
    except NoSuchStream:
        raise Http404 from None
    context = {
        "duel": shown,
        "reports_looking": contacts.exists(request.user.pk),
        "chips": CHIPS,
        "boxes": range(1, BOXES + 1),
        "translated_reasons": [(reason, reasons.translated(reason)) for reason in reasons.SERVERS_OWN],
    }
    return render(request, "duels/duel.html", context)
