"""A duel: two games on one deal. Its state is a fold over its events."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duels.rules import events as e
from duels.rules.game import Game
from duels.rules.game import evolve as evolve_game
from duels.rules.rating_steps import RatingStep, moved
from duels.rules.settings import Rules
from duels.rules.span import Span

SEATS = 2
Status = Literal["open", "active", "finished", "cancelled"]
SeatStatus = Literal["waiting", "playing", "finished", "no_show"]
InvitationStatus = Literal["pending", "accepted", "declined", "lapsed"]


class Duel(Struct, frozen=True, omit_defaults=True):
    id: str
    opened_at: datetime
    rules: Rules
    commitment: str
    players: tuple[e.PlayerId, ...]
    quick: bool = False
    for_rating: bool = False
    tournament: str | None = None
    invitation: e.PlayerInvited | None = None  # while it holds the seat
    window: Span | None = None  # to start in or, while a seat is free, to fill it
    client_seed: str = ""
    games: tuple[Game, ...] = ()  # in the order they started
    no_shows: tuple[e.StartMissed, ...] = ()
    closed_as: Literal["finished", "cancelled"] | None = None
    ended_at: datetime | None = None
    winner: e.PlayerId | None = None
    server_seed: str | None = None
    rating_changes: tuple[e.RatingChange, ...] = ()  # as they stand, after any refund
    past_invitation: tuple[e.PlayerInvited, InvitationStatus] | None = None
    cancelled_by: e.PlayerId | None = None
    voided: e.Note | None = None
    new_credentials: tuple[e.PlayerId, ...] = ()
    rules_version: int = 1
    resumed_at: datetime | None = None  # the end of the last gap whose time was given back
    closing: Span | None = None  # see `ClosingSet`
    in_arena: bool = False
    answered_at: datetime | None = None  # when the arena gave the second seat
    rating_steps: tuple[RatingStep, ...] = ()
    assessment: e.RatingAssessed | None = None
    by_marked_bot: bool = False  # see `OpenedByMarkedBot`

    @property
    def status(self) -> Status:
        return self.closed_as or ("active" if self.is_full else "open")

    @property
    def is_full(self) -> bool:
        return len(self.players) == SEATS

    @property
    def is_over(self) -> bool:
        return self.closed_as is not None

    @property
    def is_unanswered(self) -> bool:
        """An arena's duel with one player, of which nobody else may know."""
        return self.in_arena and not self.is_full

    @property
    def is_rated(self) -> bool:
        """Before its end, a duel is assessed only to say that it will be unrated."""
        return bool(self.rating_changes) if self.is_over else self.for_rating and not self.assessment

    @property
    def refunded(self) -> list[e.PlayerId]:
        return [each.player for step in self.rating_steps if step.move == "refunded" for each in step.changes]

    @property
    def invited(self) -> e.PlayerId | None:
        return self.invitation.player if self.invitation else None

    @property
    def last_invitation(self) -> tuple[e.PlayerInvited, InvitationStatus] | None:
        return (self.invitation, "pending") if self.invitation else self.past_invitation

    @property
    def first(self) -> e.PlayerId | None:
        return self.games[0].player if self.games else None

    @property
    def running_game(self) -> Game | None:
        return self.games[-1] if self.games and not self.games[-1].end else None

    @property
    def yet_to_start(self) -> list[e.PlayerId]:
        return [player for player in self.players if not self.game_of(player)]

    @property
    def start_window(self) -> Span | None:
        """The window or, if the closing is later, just that moment. An arena's waits for the first game."""
        if not self.window or not self.closing or (self.in_arena and not self.games):
            return self.window
        until = self.closing.until
        return self.window if self.window.until >= until else Span(until, until)

    @property
    def running_clocks(self) -> tuple[Span | None, ...]:
        """The start window, the game's clock, its grace and the invitation, each if it is running."""
        game = self.running_game
        held = Span(self.opened_at, self.invitation.until) if self.invitation else None
        return self.window, game.clock if game else None, game.away if game else None, held

    @property
    def deadlines(self) -> list[datetime]:
        game, window = self.running_game, self.start_window
        times = (
            game.due_at if game else None,
            window.until if window else None,
            self.invitation.until if self.invitation else None,
        )
        return [time for time in times if time]

    @property
    def due_at(self) -> datetime | None:
        """The next instant at which a clock, left alone, changes the duel."""
        return min(self.deadlines, default=None)

    @property
    def clocks_run_out(self) -> list[Span]:
        """The clocks behind each timeout, closed window and no-show."""
        return [game.ran_out for game in self.games if game.ran_out] + [miss.window for miss in self.no_shows]

    def opponent_of(self, player: e.PlayerId) -> e.PlayerId | None:
        return next((other for other in self.players if other != player), None)

    def rating_lost_by(self, player: e.PlayerId) -> int:
        return sum(-each.mu for each in self.rating_changes if each.player == player and each.mu < 0)

    def game_of(self, player: e.PlayerId) -> Game | None:
        for game in self.games:
            if game.player == player:
                return game
        return None

    def score_of(self, player: e.PlayerId) -> int | None:
        game = self.game_of(player)
        return game.score if game else None

    def seat_status(self, player: e.PlayerId) -> SeatStatus:
        if game := self.game_of(player):
            return "finished" if game.end else "playing"
        return "no_show" if any(miss.player == player for miss in self.no_shows) else "waiting"

    def is_turn_of(self, player: e.PlayerId) -> bool:
        """Whether this player is playing, or could start now."""
        if game := self.running_game:
            return game.player == player
        return not self.is_over and player in self.yet_to_start


