"""Who takes part. `by` is who asks, or None for the command line."""

from collections.abc import Mapping, Sequence
from functools import partial

from django.db.models import Q
from msgspec.structs import replace

from duels import selectors as duel_selectors
from duels.players import bots
from duels.players.models import Player, id_of
from duels.rules.refusals import Invalid, Refusal
from ledger import store
from tournaments.rules import commands
from tournaments.services import codes
from tournaments.services.operated import entrants_of, operate, operating

MAX_BOTS = 256


def enter(
    *,
    tournament_id: str,
    players: Sequence[Player],
    by: Player | None,
    seeds: Mapping[int, int] | None = None,
    entry_code: str = "",
) -> None:
    """All of them or none."""
    for player in players:
        _require_may_play(player, by)
    ids = tuple(player.pk for player in players)
    command = commands.Enter(ids, id_of(by), _is_staff(by), dict(seeds or {}))
    if by and not by.is_staff and store.is_id(tournament_id):
        ratings = {by.pk: duel_selectors.rating(by.pk)}
        command = replace(command, ratings=ratings, knows_code=codes.is_right(tournament_id, entry_code))
    _run(tournament_id, "Enter players", by, command)


def fill_with_bots(*, tournament_id: str, count: int, by: Player | None) -> None:
    """For a rehearsal. They are checked in at once, and their duels are unrated."""
    if not 1 <= count <= MAX_BOTS:
        raise Invalid({"bots": f"Must be from 1 to {MAX_BOTS}."})
    with operating(tournament_id, "Add bots", by) as tournament:
        t = tournament.state
        unfit = Player.objects.filter(entrants_of(t.id) | Q(is_active=False), is_bot=True)
        taken = set(unfit.values_list("username", flat=True))
        names = [name for name in bots.crew_names(len(taken) + count) if name not in taken][:count]
        ids = tuple(bot.pk for bot in tournament.op.make_accounts(names, lambda: bots.named(names)))
        tournament.run(commands.Enter(ids, id_of(by), by_staff=True))
        for bot in ids if t.definition.check_in_minutes else ():
            tournament.run(commands.CheckIn(bot, id_of(by), by_staff=True))


def check_in(*, tournament_id: str, player: Player, by: Player | None) -> None:
    _require_may_play(player, by)
    _run(tournament_id, "Check a player in", by, commands.CheckIn(player.pk, id_of(by), _is_staff(by)))


def withdraw(*, tournament_id: str, player: Player, by: Player | None, reason: str = "") -> None:
    _require_self_or_staff(player, by)
    operate(
        tournament_id,
        "Withdraw a player",
        by,
        lambda t, note: commands.Withdraw(player.pk, note),
        reason,
        is_logged=_is_staff(by),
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
    _require_may_play(player, by)
    command = partial(commands.Reinstate, player.pk, cascade=cascade)
    operate(tournament_id, "Reinstate a player", by, lambda t, note: command(note), reason)


def reseed(*, tournament_id: str, players: Sequence[Player], by: Player | None, reason: str = "") -> None:
    """These become the top seeds, in this order. The rest follow by the tournament's own seeding."""
    ids = tuple(player.pk for player in players)
    operate(tournament_id, "Reseed a tournament", by, lambda t, note: commands.Reseed(ids, note), reason)


def _run(tournament_id: str, title: str, by: Player | None, command: commands.Command) -> None:
    operate(tournament_id, title, by, lambda t, note: command, is_logged=_is_staff(by))


def _is_staff(by: Player | None) -> bool:
    return by is None or by.is_staff


def _require_self_or_staff(player: Player, by: Player | None) -> None:
    if by != player and not _is_staff(by):
        raise Refusal("forbidden", "Only an operator can do this for someone else.")


def _require_may_play(player: Player, by: Player | None) -> None:
    _require_self_or_staff(player, by)
    if not player.is_active:
        remedy = "" if player.is_erased else " Lift the ban first (`duelctl player unban`)."
        raise Invalid({"player": f"{player.username} can no longer play.{remedy}"})
