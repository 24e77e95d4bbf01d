"""Entering the players of a roster: all of them or none."""

from collections.abc import Sequence

from duels.players import accounts, names
from duels.players.models import Player
from ledger.locks import writing
from tournaments import rosters, selectors
from tournaments.services import entries


def match_accounts(rows: Sequence[rosters.Row], source: str, *, create: bool) -> list[Player | None]:
    """Each row's account, or None where one is to be made."""
    known = Player.objects.in_bulk([names.key(row.username) for row in rows], field_name="name_key")
    players = [known.get(names.key(row.username)) for row in rows]
    problems = []
    for row, player in zip(rows, players, strict=True):
        if names.key(row.username) == names.HOUSE:
            problems.append((row.number, f"The name {row.username!r} is reserved."))
        elif player and not player.is_active:
            problems.append((row.number, f"{row.username!r} is banned."))
        elif not player and not create:
            why = f"{row.username!r} has no account. Respell it, or ask to create accounts (--create)."
            problems.append((row.number, why))
    if problems:
        raise rosters.refuse(source, problems)
    return players


def import_roster(
    *, tournament_id: str, rows: Sequence[rosters.Row], source: str, create: bool, by: Player | None
) -> list[Player]:
    """Returns the accounts that it made."""
    selectors.row(tournament_id)  # a wrong id is named before any row is
    with writing():
        found = match_accounts(rows, source, create=create)
        missing = [row.username for row, player in zip(rows, found, strict=True) if not player]
        made = accounts.create_players(usernames=missing)
        newcomers = iter(made)
        players = [player or next(newcomers) for player in found]
        seeds = {player.pk: row.seed for row, player in zip(rows, players, strict=True) if row.seed}
        entries.enter(tournament_id=tournament_id, players=players, by=by, seeds=seeds)
    return made