def evolve(duel: Duel | None, event: e.Event) -> Duel:
    if duel is None:
        return _opened(event)
    match event:
        case e.GameEvent():
            return replace(duel, games=(*duel.games[:-1], evolve_game(duel.games[-1], event)))
        case e.GameStarted():
            games = (*duel.games, Game(event.player, event.clock, event.points))
            return replace(duel, games=games, client_seed=event.client_seed, window=None)
        case e.StartWindowExtended() if duel.closing and not duel.in_arena:  # for whoever plays second, too
            return replace(duel, window=event.window, closing=Span(event.window.until, event.window.until))
        case e.StartWindowOpened() | e.StartWindowRenewed() | e.StartWindowExtended():
            return replace(duel, window=event.window)
        case e.TimeGivenBack():
            return _resumed(duel, event)
        case e.ClosingSet():
            return replace(duel, closing=event.closing, in_arena=event.in_arena)
        case e.OpenedByMarkedBot():
            return replace(duel, by_marked_bot=True)
        case e.ClosingMoved():
            return replace(duel, closing=event.closing, resumed_at=event.gap.until)
        case e.ArenaSeatGiven():
            return replace(duel, closing=None, answered_at=event.given_at, for_rating=event.rated)
        case e.PlayerJoined():
            return replace(_answered(duel, "accepted"), players=(*duel.players, event.player))
        case e.PlayerInvited():
            return replace(duel, invitation=event)
        case e.InvitationDeclined():
            return _answered(duel, "declined")
        case e.InvitationLapsed():
            return _answered(duel, "lapsed")
        case e.CredentialsIssued():
            return replace(duel, new_credentials=tuple(dict.fromkeys((*duel.new_credentials, event.player))))
        case e.StartMissed():
            return replace(duel, no_shows=(*duel.no_shows, event))
        case e.DuelFinished():
            return replace(duel, closed_as="finished", winner=event.winner, window=None)
        case e.DuelCancelled():
            return replace(_cancelled(duel), cancelled_by=event.by)
        case e.DuelVoided():
            return replace(_cancelled(duel), voided=event.note)
        case e.SeedRevealed():
            return replace(duel, server_seed=event.server_seed, ended_at=event.ended_at)
        case e.RatingsRead():
            return replace(duel, rating_steps=(*duel.rating_steps, RatingStep(event)))
        case e.RatingAssessed():
            return replace(duel, assessment=event)
        case e.DuelRated():
            steps = moved(duel.rating_steps, "rated", event.changes)
            return replace(duel, rating_changes=event.changes, rating_steps=steps)
        case e.RatingReversed():
            steps = moved(duel.rating_steps, "reversed", event.changes)
            return replace(duel, rating_changes=(), rating_steps=steps)
        case e.RatingRefunded():
            return _refunded(duel, event)
    raise TypeError(f"{type(event).__name__} cannot happen to a duel that is already open.")


def _resumed(duel: Duel, event: e.TimeGivenBack) -> Duel:
    if game := duel.running_game:
        game = replace(game, clock=event.clock or game.clock, away=event.grace or game.away)
        duel = replace(duel, games=(*duel.games[:-1], game))
    if duel.invitation and event.invitation:
        duel = replace(duel, invitation=replace(duel.invitation, until=event.invitation.until))
    return replace(duel, window=event.window or duel.window, resumed_at=event.gap.until)


def _refunded(duel: Duel, event: e.RatingRefunded) -> Duel:
    back = {each.player: each.mu for each in event.changes}
    left = tuple(replace(each, mu=each.mu + back.get(each.player, 0)) for each in duel.rating_changes)
    return replace(
        duel, rating_changes=left, rating_steps=moved(duel.rating_steps, "refunded", event.changes)
    )


def _answered(duel: Duel, status: InvitationStatus) -> Duel:
    if not duel.invitation:
        return duel
    return replace(duel, invitation=None, past_invitation=(duel.invitation, status))


def _cancelled(duel: Duel) -> Duel:
    return replace(_answered(duel, "lapsed"), closed_as="cancelled", winner=None, window=None)


def _opened(event: e.Event) -> Duel:
    if not isinstance(event, e.DuelOpened):
        raise TypeError(f"A duel cannot begin with {type(event).__name__}.")
    return Duel(
        id=event.duel,
        opened_at=event.opened_at,
        rules=event.rules,
        commitment=event.commitment,
        players=event.players,
        quick=event.quick,
        for_rating=event.rated,
        tournament=event.tournament,
        rules_version=event.rules_version,
    )
