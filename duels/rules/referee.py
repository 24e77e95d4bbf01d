"""Deciding a duel's commands: seats, turns, clocks and the result."""

from collections.abc import Callable
from datetime import datetime

from duels.rules import commands as c
from duels.rules import dealer, gaps, rater
from duels.rules import events as e
from duels.rules.draft import Draft
from duels.rules.duel import SEATS, Duel, evolve
from duels.rules.game import Game
from duels.rules.rater import may_be_rated as may_be_rated  # released under this module's name
from duels.rules.refusals import Invalid, Refusal
from duels.rules.settings import RULES_VERSION, YEAR_SECONDS
from duels.rules.shoe import Deal, SeededDeal, commitment
from duels.rules.span import Span, seconds_from

Deals = Callable[[bytes, str], Deal]  # from the server's seed and the client's


def open_duel(
    command: c.Open, now: datetime, server_seed: bytes, rules_version: int | None = None
) -> list[e.Event]:
    """A duel is played, and audited, by the version of the rules that it opened with: by default, today's."""
    if rules_version is not None and not 1 <= rules_version <= RULES_VERSION:
        raise Refusal("wrong_status", f"version {rules_version} of the rules is not known to this release.")
    opened = e.DuelOpened(
        duel=command.duel,
        opened_at=now,
        rules=command.rules,
        rules_version=rules_version or RULES_VERSION,
        commitment=commitment(server_seed),
        players=command.players,
        quick=command.quick,
        rated=command.rated,
        tournament=command.tournament,
    )
    closing = [e.ClosingSet(command.closing, command.in_arena)] if command.closing else []
    mark = [e.OpenedByMarkedBot()] if command.by_marked_bot else []
    return [opened, e.StartWindowOpened(seconds_from(now, command.rules.start_seconds)), *closing, *mark]


def decide(
    duel: Duel, command: c.Command, now: datetime, server_seed: bytes, deals: Deals = SeededDeal
) -> list[e.Event]:
    """The events that follow from a command: none if it is a repeat.

    If a deadline has passed, decide `GiveBack` and then `EndOverdue` first.
    """
    referee = _Referee(duel, now, server_seed, deals)
    match command:
        case c.Act():
            referee.act(command)
        case c.Start():
            referee.start(command)
        case c.Join():
            referee.join(command)
        case c.EndOverdue():
            referee.end_overdue(command.excused)
        case c.GiveBack():
            referee.give_back(command)
        case c.SetClosing():
            referee.set_closing(command)
        case c.NoteMarkedBot():
            referee.note_marked_bot()
        case c.GiveArenaSeat():
            referee.give_arena_seat(command)
        case c.Invite():
            referee.invite(command)
        case c.Decline():
            referee.decline(command.player)
        case c.Cancel():
            referee.cancel(command.player)
        case c.CloseWindow():
            referee.close_window(command)
        case c.FlagCredentials():
            referee.flag_credentials(command)
        case c.Extend():
            referee.extend(command)
        case c.Void():
            referee.void(command.note)
        case c.RatingCommand():
            referee.emit(*rater.decide(duel, command, now))
    return referee.events


def is_overdue(duel: Duel, now: datetime) -> bool:
    """An action at the very instant of a deadline is already too late."""
    due_at = duel.due_at
    return due_at is not None and due_at <= now


def winner(duel: Duel) -> e.PlayerId | None:
    """The higher score wins, and anyone who started beats a no-show."""
    scores = {game.player: game.score for game in duel.games if game.score is not None}
    leaders = [player for player, score in scores.items() if score == max(scores.values())]
    return leaders[0] if len(leaders) == 1 else None


