"""Who a roster's rows are: the accounts that they have or will get, and who among them has left."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from duels.players import names, origins
from duels.players.models import Player
from duels.players.queries import among
from tournaments.imports.rosters import WARNING, Row, is_no_answer
from tournaments.models import Entrant
from tournaments.rules import conditions
from tournaments.rules.definition import Definition
from tournaments.services import lookalikes

_LEFT_BECAUSE = {
    "withdrawn": "withdrew",
    "disqualified": "was disqualified",
    "absent": "was withdrawn for not turning up",
    "dropped": "did not check in",
}


class Lineup(NamedTuple):
    """The rows to enter, each with its account or None, and a sentence for each doubtful or left-out row."""

    rows: list[Row]
    found: list[Player | None]
    warnings: list[str]

    def problems(self, *, create: bool) -> list[tuple[int, str]]:
        problems = []
        seen: dict[int, Row] = {}
        for row, player in zip(self.rows, self.found, strict=True):
            if not row.origin and names.key(row.username) == names.HOUSE:
                problems.append((row.number, f"The name {row.username!r} is reserved."))
            elif not player:
                if not create:
                    problems.append((row.number, _no_account(row)))
            elif not player.is_active:
                problems.append((row.number, f"{row.name!r} is banned."))
            elif (first := seen.setdefault(player.pk, row)) is not row:
                both = f"{row.name!r} and row {first.number}'s {first.name!r} are one account, {player}."
                problems.append((row.number, f"{both} Keep one or, if they are two people, rename it."))
        return problems

    def not_admitted(self, definition: Definition) -> Iterator[tuple[int, str]]:
        """A roster's new accounts are people's, since a mark cannot be undone."""
        for row, player in zip(self.rows, self.found, strict=True):
            if definition.admits(is_bot=bool(player and player.is_any_bot)):
                continue
            if player:
                yield row.number, conditions.why_not_admitted(definition, player.username)
            else:
                how = "Make it first, with Add players or `duelctl player create --bot`."
                yield row.number, f"{row.name!r} has no account, and this tournament is for bots only. {how}"

    def with_free_usernames(self) -> "Lineup":
        """For the real names that have no account."""
        new = [row for row, player in zip(self.rows, self.found, strict=True) if row.origin and not player]
        if not new:
            return self
        given = (row.username for row in self.rows if not row.origin)
        free = dict(zip(new, origins.free_usernames([r.username for r in new], besides=given), strict=True))
        return self._replace(rows=[r._replace(username=free[r]) if r in free else r for r in self.rows])

    def remarks(self) -> Iterator[str]:
        """They hold real names, so they are shown to the operator and never logged."""
        yield from (WARNING + warning for warning in self.warnings)
        for row, player in zip(self.rows, self.found, strict=True):
            if not player and is_no_answer(row.name):
                yield f"{WARNING}row {row.number}: {row.name!r} may mean nobody, but gets an account."
            if row.origin and player:
                yield f"row {row.number}: {row.name} has the account {player}, from an earlier import."
            elif row.origin:
                yield f"row {row.number}: {row.name} gets the new account {row.username}."


def of(rows: Sequence[Row], *, without_leavers_of: str | None = None, is_whole_file: bool = False) -> Lineup:
    """`without_leavers_of` is a tournament's id. Only a whole file shows which entrants have no row."""
    found, id = _accounts(rows), without_leavers_of
    left = _leavers(id, found) if id else {}
    alike = lookalikes.find(rows, found, id) if id and is_whole_file else {}
    lineup = Lineup([], [], [])
    for row, player in zip(rows, found, strict=True):
        if player and player.pk in left:
            who = f"{row.name} ({player})" if row.origin else player
            lineup.warnings.append(
                f"row {row.number}: {who} {_LEFT_BECAUSE[left[player.pk]]}, and is left out."
            )
            continue
        if other := alike.get(row.number):
            lineup.warnings.append(_may_be(row, other))
            if other.has_left:
                continue
        lineup.rows.append(row)
        lineup.found.append(player)
    return lineup


def _accounts(rows: Sequence[Row]) -> list[Player | None]:
    """A real name is never looked up as a username, which could be anyone's."""
    keys = [names.key(row.username) for row in rows if not row.origin]
    by_key = {player.name_key: player for player in Player.objects.filter(name_key__in=among(keys))}
    by_origin = origins.accounts(row.origin for row in rows if row.origin)
    return [by_origin.get(row.origin) if row.origin else by_key.get(names.key(row.username)) for row in rows]


def _leavers(tournament_id: str, players: Sequence[Player | None]) -> dict[int, str]:
    ids = among(player.pk for player in players if player)
    left = Entrant.objects.filter(tournament=tournament_id, status__in=_LEFT_BECAUSE, player__in=ids)
    return dict(left.values_list("player_id", "status"))


def _may_be(row: Row, other: lookalikes.Lookalike) -> str:
    if other.has_left:
        return (
            f"row {row.number}: {row.name} is left out, and may be {other.username}, who "
            f"{_LEFT_BECAUSE[other.status]}. If this is someone else, enter them under a new username: "
            "with Enter a player, or with `duelctl player create` and `duelctl tournament enter`."
        )
    return (
        f"row {row.number}: {row.name} may be {other.username}, who is already entered. "
        "This row enters another account. If they are one person, withdraw one of the two."
    )


def _no_account(row: Row) -> str:
    why = f"{row.name!r} has no account. Respell it, or ask to create accounts (--create)."
    if row.origin and not names.problem(row.name):
        return f"{why} If it is a username and not a real name, head its column 'username'."
    return why
