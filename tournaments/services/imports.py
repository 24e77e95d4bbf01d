"""Entering the players of a roster. It is checked as a whole, and a long one is then entered in batches."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from duels.logbook import entries as log
from duels.logbook import references
from duels.players import links, mentions, origins
from duels.players.models import PasswordLink, Player, id_of
from duels.rules.refusals import Refusal
from duels.services import authority, batches, players
from duels.services.operations import Operation
from tournaments import selectors
from tournaments.imports import groups, rosters
from tournaments.rules import commands, events, waiting_list
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.tournament import Tournament
from tournaments.services import lineups, writer
from tournaments.services.lineups import Lineup
from tournaments.services.operated import OperatedTournament, catch_up, operating, running

TITLE = "Enter players"
_CHANGES = (events.PlayerEntered, events.PlayerWaitlisted, events.PlayerSeeded, events.PlayerGrouped)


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
    authority.require(by, running(tournament_id, "organiser"))
    line_up = partial(lineups.of, without_leavers_of=None if readmit else tournament_id)
    if len(rows) > batches.SIZE:
        catch_up(tournament_id)
        with selectors.opened(tournament_id) as t:
            definition = t.definition
        lineup = _checked(line_up(rows, is_whole_file=True), source, create, definition)
        made = _import_in_batches(tournament_id, definition.stages[0], lineup, line_up, source, create, by)
    else:
        with operating(tournament_id, TITLE, by, rank="organiser") as tournament:
            definition = tournament.state.definition
            lineup = _checked(line_up(rows, is_whole_file=True), source, create, definition)
            made = _import_at_once(tournament, lineup)
    for remark in (*groups.remarks(lineup.rows, definition.stages[0]), *lineup.remarks()):
        tell(remark)
    return made


def links_from_command_line(tournament_id: str) -> Iterator[PasswordLink]:
    """Those that `duelctl` made for this tournament's rosters, and that still work."""
    imported = log.about("tournament", tournament_id).filter(title=TITLE, by=None)
    return links.each_working(key__in=imported.values("key"))


def _checked(lineup: Lineup, source: str, create: bool, definition: Definition | None = None) -> Lineup:
    problems = dict(groups.problems(lineup.rows, definition.stages[0]) if definition else ())
    problems.update(lineup.problems(create=create))
    problems.update(lineup.not_admitted(definition) if definition else ())
    if problems:
        raise rosters.refuse(source, sorted(problems.items()))
    return lineup.with_free_usernames()


def _import_at_once(tournament: OperatedTournament, lineup: Lineup) -> list[Player]:
    op, t, size = tournament.op, tournament.state, len(lineup.rows)
    already = {player.pk: place for player in lineup.found if player and (place := _place_of(t, player))}
    if size > 1 and (newcomers := size - len(already)):
        waiting = _past_the_last_place(t, newcomers)
        op.say(_headline(newcomers - waiting, waiting, lineup.found.count(None)))
    made, decided = _enter(tournament, lineup)
    if decided:
        op.say(*(f"{mentions.of(player)} was already {place}." for player, place in already.items()))
    return made


def _place_of(t: Tournament, player: Player) -> str | None:
    if t.status == "open" and waiting_list.is_on_it(t, player.pk):
        return "on the waiting list"
    return "entered" if t.is_in(player.pk) else None


def _past_the_last_place(t: Tournament, newcomers: int) -> int:
    return max(0, t.entered + newcomers - t.definition.capacity) if t.status == "open" else 0


def _import_in_batches(
    tournament_id: str,
    first: StagePlan,
    lineup: Lineup,
    line_up: Callable[[Sequence[rosters.Row]], Lineup],
    source: str,
    create: bool,
    by: Player | None,
) -> list[Player]:
    to_do, expected = _rehearse(tournament_id, first, lineup, by)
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
        needs=running(tournament_id, "organiser"),
    )
    return made


def _rehearse(
    tournament_id: str, first: StagePlan, lineup: Lineup, by: Player | None
) -> tuple[list[rosters.Row], batches.Counts]:
    """The rows that change anything, and what they do, or the refusal of all. It takes no lock."""
    # An account that is yet to be made stands in with an id that none has.
    ids = [player.pk if player else -number for number, player in enumerate(lineup.found, start=1)]
    decided = writer.preview(tournament_id, _command(lineup.rows, ids, first, id_of(by)))
    changed = {e.player for e in decided if isinstance(e, _CHANGES)}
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
    first = tournament.state.definition.stages[0]
    return made, tournament.run(_command(lineup.rows, ids, first, op.note.by))


def _command(
    rows: Sequence[rosters.Row], ids: Sequence[int], first: StagePlan, by: int | None
) -> commands.Enter:
    seeds = {id: row.seed for row, id in zip(rows, ids, strict=True) if row.seed}
    given = {id: group for row, id in zip(rows, ids, strict=True) if (group := groups.of(row, first))}
    return commands.Enter(tuple(ids), by, by_staff=True, seeds=seeds, groups=given)


def _count(decided: Sequence[events.Event], accounts: int) -> batches.Counts:
    types = Counter(map(type, decided))
    return Counter(
        entered=types[events.PlayerEntered],
        waiting=types[events.PlayerWaitlisted],
        seeded=types[events.PlayerSeeded],
        grouped=types[events.PlayerGrouped],
        accounts=accounts,
    )


def _headline(entered: int, waiting: int, accounts: int) -> str:
    queue = f" Put on the waiting list: {waiting:,}." if waiting else ""
    return f"Players entered: {entered:,}.{queue} New accounts: {accounts:,}."


def _tell(counts: batches.Counts, *, unchanged: int) -> list[str]:
    details = {
        "Each new account gets a link to set its password.": counts["accounts"],
        f"Players given a seed: {counts['seeded']:,}.": counts["seeded"],
        f"Players given a group: {counts['grouped']:,}.": counts["grouped"],
        f"Already entered, and unchanged: {unchanged:,}.": unchanged,
    }
    headline = _headline(counts["entered"], counts["waiting"], counts["accounts"])
    return [headline, *(said for said, n in details.items() if n)]
