"""Carrying a schedule's players from each run into the next."""

from django.db.models import Q

from duels.players.models import Player
from duels.players.queries import among
from ledger import store
from tournaments import selectors
from tournaments.projections import TOURNAMENTS
from tournaments.rules import commands, ladder, waiting_list
from tournaments.rules.tournament import UNFINISHED, Tournament
from tournaments.services import admission


def carrying_over(t: Tournament) -> commands.CarryOver | None:
    """None while the last run is not over. One that was cancelled before it got its players is passed by."""
    source = t.follows
    while source:
        last = store.read(TOURNAMENTS, source).state
        if last.status in UNFINISHED:
            return None
        if not last.awaits_roster:
            break
        source = last.follows
    assert source  # only a run that follows another awaits a roster
    last = selectors.state(source)
    waiting = waiting_list.players(last)
    is_shut_out = Q(is_active=False) | admission.kept_out_by(t.definition)
    accounts = Player.objects.filter(is_shut_out, id__in=among([*last.field, *waiting]))
    closed = set(accounts.values_list("id", flat=True))
    promote = (t.promote if last.promote is None else last.promote) or 0  # as its own table showed
    divisions = tuple(map(tuple, ladder.next_divisions(last, promote, list(closed))))
    return commands.CarryOver(source, divisions, tuple(p for p in waiting if p not in closed))
