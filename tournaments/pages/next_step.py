"""What comes next in a tournament for one reader, and what they can do about it."""

from datetime import datetime
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from duels import selectors as duel_selectors
from duels.players import accounts
from duels.players.models import Player
from duels.shapes import Duel
from ledger import clock
from tournaments import selectors, shapes
from tournaments.rules.entries import takes_entries
from tournaments.rules.match import Match
from tournaments.rules.tournament import Tournament

Kind = Literal[
    "none",
    "enter",
    "full",
    "by_organisers",
    "check_in_later",
    "check_in",
    "start",
    "duel",
    "break",
    "opponent",
    "others",
    "paused",
    "out",
    "placed",
]
STILL_IN = ("check_in_later", "check_in", "start", "duel", "break", "opponent", "others", "paused")


class NextStep(Struct):
    """`until` is what to count down to. `left` is how they left the tournament, if they did."""

    kind: Kind
    until: datetime | None = None
    opponent: str | None = None
    duel: Duel | None = None
    seat: str = ""
    rank: int | None = None
    left: str = ""

    @property
    def is_in(self) -> bool:
        return self.kind in STILL_IN


def next_step(t: Tournament, player: Player | None) -> NextStep:
    entry, starts_at = t.entries.get(player.pk) if player else None, t.definition.starts_at
    if t.status in ("finished", "cancelled"):
        lines = (
            selectors.standings(t, player=player.pk) if player and entry and t.status == "finished" else []
        )
        return NextStep("placed", rank=lines[0].rank, left=lines[0].status) if lines else NextStep("none")
    if not player or not entry or entry.status != "entered":
        return _outside(t, entry.status if entry else "")
    if t.status != "open":
        return _under_way(t, player)
    check_in_opens_at = t.definition.check_in_opens_at
    if not check_in_opens_at or entry.checked_in:
        return NextStep("start", starts_at)
    if clock.now() < check_in_opens_at:
        return NextStep("check_in_later", check_in_opens_at)
    return NextStep("check_in", starts_at)


def withdrawal_question(t: shapes.Tournament) -> str:
    if t.status != "open":
        return _("Withdraw, and forfeit all your remaining matches?")
    if t.entry == "staff":
        return _("Withdraw from this tournament? You cannot enter again yourself: only the organisers can.")
    if t.players >= t.max_players:
        return _(
            "Withdraw from this tournament? It is full: if someone takes your place, there is no way back."
        )
    return _("Withdraw from this tournament? You can enter again before the start, while there is room.")


def _outside(t: Tournament, left: str) -> NextStep:
    if not takes_entries(t) or left == "disqualified":
        return NextStep("out" if left else "none", left=left)
    until = t.definition.starts_at if t.status == "open" else None
    if t.definition.entry == "staff" and left != "dropped":
        return NextStep(
            "by_organisers" if t.status == "open" else "out" if left else "none", until, left=left
        )
    has_a_place = bool(left) and left != "dropped" and t.status != "open"
    return NextStep("enter" if has_a_place or t.players < t.definition.capacity else "full", until, left=left)


def _under_way(t: Tournament, player: Player) -> NextStep:
    mine = t.matches_played_by(player.pk, t.stage.number)
    to_come = [match for match in mine if not match.decided_by]
    match = next((match for match in to_come if match.opens_at), None)
    other = match.opponent_of(player.pk) if match else None
    opponent = accounts.usernames([other])[other] if other else None
    if match and match.status == "playing":
        [duel] = duel_selectors.duels(match.duels[-1:])
        if duel.status == "active":
            seat = duel.games.get(player.username, "")
            return NextStep("duel", duel.start_by if seat == "waiting" else None, opponent, duel, seat)
    if not to_come and _is_out(t, player.pk, mine):
        return NextStep("out")
    if t.status == "paused":
        return NextStep("paused")
    if match and not match.duels:
        return NextStep("break", match.opens_at, opponent)
    return NextStep("opponent" if to_come and None in to_come[0].players else "others")


def _is_out(t: Tournament, player: int, played: list[Match]) -> bool:
    """Of a player with no match to come. In a table, more may yet be paired."""
    stage = t.stage
    if not t.line_of(player, stage.number):
        return True
    if not stage.plan.is_knockout or not played or played[-1].winner == player:
        return False
    advance = stage.plan.advance
    return not advance or all(x.rank > advance for x in selectors.standings(t, stage.number, player=player))
