"""What comes next in a tournament for one reader, and what they can do about it."""

from datetime import datetime
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from duels import selectors as duel_selectors
from duels.players.models import Player
from duels.shapes import Duel
from tournaments.pages.snapshot import Snapshot
from tournaments.rules.entries import takes_entries
from tournaments.rules.formats import FORMATS
from tournaments.shapes import Full, Match, Tournament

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


def next_step(now: Snapshot, player: Player | None) -> NextStep:
    t, entry = now.full.tournament, now.state.entries.get(player.pk) if player else None
    name = player.username if player else ""
    if t.status in ("finished", "cancelled"):
        rank = next((line.rank for line in now.full.standings if line.player == name), None)
        return NextStep("placed", rank=rank) if rank and t.status == "finished" else NextStep("none")
    if not entry or entry.status != "entered":
        return _outside(now, entry.status if entry else "")
    if t.status != "open":
        return _under_way(now.full, name)
    check_in_opens_at = now.state.definition.check_in_opens_at
    if not check_in_opens_at or entry.checked_in:
        return NextStep("start", t.starts_at)
    if timezone.now() < check_in_opens_at:
        return NextStep("check_in_later", check_in_opens_at)
    return NextStep("check_in", t.starts_at)


def withdrawal_question(t: Tournament) -> str:
    if t.status != "open":
        return _("Withdraw, and forfeit all your remaining matches?")
    if t.entry == "staff":
        return _("Withdraw from this tournament? You cannot enter again yourself: only the organisers can.")
    if t.players >= t.max_players:
        return _(
            "Withdraw from this tournament? It is full: if someone takes your place, there is no way back."
        )
    return _("Withdraw from this tournament? You can enter again before the start, while there is room.")


def _outside(now: Snapshot, left: str) -> NextStep:
    t = now.full.tournament
    if not takes_entries(now.state) or left == "disqualified":
        return NextStep("out" if left else "none", left=left)
    until = t.starts_at if t.status == "open" else None
    if t.entry == "staff" and left != "dropped":
        return NextStep(
            "by_organisers" if t.status == "open" else "out" if left else "none", until, left=left
        )
    has_a_place = bool(left) and left != "dropped" and t.status != "open"
    return NextStep("enter" if has_a_place or t.players < t.max_players else "full", until, left=left)


def _under_way(full: Full, name: str) -> NextStep:
    mine = [match for match in full.matches if name in match.players and match.stage == len(full.stages)]
    to_come = [match for match in mine if not match.decided_by]
    match = next((m for m in to_come if m.status == "playing" or m.opens_at), None)
    opponent = next((other for other in match.players if other != name), None) if match else None
    if match and match.status == "playing":
        [duel] = duel_selectors.duels(match.duels[-1:])
        if duel.status == "active":
            seat = duel.games.get(name, "")
            return NextStep("duel", duel.start_by if seat == "waiting" else None, opponent, duel, seat)
    if not to_come and _is_out(full, name, mine):
        return NextStep("out")
    if full.tournament.status == "paused":
        return NextStep("paused")
    if match and match.opens_at:
        return NextStep("break", match.opens_at, opponent)
    return NextStep("opponent" if to_come and None in to_come[0].players else "others")


def _is_out(full: Full, name: str, played: list[Match]) -> bool:
    """Of a player with no match to come. In a table, more may yet be paired."""
    line = next((line for line in full.stages[-1] if line.player == name), None)
    plan = full.tournament.stages[len(full.stages) - 1]
    if not line:
        return True
    has_lost = bool(played) and played[-1].winner != name
    return FORMATS[plan["format"]].is_knockout and has_lost and line.rank > (plan["advance"] or 0)
