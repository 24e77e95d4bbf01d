"""How the operators' log names and finds tournaments and schedules."""

from django.db.models import Q

from duels.logbook.references import Referent
from tournaments.models import Schedule, Tournament


def _referent(model: type[Tournament] | type[Schedule]) -> Referent:
    return Referent(
        model,
        lambda ids: dict(model.objects.filter(id__in=ids).values_list("id", "name")),
        lambda text: model.objects.filter(Q(id=text) | Q(name__icontains=text)),
    )


TOURNAMENT, SCHEDULE = _referent(Tournament), _referent(Schedule)
