"""How the operators' log names and finds tournaments, schedules, webhooks and chats."""

from django.db.models import Q, QuerySet

from duels.logbook.references import Referent
from ledger.outbox.models import Webhook
from tournaments.models import Chat, Schedule, Share, Tournament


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


def _shared_with(player: int) -> list[str]:
    return list(Share.objects.filter(player=player).values_list("subject", flat=True))


def _tournaments_of(player: int) -> QuerySet[Tournament]:
    shared = _shared_with(player)
    return Tournament.objects.filter(Q(id__in=shared) | Q(schedule__in=shared))


TOURNAMENT = _referent(Tournament)._replace(run_by=_tournaments_of)
SCHEDULE = _referent(Schedule)._replace(
    run_by=lambda player: Schedule.objects.filter(id__in=_shared_with(player))
)
WEBHOOK, CHAT = _nameless(Webhook), _nameless(Chat)
