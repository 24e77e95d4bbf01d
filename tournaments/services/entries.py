"""Who takes part. `by` is who asks, or None for the command line."""

from collections.abc import Mapping, Sequence
from functools import partial

from django.db.models import Q
from msgspec.structs import replace

from duels import selectors as duel_selectors
from duels.players import bots
from duels.players.models import Player, id_of
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority
from duels.services.authority import Rank
from ledger import store
from tournaments.rules import commands
from tournaments.services import codes
from tournaments.services.operated import entrants_of, operate, operating, running

MAX_BOTS = 256
NO_BOTS = "This tournament is for people only (bots: deny). To rehearse it, edit it to allow bots."


def enter(
    *,
    tournament_id: str,
    players: Sequence[Player],
    by: Player | None,
    seeds: Mapping[int, int] | None = None,
    entry_code: str = "",
) -> None:
    """All of them or none."""
    rank, by_staff = _rank_to_enter(players, by), organises(by, tournament_id)
    ids = tuple(player.pk for player in players)
    command = commands.Enter(ids, id_of(by), by_staff, dict(seeds or {}))
    if by and not by_staff and store.is_id(tournament_id):
        ratings = {by.pk: duel_selectors.rating(by.pk)}
        command = replace(command, ratings=ratings, knows_code=codes.is_right(tournament_id, entry_code))
    operate(tournament_id, "Enter players", by, lambda t, note: command, is_logged=by_staff, rank=rank)


def fill_with_bots(*, tournament_id: str, count: int, by: Player | None) -> None:
    """For a rehearsal. They are checked in at once, and their duels are unrated."""
    if not 1 <= count <= MAX_BOTS:
        raise Invalid({"bots": f"Must be from 1 to {MAX_BOTS}."})
    with operating(tournament_id, "Add bots", by, rank="organiser") as tournament:
        t = tournament.state
        if not t.definition.admits(is_bot=True):  # a preview's new bots have no account to be refused by
            raise Refusal("forbidden", NO_BOTS)
        unfit = Player.objects.filter(entrants_of(t.id) | Q(is_active=False), is_bot=True)
        taken = set(unfit.values_list("username", flat=True))
        names = [name for name in bots.crew_names(len(taken) + count) if name not in taken][:count]
        ids = tuple(bot.pk for bot in tournament.op.make_accounts(names, lambda: bots.named(names)))
        tournament.run(commands.Enter(ids, id_of(by), by_staff=True))
        for bot in ids if t.definition.check_in_minutes else ():
            tournament.run(commands.CheckIn(bot, id_of(by), by_staff=True))


def check_in(*, tournament_id: str, player: Player, by: Player | None) -> None:
    rank, by_staff = _rank_to_enter([player], by), organises(by, tournament_id)
    command = commands.CheckIn(player.pk, id_of(by), by_staff)
    operate(tournament_id, "Check a player in", by, lambda t, note: command, is_logged=by_staff, rank=rank)


def withdraw(*, tournament_id: str, player: Player, by: Player | None, reason: str = "") -> None:
    operate(
        tournament_id,
        "Withdraw a player",
        by,
        lambda t, note: commands.Withdraw(player.pk, note),
        reason,
        is_logged=by != player or organises(by, tournament_id),
        rank="player" if by == player else "host",
    )


def disqualify(*, tournament_id: str, player: Player, by: Player | None, reason: str) -> None:
    operate(
        tournament_id,
        "Disqualify a player",
        by,
        lambda t, note: commands.Disqualify(player.pk, note),
        reason,
        needs_reason=True,
    )


def reinstate(
    *, tournament_id: str, player: Player, by: Player | None, reason: str = "", cascade: bool = False
) -> None:
    """Undoes a withdrawal or a disqualification, with the forfeits that came of it."""
    _require_may_play(player)
    command = partial(commands.Reinstate, player.pk, cascade=cascade)
    operate(tournament_id, "Reinstate a player", by, lambda t, note: command(note), reason, rank="organiser")


def reseed(*, tournament_id: str, players: Sequence[Player], by: Player | None, reason: str = "") -> None:
    """These become the top seeds, in this order. The rest follow by the tournament's own seeding."""
    ids = tuple(player.pk for player in players)
    operate(tournament_id, "Reseed a tournament", by, lambda t, note: commands.Reseed(ids, note), reason)


def organises(by: Player | None, tournament_id: str) -> bool:
    """Its conditions of entry do not bind them."""
    return authority.has(by, running(tournament_id, "organiser"))


def _rank_to_enter(players: Sequence[Player], by: Player | None) -> Rank:
    """A host cannot put anyone else into their tournament."""
    for player in players:
        _require_may_play(player)
    return "player" if players and all(player == by for player in players) else "organiser"


def _require_may_play(player: Player) -> None:
    if not player.is_active:
        remedy = "" if player.is_erased else " Lift the ban first (`duelctl player unban`)."
        raise Invalid({"player": f"{player.username} can no longer play.{remedy}"})
