"""How the operators' log names and finds tournaments, schedules, webhooks and chats."""

from django.db.models import Q

from duels.logbook.references import Referent
from ledger.outbox.models import Webhook
from tournaments.models import Chat, Schedule, Tournament


def _referent(model: type[Tournament] | type[Schedule]) -> Referent:
    return Referent(
        model,
        lambda ids: dict(model.objects.filter(id__in=ids).values_list("id", "name")),
        lambda text: model.objects.filter(Q(id=text) | Q(name__icontains=text)),
    )


def _nameless(model: type[Webhook] | type[Chat]) -> Referent:
    return Referent(
        model,
        lambda ids: {row.id: str(row) for row in model.objects.filter(id__in=ids)},
        lambda text: model.objects.filter(id=text),
    )


TOURNAMENT, SCHEDULE = _referent(Tournament), _referent(Schedule)
WEBHOOK, CHAT = _nameless(Webhook), _nameless(Chat)