class _Referee(Draft[Duel, e.Event]):
    def __init__(self, duel: Duel, now: datetime, server_seed: bytes, deals: Deals) -> None:
        super().__init__(duel, evolve)
        self.now = now
        self.server_seed = server_seed
        self.deals = deals

    # Seats

    def invite(self, invite: c.Invite) -> None:
        if invite.player in self.state.players:
            raise Invalid({"opponent": "You cannot invite yourself. Name someone else, or nobody."})
        if self.state.status != "open" or self.state.invitation or self.state.quick or self.state.in_arena:
            raise Refusal("seat_taken", "This table has no seat to offer.")
        self.emit(e.PlayerInvited(invite.player, invite.until))

    def join(self, join: c.Join) -> None:
        duel = self.state
        if join.player in duel.players:
            return
        if duel.is_full:
            raise Refusal("seat_taken", "Both seats are taken. Join another table, or open your own.")
        self.require_not_over()
        if duel.quick and not join.by_quick_match:
            raise Refusal("seat_taken", "Only quick match fills this table. Ask for a quick match instead.")
        if duel.in_arena:
            raise Refusal("seat_taken", "Only the arena fills this table. Ask it for a duel instead.")
        if duel.invited not in (None, join.player):
            raise Refusal("seat_taken", "The seat is held for an invited player. Join another table.")
        self.emit(e.PlayerJoined(join.player))
        if not duel.running_game:
            self.emit(e.StartWindowOpened(self.new_window()))

    def note_marked_bot(self) -> None:
        duel = self.state
        is_opening = self.now == duel.opened_at and not (duel.is_full or duel.games or duel.by_marked_bot)
        if not is_opening or not (duel.quick or duel.in_arena):
            raise Refusal("wrong_status", "Only a quick or an arena's duel notes a marked bot, as it opens.")
        self.emit(e.OpenedByMarkedBot())

    def give_arena_seat(self, give: c.GiveArenaSeat) -> None:
        duel = self.state
        self.require_not_over()
        if not duel.is_unanswered or not duel.games or duel.running_game or give.player in duel.players:
            raise Refusal("seat_taken", "This duel has no first game for this player to answer.")
        self.emit(e.ArenaSeatGiven(give.player, self.now, duel.for_rating and give.may_be_rated))
        self.emit(e.PlayerJoined(give.player), e.StartWindowOpened(self.new_window()))

    def decline(self, player: e.PlayerId) -> None:
        if not self.state.invitation:
            raise Refusal("wrong_status", "This table has no invitation waiting for an answer.")
        if self.state.invited != player:
            raise Refusal("forbidden", "Only the invited player can decline the invitation.")
        self.emit(e.InvitationDeclined(player))

    def cancel(self, player: e.PlayerId) -> None:
        duel = self.state
        if player != duel.players[0]:
            raise Refusal("forbidden", "Only the player who opened a table can cancel it.")
        self.require_not_over()
        if duel.in_arena:
            raise Refusal(
                "wrong_status", "An arena's duel cannot be cancelled. If you never start, it lapses."
            )
        if duel.is_full or duel.games:
            raise Refusal("wrong_status", "A table can be cancelled only before anyone joins or starts.")
        self.close(e.DuelCancelled(by=player))

    def flag_credentials(self, flag: c.FlagCredentials) -> None:
        self.require_seat(flag.player)
        if not self.state.is_over:
            self.emit(e.CredentialsIssued(flag.player, flag.by))

    # Games

    def start(self, start: c.Start) -> None:
        duel = self.state
        self.require_seat(start.player)
        if game := duel.game_of(start.player):
            if game.away:
                self.emit(e.PlayerReturned(start.player))
            return
        self.require_not_over()
        if duel.running_game:
            raise Refusal("not_your_turn", "Your opponent is playing. Start when their game has ended.")
        clock = seconds_from(self.now, duel.rules.game_seconds)
        client_seed = duel.client_seed if duel.games else start.client_seed
        self.emit(e.GameStarted(start.player, clock, duel.rules.starting_points, client_seed))

    def act(self, act: c.Act) -> None:
        game = self.require_game(act.player)
        if act.step is not None and act.step != game.step:
            if 0 <= act.step < game.step and game.moves[act.step] == act.move:
                return  # a retry of what was already done
            raise Refusal("stale_step", f"Your game is at step {game.step}. Look at it and choose again.")
        deal = self.deals(self.server_seed, self.state.client_seed)
        self.play(dealer.decide(game, act.move, self.now, self.state.rules, deal))

    def close_window(self, close: c.CloseWindow) -> None:
        game = self.require_game(close.player)
        if not game.end and not game.away:
            self.emit(e.WindowClosed(close.player, Span(self.now, close.until)))

    def play(self, events: list[e.GameEvent]) -> None:
        self.emit(*events)
        if self.state.running_game:
            return
        if len(self.state.games) == SEATS:
            self.close(e.DuelFinished(winner(self.state)))
        else:
            self.emit(e.StartWindowOpened(self.new_window()))

    # Clocks

    def new_window(self) -> Span:
        return seconds_from(self.now, self.state.rules.start_seconds)

    def set_closing(self, command: c.SetClosing) -> None:
        duel = self.state
        if duel.closing or duel.games or not duel.tournament or self.now != duel.opened_at:
            raise Refusal("wrong_status", "Only a tournament's duel has a closing, from when it opens.")
        self.emit(e.ClosingSet(command.closing, command.in_arena))

    def give_back(self, give: c.GiveBack) -> None:
        for gap in gaps.owed(give.gaps, self.state.resumed_at, self.now):
            clocks = [gaps.resumed(clock, gap) for clock in self.state.running_clocks]
            if any(clocks):
                self.emit(e.TimeGivenBack(gap, *clocks))
            is_awaited = len(self.state.games) < SEATS and not self.state.is_over
            if is_awaited and (closing := gaps.moved(self.state.closing, gap)):
                self.emit(e.ClosingMoved(gap, closing))

    def end_overdue(self, excused: bool) -> None:
        duel = self.state
        if duel.invitation and duel.invitation.until <= self.now:
            self.emit(e.InvitationLapsed(duel.invitation.player))
        if (game := duel.running_game) and game.due_at <= self.now:
            self.play(dealer.run_out(game, self.now, duel.rules))
        elif (window := duel.start_window) and window.until <= self.now:
            self.end_window(window, excused)

    def end_window(self, window: Span, excused: bool) -> None:
        if not self.state.is_full:
            self.close(e.DuelCancelled(by=None))
        elif excused:
            self.emit(e.StartWindowRenewed(self.new_window()))
        else:
            self.emit(*(e.StartMissed(player, window) for player in self.state.yet_to_start))
            self.close(e.DuelFinished(winner(self.state)))

    def extend(self, extend: c.Extend) -> None:
        if not 1 <= extend.seconds <= YEAR_SECONDS:
            raise Invalid({"seconds": f"Must be from 1 to {YEAR_SECONDS:,}."})
        self.require_not_over()
        seconds, note = extend.seconds, extend.note
        if game := self.state.running_game:
            self.emit(e.GameExtended(game.player, game.clock.extended(seconds), seconds, note))
        elif window := self.state.start_window:
            self.emit(e.StartWindowExtended(window.extended(seconds), seconds, note))

    # The end

    def close(self, event: e.Event) -> None:
        self.emit(event, e.SeedRevealed(self.server_seed.hex(), self.now))

    def void(self, note: e.Note) -> None:
        duel = self.state
        if duel.status == "cancelled":
            raise Refusal("wrong_status", "This duel is already cancelled, so there is nothing to void.")
        self.emit(e.DuelVoided(note))
        if game := duel.running_game:
            self.emit(e.GameEnded(game.player, "voided", None, self.now))
        if not duel.is_over:
            self.emit(e.SeedRevealed(self.server_seed.hex(), self.now))
        self.emit(*rater.decide(self.state, c.Unrate(note), self.now))

    # Checks

    def require_not_over(self) -> None:
        if self.state.is_over:
            raise Refusal("wrong_status", f"This duel is {self.state.status}. Open or join another.")

    def require_seat(self, player: e.PlayerId) -> None:
        if player not in self.state.players:
            raise Refusal("forbidden", "You have no seat at this table. Join it first, if a seat is free.")

    def require_game(self, player: e.PlayerId) -> Game:
        self.require_seat(player)
        game = self.state.game_of(player)
        if not game:
            raise Refusal("not_started", "You have not started your game. Start it first.")
        return game
