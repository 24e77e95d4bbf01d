"""Holding a tournament to its `bots`. The rules cannot, since a mark is in an account and in no event."""

from collections.abc import Sequence

from django.db.models import Q

from duels.players.models import Player
from duels.players.queries import among
from duels.rules.refusals import Invalid, Refusal
from tournaments.models import Entrant
from tournaments.rules import conditions, events
from tournaments.rules.definition import Definition
from tournaments.rules.tournament import Tournament

_WAYS_IN = (events.PlayerEntered, events.PlayerWaitlisted, events.PlayerPutBack)
_BOTS = Q(is_bot=True) | Q(is_marked_bot=True)


def kept_out_by(definition: Definition) -> Q:
    """As a filter on accounts."""
    return {"allow": Q(pk__in=()), "deny": _BOTS, "only": ~_BOTS}[definition.bots]


def check(t: Tournament, decided: Sequence[events.Event]) -> None:
    """The writer asks this of every decision, so no way in goes round it."""
    if t.definition.bots == "allow":
        return
    if coming := [event.player for event in decided if isinstance(event, _WAYS_IN)]:
        unwanted = Player.objects.filter(kept_out_by(t.definition), id__in=among(coming))
        if player := unwanted.order_by("id").first():
            raise Refusal("forbidden", conditions.why_not_admitted(t.definition, player.username))


def check_edit(t: Tournament, new: Definition) -> None:
    if t.status != "open" or new.bots in ("allow", t.definition.bots):
        return
    listed = Entrant.objects.filter(tournament=t.id, status__in=("entered", "waiting"))
    unwanted = Player.objects.filter(kept_out_by(new), id__in=listed.values("player_id"))
    if player := unwanted.order_by("id").first():
        whom = "bot" if new.bots == "deny" else "person"
        why = (
            f"{player} has entered, and is a {whom}. Withdraw every {whom} first, from the waiting list too."
        )
        raise Invalid({"bots": why})
