"""Moving tournaments on. Each step is a short transaction, so a big round never stalls a player."""

from datetime import datetime

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from duels.models import Gap
from duels.rules.span import Span
from duels.services import outages, uptime
from duels.services.chores import Chore
from ledger import backlog, clock, store
from ledger.lookout import Lookout, Moment, Queries
from ledger.models import Backlog
from tournaments import models
from tournaments.rules import check_in, commands
from tournaments.rules.progress import wanting_duels, wants_pairing
from tournaments.rules.tournament import Tournament
from tournaments.services import arenas, draws, seasons, writer

DUELS_OPENED_PER_STEP = 100  # in one transaction, which on SQLite holds up every player

_NOTHING = commands.GiveBack(())
_moving = Chore("move on tournament")


def move_all_on() -> None:
    """A step for each in turn, so that a big tournament holds up no small one."""
    if not _lookout.sees_any():
        return
    arenas.seat_bots()
    while any(_moving.do_each(_with_work(), step)):
        pass


def step(tournament_id: str) -> bool:
    """Whether there was anything to do."""
    if backlog.streams([tournament_id]):
        backlog.write_next(tournament_id)
        return True
    has_recorded = writer.record_some(tournament_id)
    if backlog.streams([tournament_id]):
        return True
    has_decided = bool(writer.run_ahead(tournament_id, _next_command))
    return bool(backlog.streams([tournament_id])) or arenas.step(tournament_id) or has_decided or has_recorded


def _next_command(t: Tournament) -> commands.Command:
    if t.status == "cancelled":
        return commands.VoidLeftovers()
    if t.status == "open" and t.awaits_roster:
        return seasons.carrying_over(t) or _NOTHING
    if t.status == "open" and (starts_at := t.definition.starts_at):
        return _before_start(t, starts_at)
    if wants_pairing(t):
        return commands.PairRound()
    wanted = sum(t.stage.plan_of(match).duels for match in wanting_duels(t, slice(DUELS_OPENED_PER_STEP)))
    ids = tuple(store.new_id() for _ in range(min(wanted, DUELS_OPENED_PER_STEP)))
    return commands.OpenDuels(ids, settings.RULES)


def _before_start(t: Tournament, starts_at: datetime) -> commands.Command:
    """Check-in ends only once it has had its full time, and a web process was up after that."""
    now = clock.now()
    if window := check_in.window(t):
        known = uptime.of_players(window.since, now)
        if known.is_down:
            return _NOTHING
        if check_in.extensions(t, giving := commands.GiveBack(known.gaps), now):
            return giving
        now = known.known_until
    if now < starts_at:
        return _NOTHING
    draw = draws.of(t)
    return commands.StartOnTime(draws.order(t, draw), outages.overlap([Span(starts_at, starts_at)]), draw)


def _with_work() -> list[str]:
    due = _due(clock.now()).values_list("id", flat=True)
    ended = writer.ended_duels().values_list("tournament_id", flat=True).distinct()
    checking_in = _with_gap_in_check_in().values_list("id", flat=True)
    return sorted({*due, *ended, *checking_in, *arenas.with_answers(), *backlog.streams()})


def _signs_of_work(now: Moment) -> Queries:
    """All that `_with_work` finds shows in one of these, and so does any arena that could seat a bot."""
    return [
        _due(now),
        writer.ended_duels(),
        _with_gap_in_check_in(),
        arenas.uncleared(),
        Backlog.objects.filter(number=Backlog.CLOSING),
    ]


def _due(now: Moment) -> QuerySet[models.Tournament]:
    return models.Tournament.objects.filter(due_at__lte=now).order_by("due_at")


def _with_gap_in_check_in() -> QuerySet[models.Tournament]:
    has_gap = Exists(Gap.objects.filter(role="web", until__gt=OuterRef("check_in_opens_at")))
    return models.Tournament.objects.filter(has_gap, status="open")


_lookout = Lookout(_signs_of_work)
