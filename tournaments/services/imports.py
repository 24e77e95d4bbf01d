"""Entering the players of a roster. It is checked as a whole, and a long one is then entered in batches."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from duels.logbook import entries as log
from duels.logbook import references
from duels.players import links, mentions, origins
from duels.players.models import PasswordLink, Player, id_of
from duels.rules.refusals import Refusal
from duels.services import batches, players
from duels.services.operations import Operation
from tournaments.imports import rosters
from tournaments.rules import commands, events
from tournaments.services import lineups, writer
from tournaments.services.lineups import Lineup
from tournaments.services.operated import OperatedTournament, catch_up, operating

TITLE = "Enter players"


def match_accounts(rows: Sequence[rosters.Row], source: str, *, create: bool) -> list[Player | None]:
    """Each row's account, or None where one is to be made."""
    return _checked(lineups.of(rows), source, create).found


def import_roster(
    *,
    tournament_id: str,
    rows: Sequence[rosters.Row],
    source: str,
    create: bool,
    by: Player | None,
    readmit: bool = False,
    tell: rosters.Tell = rosters.tell_nobody,
) -> list[Player]:
    """Returns the accounts that it made, each of which has a password link.

    Whoever has left the tournament stays out, unless `readmit` is set. `tell` hears of those rows, of
    doubtful ones, and of the account of each real name.
    """
    if by and not by.is_staff:
        raise Refusal("forbidden", "Only an operator can import a roster.")
    line_up = partial(lineups.of, without_leavers_of=None if readmit else tournament_id)
    if len(rows) > batches.SIZE:
        catch_up(tournament_id)
        lineup = _checked(line_up(rows, is_whole_file=True), source, create)
        made = _import_in_batches(tournament_id, lineup, line_up, source, create, by)
    else:
        with operating(tournament_id, TITLE, by) as tournament:
            lineup = _checked(line_up(rows, is_whole_file=True), source, create)
            made = _import_at_once(tournament, lineup)
    for remark in lineup.remarks():
        tell(remark)
    return made


def links_from_command_line(tournament_id: str) -> Iterator[PasswordLink]:
    """Those that `duelctl` made for this tournament's rosters, and that still work."""
    imported = log.about("tournament", tournament_id).filter(title=TITLE, by=None)
    return links.each_working(key__in=imported.values("key"))


def _checked(lineup: Lineup, source: str, create: bool) -> Lineup:
    if problems := lineup.problems(create=create):
        raise rosters.refuse(source, problems)
    return lineup.with_free_usernames()


def _import_at_once(tournament: OperatedTournament, lineup: Lineup) -> list[Player]:
    op, size = tournament.op, len(lineup.rows)
    already = [player for player in lineup.found if player and tournament.state.is_in(player.pk)]
    if size > 1 and size > len(already):
        op.say(_headline(size - len(already), lineup.found.count(None)))
    made, decided = _enter(tournament, lineup)
    if decided:
        op.say(*(f"{mentions.of(player.pk)} was already entered." for player in already))
    return made


def _import_in_batches(
    tournament_id: str,
    lineup: Lineup,
    line_up: Callable[[Sequence[rosters.Row]], Lineup],
    source: str,
    create: bool,
    by: Player | None,
) -> list[Player]:
    to_do, expected = _rehearse(tournament_id, lineup, by)
    made: list[Player] = []

    def work(op: Operation, batch: Sequence[rosters.Row]) -> batches.Counts:
        tournament, present = OperatedTournament(op, tournament_id), line_up(batch)
        for number, why in present.problems(create=create):  # banned or renamed since the check
            raise Refusal("invalid_request", f"{source}, row {number}: {why}")
        lineup.warnings.extend(present.warnings)
        new, decided = _enter(tournament, present)
        made.extend(new)
        return _count(decided, len(new))

    batches.run(
        TITLE,
        by,
        about=references.to("tournament", tournament_id),
        batches=batches.split(to_do, batches.SIZE),
        work=work,
        tell=lambda counts: _tell(counts, unchanged=len(lineup.rows) - len(to_do)),
        expected=expected,
        before_each=lambda: catch_up(tournament_id),
    )
    return made


def _rehearse(
    tournament_id: str, lineup: Lineup, by: Player | None
) -> tuple[list[rosters.Row], batches.Counts]:
    """The rows that change anything, and what they do, or the refusal of all. It takes no lock."""
    # An account that is yet to be made stands in with an id that none has.
    ids = [player.pk if player else -number for number, player in enumerate(lineup.found, start=1)]
    decided = writer.preview(tournament_id, _command(lineup.rows, ids, id_of(by)))
    changed = {e.player for e in decided if isinstance(e, events.PlayerEntered | events.PlayerSeeded)}
    to_do = [row for row, id in zip(lineup.rows, ids, strict=True) if id in changed]
    return to_do, _count(decided, lineup.found.count(None))


def _enter(tournament: OperatedTournament, lineup: Lineup) -> tuple[list[Player], list[events.Event]]:
    op = tournament.op
    missing = [row for row, player in zip(lineup.rows, lineup.found, strict=True) if not player]
    made = players.make_accounts(op, [row.username for row in missing])
    by_origin = {row.origin: player for row, player in zip(missing, made, strict=True) if row.origin}
    op.write(lambda: origins.remember(by_origin))
    newcomers = iter(made)
    ids = [(player or next(newcomers)).pk for player in lineup.found]
    return made, tournament.run(_command(lineup.rows, ids, op.note.by))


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
