"""Proving a duel: deal again from the revealed seed, ask the rules again, and expect the same events."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

from duels.rules import commands as c
from duels.rules import events as e
from duels.rules import referee
from duels.rules.duel import Duel, evolve
from duels.rules.game import Move
from duels.rules.refusals import Refusal
from duels.rules.shoe import SeededDeal, commitment

Finding = tuple[int, str]  # an event's version, and what is wrong with it


def audit(events: Sequence[e.Event], times: Sequence[datetime]) -> Finding | None:
    """The first event of a duel that is over which does not follow from the seed and the rules."""
    opened = events[0]
    reveals = [(at, event) for at, event in enumerate(events, start=1) if isinstance(event, e.SeedRevealed)]
    if not isinstance(opened, e.DuelOpened) or not reveals:
        return len(events), "The ledger stops before the duel is over, so its seed is not revealed."
    version, reveal = reveals[0]
    seed = bytes.fromhex(reveal.server_seed)
    if commitment(seed) != opened.commitment:
        return version, "The revealed seed does not match the commitment."

    deals = cache(SeededDeal)  # or each action would shuffle its shoe anew
    duel: Duel | None = None
    index = 0
    while index < len(events):
        try:
            expected = _decide_again(duel, events[index], times[index], seed, deals)
        except Refusal as refusal:
            return index + 1, f"The rules refuse this: {refusal.detail}"
        if not expected:
            return index + 1, f"Nothing in the rules leads to {events[index]!r}."
        for event in expected:
            if index == len(events):
                return index, f"The ledger stops here, but the rules go on with {event!r}."
            if events[index] != event:
                return index + 1, f"The ledger has {events[index]!r}, but the seed and rules give {event!r}."
            duel = evolve(duel, event)
            index += 1
    return None


def _decide_again(
    duel: Duel | None, event: e.Event, now: datetime, seed: bytes, deals: referee.Deals
) -> list[e.Event]:
    if duel is None:
        assert isinstance(event, e.DuelOpened)
        opening = c.Open(event.duel, event.rules, event.players, event.quick, event.rated, event.tournament)
        return referee.open_duel(opening, now, seed, event.rules_version)
    command = _command_behind(event, duel)
    if referee.is_overdue(duel, now) and not isinstance(command, c.GiveBack | c.EndOverdue):
        raise Refusal("game_over", "it came after a deadline.")
    return referee.decide(duel, command, now, seed, deals)


def _command_behind(event: e.Event, duel: Duel) -> c.Command:
    """Each command can be told from the first event that it causes."""
    match event:
        case e.ActionTaken():
            return c.Act(event.player, Move(event.action, event.bets))
        case e.GameStarted():
            return c.Start(event.player, event.client_seed)
        case e.PlayerReturned():
            return c.Start(event.player)
        case e.PlayerJoined():
            return c.Join(event.player, by_quick_match=duel.quick)
        case e.PlayerInvited():
            return c.Invite(event.player, event.until)
        case e.InvitationDeclined():
            return c.Decline(event.player)
        case e.DuelCancelled() if event.by is not None:
            return c.Cancel(event.by)
        case e.WindowClosed():
            return c.CloseWindow(event.player, event.grace.until)
        case e.CredentialsIssued():
            return c.FlagCredentials(event.player, event.by)
        case e.StartWindowExtended() | e.GameExtended():
            return c.Extend(event.seconds, event.note)
        case e.TimeGivenBack() | e.ClosingMoved():
            return c.GiveBack((event.gap,))
        case e.ClosingSet():
            return c.SetClosing(event.closing, event.in_arena)
        case e.OpenedByMarkedBot():
            return c.NoteMarkedBot()
        case e.ArenaSeatGiven():
            return c.GiveArenaSeat(event.player, event.rated)
        case e.DuelVoided():
            return c.Void(event.note)
        case e.RatingsRead():
            return c.ReadRatings(event.ratings)
        case e.RatingAssessed():
            return c.Assess(event.meetings, event.in_outage, event.version)
        case e.RatingRefunded():
            return c.Refund(event.changes[0].player, event.note)
        case e.DuelRated():
            return c.Rate(event.changes)
        case e.RatingReversed():
            return c.Unrate(event.note)
    return c.EndOverdue(excused=isinstance(event, e.StartWindowRenewed) and duel.tournament is not None)
