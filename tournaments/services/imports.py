"""Entering the players of a roster: all of them or none."""

from collections.abc import Sequence

from duels.players import mentions, names
from duels.players.models import Player, id_of
from duels.rules.refusals import Refusal
from duels.services import players
from tournaments.imports import rosters
from tournaments.rules import commands
from tournaments.services.operated import operating


def match_accounts(rows: Sequence[rosters.Row], source: str, *, create: bool) -> list[Player | None]:
    """Each row's account, or None where one is to be made."""
    known = Player.objects.in_bulk([names.key(row.username) for row in rows], field_name="name_key")
    found = [known.get(names.key(row.username)) for row in rows]
    problems = []
    for row, player in zip(rows, found, strict=True):
        if names.key(row.username) == names.HOUSE:
            problems.append((row.number, f"The name {row.username!r} is reserved."))
        elif player and not player.is_active:
            problems.append((row.number, f"{row.username!r} is banned."))
        elif not player and not create:
            why = f"{row.username!r} has no account. Respell it, or ask to create accounts (--create)."
            problems.append((row.number, why))
    if problems:
        raise rosters.refuse(source, problems)
    return found


def import_roster(
    *, tournament_id: str, rows: Sequence[rosters.Row], source: str, create: bool, by: Player | None
) -> list[Player]:
    """Returns the accounts that it made, each of which has a password link."""
    if by and not by.is_staff:
        raise Refusal("forbidden", "Only an operator can import a roster.")
    with operating(tournament_id, "Enter players", by) as tournament:
        op = tournament.op
        found = match_accounts(rows, source, create=create)
        already = [player for player in found if player and tournament.state.is_in(player.pk)]
        missing = [row.username for row, player in zip(rows, found, strict=True) if not player]
        if len(rows) > 1 and len(rows) > len(already):
            op.say(f"Players entered: {len(rows) - len(already):,}. New accounts: {len(missing):,}.")
        made = players.make_accounts(op, missing)
        newcomers = iter(made)
        ids = tuple((player or next(newcomers)).pk for player in found)
        seeds = {id: row.seed for row, id in zip(rows, ids, strict=True) if row.seed}
        if tournament.run(commands.Enter(ids, id_of(by), by_staff=True, seeds=seeds)):
            op.say(*(f"{mentions.of(player.pk)} was already entered." for player in already))
    return made
