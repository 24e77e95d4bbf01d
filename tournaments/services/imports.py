"""Entering the players of a roster. It is checked as a whole, and a long one is then entered in batches."""

from collections import Counter
from collections.abc import Iterator, Sequence

from duels.logbook import entries as log
from duels.logbook import references
from duels.players import links, mentions, names
from duels.players.models import PasswordLink, Player, id_of
from duels.players.queries import among
from duels.rules.refusals import Refusal
from duels.services import batches, players
from duels.services.operations import Operation
from tournaments.imports import rosters
from tournaments.rules import commands, events
from tournaments.services import writer
from tournaments.services.operated import OperatedTournament, catch_up, operating

TITLE = "Enter players"


def match_accounts(rows: Sequence[rosters.Row], source: str, *, create: bool) -> list[Player | None]:
    """Each row's account, or None where one is to be made."""
    found = _accounts(rows)
    if problems := _problems(rows, found, create=create):
        raise rosters.refuse(source, problems)
    return found


def import_roster(
    *, tournament_id: str, rows: Sequence[rosters.Row], source: str, create: bool, by: Player | None
) -> list[Player]:
    """Returns the accounts that it made, each of which has a password link."""
    if by and not by.is_staff:
        raise Refusal("forbidden", "Only an operator can import a roster.")
    if len(rows) > batches.SIZE:
        return _import_in_batches(tournament_id, rows, source, create, by)
    with operating(tournament_id, TITLE, by) as tournament:
        op = tournament.op
        found = match_accounts(rows, source, create=create)
        already = [player for player in found if player and tournament.state.is_in(player.pk)]
        if len(rows) > 1 and len(rows) > len(already):
            op.say(_headline(len(rows) - len(already), found.count(None)))
        made, decided = _enter(tournament, rows, found)
        if decided:
            op.say(*(f"{mentions.of(player.pk)} was already entered." for player in already))
    return made


def links_from_command_line(tournament_id: str) -> Iterator[PasswordLink]:
    """Those that `duelctl` made for this tournament's rosters, and that still work."""
    imported = log.about("tournament", tournament_id).filter(title=TITLE, by=None)
    return links.each_working(key__in=imported.values("key"))


def _import_in_batches(
    tournament_id: str, rows: Sequence[rosters.Row], source: str, create: bool, by: Player | None
) -> list[Player]:
    catch_up(tournament_id)
    to_do, expected = _rehearse(tournament_id, rows, source, create, by)
    made: list[Player] = []

    def work(op: Operation, batch: Sequence[rosters.Row]) -> batches.Counts:
        tournament, found = OperatedTournament(op, tournament_id), _accounts(batch)
        for number, why in _problems(batch, found, create=create):  # banned or renamed since the check
            raise Refusal("invalid_request", f"{source}, row {number}: {why}")
        new, decided = _enter(tournament, batch, found)
        made.extend(new)
        return _count(decided, len(new))

    batches.run(
        TITLE,
        by,
        about=references.to("tournament", tournament_id),
        batches=batches.split(to_do, batches.SIZE),
        work=work,
        tell=lambda counts: _tell(counts, unchanged=len(rows) - len(to_do)),
        expected=expected,
        before_each=lambda: catch_up(tournament_id),
    )
    return made


def _rehearse(
    tournament_id: str, rows: Sequence[rosters.Row], source: str, create: bool, by: Player | None
) -> tuple[list[rosters.Row], batches.Counts]:
    """The rows that change anything, and what they do, or the refusal of all. It takes no lock."""
    found = match_accounts(rows, source, create=create)
    # An account that is yet to be made stands in with an id that none has.
    ids = [player.pk if player else -number for number, player in enumerate(found, start=1)]
    decided = writer.preview(tournament_id, _command(rows, ids, id_of(by)))
    changed = {e.player for e in decided if isinstance(e, events.PlayerEntered | events.PlayerSeeded)}
    to_do = [row for row, id in zip(rows, ids, strict=True) if id in changed]
    return to_do, _count(decided, found.count(None))


def _accounts(rows: Sequence[rosters.Row]) -> list[Player | None]:
    keys = [names.key(row.username) for row in rows]
    known = {player.name_key: player for player in Player.objects.filter(name_key__in=among(keys))}
    return [known.get(key) for key in keys]


def _problems(
    rows: Sequence[rosters.Row], found: Sequence[Player | None], *, create: bool
) -> list[tuple[int, str]]:
    problems = []
    for row, player in zip(rows, found, strict=True):
        if names.key(row.username) == names.HOUSE:
            problems.append((row.number, f"The name {row.username!r} is reserved."))
        elif player and not player.is_active:
            problems.append((row.number, f"{row.username!r} is banned."))
        elif not player and not create:
            why = f"{row.username!r} has no account. Respell it, or ask to create accounts (--create)."
            problems.append((row.number, why))
    return problems


def _enter(
    tournament: OperatedTournament, rows: Sequence[rosters.Row], found: Sequence[Player | None]
) -> tuple[list[Player], list[events.Event]]:
    missing = [row.username for row, player in zip(rows, found, strict=True) if not player]
    made = players.make_accounts(tournament.op, missing)
    newcomers = iter(made)
    ids = [(player or next(newcomers)).pk for player in found]
    return made, tournament.run(_command(rows, ids, tournament.op.note.by))


def _command(rows: Sequence[rosters.Row], ids: Sequence[int], by: int | None) -> commands.Enter:
    seeds = {id: row.seed for row, id in zip(rows, ids, strict=True) if row.seed}
    return commands.Enter(tuple(ids), by, by_staff=True, seeds=seeds)


def _count(decided: Sequence[events.Event], accounts: int) -> batches.Counts:
    types = Counter(map(type, decided))
    return Counter(entered=types[events.PlayerEntered], seeded=types[events.PlayerSeeded], accounts=accounts)


def _headline(entered: int, accounts: int) -> str:
    return f"Players entered: {entered:,}. New accounts: {accounts:,}."


def _tell(counts: batches.Counts, *, unchanged: int) -> list[str]:
    details = {
        "Each new account gets a link to set its password.": counts["accounts"],
        f"Players given a seed: {counts['seeded']:,}.": counts["seeded"],
        f"Already entered, and unchanged: {unchanged:,}.": unchanged,
    }
    return [_headline(counts["entered"], counts["accounts"]), *(said for said, n in details.items() if n)]
