"""Who takes part. `by` is who asks, or None for the command line."""

from collections.abc import Mapping, Sequence

from django.db.models import Q

from duels.players import bots
from duels.players.models import Player, id_of
from duels.rules.refusals import Invalid, Refusal
from duels.services.notes import note
from tournaments.rules import commands
from tournaments.services import writer
from tournaments.services.operated import operating

MAX_BOTS = 256


def enter(
    *,
    tournament_id: str,
    players: Sequence[Player],
    by: Player | None,
    seeds: Mapping[int, int] | None = None,
) -> None:
    """All of them or none."""
    for player in players:
        _require_may_play(player, by)
    ids = tuple(player.pk for player in players)
    _run(tournament_id, "Enter players", by, commands.Enter(ids, id_of(by), _is_staff(by), dict(seeds or {})))


def fill_with_bots(*, tournament_id: str, count: int, by: Player | None) -> None:
    """For a rehearsal. They are checked in at once, and their duels are unrated."""
    if not 1 <= count <= MAX_BOTS:
        raise Invalid({"bots": f"Must be from 1 to {MAX_BOTS}."})
    with operating(tournament_id, "Add bots", by) as tournament:
        t = tournament.state
        unfit = Player.objects.filter(Q(id__in=t.entries) | Q(is_active=False), is_bot=True)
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
    if not writer.preview(tournament_id, commands.Withdraw(player.pk, note(reason, by, required=False))):
        return
    with operating(tournament_id, "Withdraw a player", by, reason, is_logged=_is_staff(by)) as tournament:
        tournament.run(commands.Withdraw(player.pk, tournament.op.note))


def disqualify(*, tournament_id: str, player: Player, by: Player | None, reason: str) -> None:
    with operating(tournament_id, "Disqualify a player", by, reason, needs_reason=True) as tournament:
        tournament.run(commands.Disqualify(player.pk, tournament.op.note))


def reseed(*, tournament_id: str, players: Sequence[Player], by: Player | None, reason: str = "") -> None:
    """These become the top seeds, in this order. The rest follow by the tournament's own seeding."""
    with operating(tournament_id, "Reseed a tournament", by, reason) as tournament:
        tournament.run(commands.Reseed(tuple(player.pk for player in players), tournament.op.note))


def _run(tournament_id: str, title: str, by: Player | None, command: commands.Command) -> None:
    # Anyone can repeat these at will, so a repeat or a refusal must not take the lock that players wait for.
    if writer.preview(tournament_id, command):
        with operating(tournament_id, title, by, is_logged=_is_staff(by)) as tournament:
            tournament.run(command)


def _is_staff(by: Player | None) -> bool:
    return by is None or by.is_staff


def _require_self_or_staff(player: Player, by: Player | None) -> None:
    if by != player and not _is_staff(by):
        raise Refusal("forbidden", "Only an operator can do this for someone else.")


def _require_may_play(player: Player, by: Player | None) -> None:
    _require_self_or_staff(player, by)
    if not player.is_active:
        raise Invalid({"player": f"{player.username} can no longer play."})
