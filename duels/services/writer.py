"""The one write path: lock the stream, read the clock, end what is overdue, decide, append, project."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from duels import selectors
from duels.players.models import Player
from duels.projections import DUELS
from duels.rules import commands, referee
from duels.rules.draft import Draft
from duels.rules.duel import Duel, evolve
from duels.rules.events import DuelFinished, Event, PlayerJoined, RatingRefunded, RatingReversed
from duels.rules.refusals import Refusal
from duels.rules.span import Span
from duels.services import ratings, seating, seeds, uptime
from ledger import clock, store
from ledger.locks import lock_name, writing


class LockedDuel:
    """A duel that nobody else can change until the transaction ends."""

    def __init__(self, head: store.Head[Duel], now: datetime, seed: bytes) -> None:
        self._head = head
        self._seed = seed
        self.now = now

    @property
    def state(self) -> Duel:
        return self._head.state

    def run(self, command: commands.Command) -> Duel:
        was_over = self.state.is_over
        events = self._with_ratings(self._decide(self.state, command))
        self._head.append(events, self.now)
        if self.state.is_over and not was_over:
            seeds.forget(self.state.id)
        return self.state

    def _decide(self, duel: Duel, command: commands.Command) -> list[Event]:
        return referee.decide(duel, command, self.now, self._seed)

    def _with_ratings(self, events: list[Event]) -> list[Event]:
        """Whatever moves a rating first records where it stood, so that an audit can follow it."""
        types = set(map(type, events))
        if types & {RatingReversed, RatingRefunded}:
            return self._decide(self.state, commands.ReadRatings(ratings.read(self.state.players))) + events
        if types & {PlayerJoined, DuelFinished}:
            draft = Draft(self.state, evolve)
            draft.emit(*events)
            for command in ratings.assessment(draft.state, self.now):
                draft.emit(*self._decide(draft.state, command))
            return draft.events
        return events

    def give_back(self) -> uptime.Uptime:
        known = uptime.of_duel(self.state, self.now)
        self.run(commands.GiveBack(known.gaps))
        return known

    def end_overdue(self, *, unless_in_doubt: bool = False) -> None:
        """A player's request leaves no doubt that the site is up. Anything else must wait for a pulse."""
        if not referee.is_overdue(self.state, self.now):
            return
        must_wait = self.give_back().leaves_in_doubt(self.state, self.now) and unless_in_doubt
        if referee.is_overdue(self.state, self.now) and not must_wait:
            self.run(overdue_command(self.state))


def overdue_command(duel: Duel) -> commands.EndOverdue:
    window = duel.start_window
    if not window or not duel.tournament or duel.in_arena:
        return commands.EndOverdue()
    if not duel.closing:
        return commands.EndOverdue(selectors.is_anyone_busy(duel.yet_to_start, window))
    # A closing is known long before, so only the match's own games excuse missing it, and only at the end.
    is_owed_a_window = duel.games or window.until > duel.closing.until
    since = window.until - timedelta(seconds=duel.rules.start_seconds if is_owed_a_window else 0)
    return commands.EndOverdue(selectors.is_busy_in_match(duel, Span(since, window.until)))


def create(opening: commands.Open) -> LockedDuel:
    now, seed = clock.now(), seeds.make(opening.duel)
    head = store.create(DUELS, opening.duel, referee.open_duel(opening, now, seed), now)
    return LockedDuel(head, now, seed)


def create_many(openings: Sequence[commands.Open]) -> None:
    now, made = clock.now(), seeds.make_many(opening.duel for opening in openings)
    store.create_many(DUELS, {o.duel: referee.open_duel(o, now, made[o.duel]) for o in openings}, now)


def lock(duel_id: str, *, wait: bool = True) -> LockedDuel:
    head = store.lock(DUELS, duel_id, wait=wait)
    # The clock is read after the wait for the lock, so that waiting can never buy time.
    return LockedDuel(head, clock.now(), seeds.of(head.state))


@contextmanager
def changing(duel_id: str, *, to_seat: Player | None = None, in_lobby: bool = False) -> Iterator[LockedDuel]:
    """One transaction on one duel. What was overdue stays ended even if the block then refuses."""
    refusal = None
    with writing():
        if in_lobby:
            lock_lobby()
        if to_seat:
            seating.lock(to_seat)
        duel = lock(duel_id)
        duel.end_overdue()
        try:
            yield duel
        except Refusal as error:
            refusal = error
    if refusal:
        raise refusal


def run(duel_id: str, command: commands.Command) -> Duel:
    with changing(duel_id) as duel:
        return duel.run(command)


def lock_lobby() -> None:
    """For programs written against release 0.1.0. The server's own locks for seats are in `seating`."""
    lock_name("lobby")
