"""What comes next in a tournament for one reader, and what they can do about it."""

from datetime import datetime
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from duels import selectors as duel_selectors
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.shapes import Duel
from ledger import clock
from tournaments import selectors, shapes
from tournaments.rules import conditions, seating, waiting_list
from tournaments.rules.entries import takes_entries
from tournaments.rules.match import Match
from tournaments.rules.tournament import Tournament
from tournaments.selectors import arenas
from tournaments.services import entries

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
    "queue",
    "returning",
    "wrong_rating",
    "wrong_kind",
    "waiting_list",
    "waiting_check_in",
    "arena_play",
    "arena_resume",
    "arena_wait",
    "arena_done",
    "arena_ended",
]
OUTSIDE = (
    "none",
    "enter",
    "full",
    "queue",
    "returning",
    "wrong_rating",
    "wrong_kind",
    "by_organisers",
    "out",
    "placed",
)


class NextStep(Struct):
    """`until` is what to count down to. `left` is how they left the tournament, if they did."""

    kind: Kind
    until: datetime | None = None
    opponent: str | None = None
    duel: Duel | None = None
    seat: str = ""
    rank: int | None = None
    left: str = ""
    needs_code: bool = False
    line: shapes.Standing | None = None  # their own, in an arena
    duels_to_start: int = 0

    @property
    def is_in(self) -> bool:
        return self.kind not in OUTSIDE


def next_step(t: Tournament, player: Player | None) -> NextStep:
    entry, starts_at = t.entries.get(player.pk) if player else None, t.definition.starts_at
    if t.status in ("finished", "cancelled"):
        lines = (
            selectors.standings(t, player=player.pk) if player and entry and t.status == "finished" else []
        )
        return NextStep("placed", rank=lines[0].rank, left=lines[0].status) if lines else NextStep("none")
    if player and entry and entry.status == "waiting" and t.status == "open":
        return _on_waiting_list(t, player.pk, entry.checked_in)
    if not player or not entry or entry.status != "entered":
        return _outside(t, player, entry.status if entry else "")
    if t.status != "open":
        return _in_arena(t, player.pk) if t.stage.plan.is_arena else _under_way(t, player)
    check_in_opens_at = t.definition.check_in_opens_at
    if not check_in_opens_at or entry.checked_in:
        return NextStep("start", starts_at)
    if clock.now() < check_in_opens_at:
        return NextStep("check_in_later", check_in_opens_at)
    return NextStep("check_in", starts_at)


def withdrawal_question(t: Tournament) -> str:
    is_for_good = t.definition.entry == "staff"
    if t.status != "open" and t.stages and t.stage.plan.is_arena and not is_for_good:
        return _("Leave the arena? Your results stand, and you can come back until it ends.")
    if t.status != "open" and not (t.stages and t.stage.plan.is_arena):
        return _("Withdraw, and forfeit all your remaining matches?")
    if is_for_good:
        return _("Withdraw from this tournament? You cannot enter again yourself: only the organisers can.")
    if t.players >= t.definition.capacity:
        return _(
            "Withdraw from this tournament? It is full: if someone takes your place, there is no way back."
        )
    return _("Withdraw from this tournament? You can enter again before the start, while there is room.")


def _on_waiting_list(t: Tournament, player: int, has_checked_in: bool) -> NextStep:
    place = (selectors.position_in_entries(t, player) or 0) - t.entered + 1
    opens_at = None if has_checked_in else t.definition.check_in_opens_at
    if opens_at and clock.now() < opens_at:
        return NextStep("waiting_list", opens_at, rank=place)
    return NextStep("waiting_check_in" if opens_at else "waiting_list", t.definition.starts_at, rank=place)


