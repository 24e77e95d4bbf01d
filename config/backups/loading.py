"""Putting a backup's lines into the database, and rebuilding what follows from them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

from django.db import connection
from django.db.models import Model
from msgspec import structs

from config.backups import lines
from config.backups.archive import BackupError
from duels.models import Seat, Seed
from duels.players import looks
from duels.players.models import Player
from duels.projections import DUELS
from duels.rules.shoe import commitment
from ledger import store, verify
from ledger.chain import Record
from ledger.kinds import KINDS, kind_of
from ledger.models import Stream
from tournaments.models import Entry, Schedule, Tournament
from tournaments.projections import TOURNAMENTS

ROWS_PER_INSERT = 500


def load(content: Iterable[lines.Line], progress: verify.Progress) -> None:
    for line, group in groupby(content, type):
        if line is not lines.Event:
            _load_rows(lines.TABLES[line], group)
            continue
        records = (Record(*structs.astuple(event)) for event in group)
        for stream, history in groupby(records, attrgetter("stream")):
            _load_stream(stream, list(history))
            progress(1)
    for kind in KINDS.values():
        if kind.totals:
            kind.totals.rebuild()
    _check_rows()
    _check_seeds()


def _load_rows(model: type[Model], rows: Iterator[lines.Line]) -> None:
    while batch := [_instance(model, row) for row in islice(rows, ROWS_PER_INSERT)]:
        model._default_manager.bulk_create(batch)


def _instance(model: type[Model], row: lines.Line) -> Model:
    instance = model(**structs.asdict(row))
    if isinstance(instance, Player) and not instance.look_key:  # from before format 4
        instance.look_key = looks.key(instance.username)
    return instance


def _load_stream(stream: str, records: Sequence[Record]) -> None:
    kind = kind_of(stream, records)
    state = kind.replay(stream, records, audited=False)  # an audit may read streams that are yet to come
    store.head_row(kind, state, records[-1]).save(force_insert=True)
    store.insert_records(records)
    for projection in kind.projections:
        projection.write({}, verify.rows_of(projection, state, stream))


def _check_rows() -> None:
    connection.check_constraints([model._meta.db_table for model in lines.TABLES.values()])
    for rows in (Seat.objects, Entry.objects):  # whose references have no constraint
        strangers = rows.exclude(player_id__in=Player.objects.values("id"))
        for player in strangers.values_list("player_id", flat=True)[:1]:
            raise BackupError(f"Its ledger names player {player}, who has no account in it.")
    for schedule in Schedule.objects.all():
        try:
            schedule.timetable  # noqa: B018 (reading it is the check)
        except ValueError as error:
            raise BackupError(f"Its schedule {schedule.id} cannot be read: {error}.") from None


def _check_seeds() -> None:
    for duel in list(Stream.objects.filter(kind=DUELS.name, sealed=True).values_list("id", flat=True)):
        _check_seed("duel", duel, store.read(DUELS, duel).state.commitment)
    for id in list(Tournament.objects.filter(status="open").values_list("id", flat=True)):
        if committed := store.read(TOURNAMENTS, id).state.draw_commitment:
            _check_seed("tournament", id, committed)


def _check_seed(noun: str, id: str, committed: str) -> None:
    if not (seed := Seed.objects.filter(duel=id).first()):
        raise BackupError(f"It lacks the seed of {noun} {id}.")
    if commitment(bytes.fromhex(seed.secret)) != committed:
        raise BackupError(f"The seed of {noun} {id} does not match the commitment.")
