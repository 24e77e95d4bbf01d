"""The worker's part in an arena: making matches of its duels, ending it, and seating its bots."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet

from duels.players.models import Player
from duels.projections import DUELS
from duels.rules import commands as duel_commands
from duels.rules.refusals import Refusal
from duels.services import uptime
from duels.services import writer as duel_writer
from duels.services.chores import Chore
from ledger import clock, store
from ledger.locks import writing
from tournaments import models
from tournaments.projections import TOURNAMENTS
from tournaments.rules import arena, commands
from tournaments.rules.progress import DUELS_VOIDED_AT_A_TIME
from tournaments.rules.tournament import Tournament
from tournaments.selectors import arenas
from tournaments.services import seats, writer
from tournaments.storage import answered

SEATS_PER_STEP = 100  # in one transaction, which on SQLite holds up every player
BOTS_REST = timedelta(seconds=5)  # between duels, or they would play as fast as the machine can

_seating = Chore("seat the bots of arena")


def uncleared() -> QuerySet[models.Tournament]:
    """The arenas that are open, or have ended and may still have duels without a match."""
    return models.Tournament.objects.filter(due_at__isnull=False, arena_ends_at__isnull=False)


def with_answers() -> list[str]:
    return [id for id in uncleared().values_list("id", flat=True) if _answers_in(id)]


def step(tournament_id: str) -> bool:
    """Whether there was anything to do."""
    t = store.read(TOURNAMENTS, tournament_id).state
    if arena.status(t) not in ("open", "ended"):
        return False
    has_moved = _end(t) if arena.status(t) == "open" else _void_unanswered(t)
    return bool(writer.run_ahead(t.id, _next_command)) or has_moved


def _next_command(t: Tournament) -> commands.Command:
    """All of it is read at one moment, so no duel is missed on its way from unanswered to answered."""
    duels = store.read_states(DUELS, _answers_in(t.id)).values()
    if not duels and not arenas.unanswered(t.id).exists():
        return commands.ClearArena()
    in_order = sorted(duels, key=lambda duel: (duel.answered_at, duel.id))
    return commands.AddAnswers(tuple(commands.Answer(d.id, (d.players[0], d.players[1])) for d in in_order))


def _answers_in(tournament_id: str) -> set[str]:
    waiting = answered.without_match().filter(tournament=tournament_id).order_by("since")
    return set(waiting.values_list("duel_id", flat=True)[:SEATS_PER_STEP])


def _end(t: Tournament) -> bool:
    """Only once a web process was up after its end, which a gap would have moved."""
    now, due_at = clock.now(), arena.due_at(t)
    if not due_at or now < due_at:
        return False
    known = uptime.of_players(t.created_at, now)
    if t.status != "cancelled" and (known.is_down or known.known_until < due_at):
        return False
    with writing():
        tournament = writer.LockedTournament(t.id)
        seats.lock_arena(t.id)
        return bool(tournament.run(commands.EndArena(known.gaps)))


def _void_unanswered(t: Tournament) -> bool:
    """Of a cancelled arena. Its matches' duels are voided as any tournament's are."""
    if not (note := t.cancellation):
        return False
    duels = list(arenas.unanswered(t.id).values_list("duel_id", flat=True)[:DUELS_VOIDED_AT_A_TIME])
    for duel_id in duels:
        with suppress(Refusal):  # it has just lapsed
            duel_writer.run(duel_id, duel_commands.Void(note))
    return bool(duels)


def seat_bots() -> None:
    """A bot then plays its game as in any tournament."""
    running = models.Tournament.objects.filter(status="running", arena_ends_at__isnull=False)
    _seating.do_each(running.values_list("id", flat=True), _seat_bots)


def _seat_bots(tournament_id: str) -> None:
    crew = list(Player.objects.filter(is_bot=True, is_active=True).values_list("id", flat=True))
    entered = models.Entry.objects.filter(tournament=tournament_id, player__in=crew)
    if ids := list(entered.values_list("player_id", flat=True)):
        rested = set(ids) - arenas.busy_since(tournament_id, ids, clock.now() - BOTS_REST)
        for bot in Player.objects.filter(id__in=rested).order_by("id"):
            with suppress(Refusal):
                seats.play(tournament_id=tournament_id, player=bot)