def _outside(t: Tournament, player: Player | None, left: str) -> NextStep:
    if not takes_entries(t) or left == "disqualified":
        return NextStep("out" if left else "none", left=left)
    until = t.definition.starts_at if t.status == "open" else t.stage.ends_at
    if not t.definition.admits(is_bot=bool(player and player.is_any_bot)):
        return NextStep("wrong_kind", until)
    if player and not left and t.awaits_roster and _is_in_last_run(t, player.pk):
        return NextStep("returning", until)
    was_admitted = left in ("dropped", "waiting")
    if t.definition.entry == "staff" and not was_admitted:
        return NextStep(
            "by_organisers" if t.status == "open" else "out" if left else "none", until, left=left
        )
    if player and t.line_of(player.pk, 1):
        return NextStep("enter", until, left=left, line=_own_line(t, player.pk))
    is_exempt = was_admitted or bool(player and entries.organises(player, t.id))
    if player and not is_exempt and not _has_the_rating(t, player):
        return NextStep("wrong_rating", until)
    if t.players < t.definition.capacity:
        kind: Kind = "enter"
    else:
        kind = "queue" if t.status == "open" and t.definition.waiting_list else "full"
    return NextStep(kind, until, left=left, needs_code=bool(t.definition.entry_code) and not is_exempt)


def _is_in_last_run(t: Tournament, player: int) -> bool:
    assert t.follows
    with selectors.opened(t.follows) as last:
        return last.is_in(player) or waiting_list.is_on_it(last, player)


def _has_the_rating(t: Tournament, player: Player) -> bool:
    if t.definition.min_rating is None and t.definition.max_rating is None:
        return True
    try:
        conditions.require_met(t.definition, rating=duel_selectors.rating(player.pk), knows_code=True)
    except Refusal:
        return False
    return True


def _own_line(t: Tournament, player: int) -> shapes.Standing | None:
    return next(iter(selectors.standings(t, 1, player=player)), None) if t.stage.plan.is_arena else None


def _in_arena(t: Tournament, player: int) -> NextStep:
    """Whether there is a game to answer is looked at only where asking to play would tell as much."""
    mine, ends_at, most = arenas.seats_of(t, player), t.stage.ends_at, t.stage.plan.max_duels
    until = ends_at if t.stage.arena == "open" and ends_at and clock.now() < ends_at else None
    kind: Kind
    if mine.to_play:
        kind = "arena_resume"
    elif t.status == "paused":
        kind = "paused"
    elif most and mine.duels >= most:
        kind = "arena_done"
    elif (until and mine.unanswered < seating.MAX_UNANSWERED) or arenas.offers(t.id, player):
        kind = "arena_play"
    else:
        kind = "arena_wait" if until else "arena_ended"
    return NextStep(kind, until, line=_own_line(t, player))


def _under_way(t: Tournament, player: Player) -> NextStep:
    mine = t.matches_played_by(player.pk, t.stage.number)
    to_come = [match for match in mine if not match.decided_by]
    if step := _at_a_duel(to_come, player):
        return step
    if not to_come and _is_out(t, player.pk, mine):
        return NextStep("out")
    if t.status == "paused":
        return NextStep("paused")
    if match := next((m for m in to_come if m.opens_at and not m.duels), None):
        other = match.opponent_of(player.pk)
        return NextStep("break", match.opens_at, accounts.usernames([other])[other] if other else None)
    return NextStep("opponent" if to_come and None in to_come[0].players else "others")


def _at_a_duel(matches: list[Match], player: Player) -> NextStep | None:
    """In a league several are open. A game under way comes first, then one to start."""
    name, ids = player.username, [duel for match in matches for duel in match.open_duels]
    active = [duel for duel in duel_selectors.duels(ids) if duel.status == "active"] if ids else []
    if not active:
        return None
    to_start = [duel for duel in active if duel.games[name] == "waiting" and duel.start_by]
    duel = min(
        active, key=lambda d: (d.games[name] != "playing", d not in to_start, d.games[name] != "waiting")
    )
    [opponent] = set(duel.players) - {name}
    until = duel.start_by if duel in to_start else None
    return NextStep("duel", until, opponent, duel, duel.games[name], duels_to_start=len(to_start))


def _is_out(t: Tournament, player: int, played: list[Match]) -> bool:
    """Of a player with no match to come. In a table, more may yet be paired."""
    stage = t.stage
    if not t.line_of(player, stage.number):
        return True
    if not stage.plan.is_knockout or not played or played[-1].winner == player:
        return False
    advance = stage.plan.advance
    return not advance or all(x.rank > advance for x in selectors.standings(t, stage.number, player=player))
