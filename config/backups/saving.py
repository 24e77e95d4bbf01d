"""Taking a backup: one moment of the site, read a little at a time, holding up nobody."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from itertools import chain as chained
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import Model

from config.backups import archive, lines
from config.backups.archive import BackupError
from duels import selectors
from duels.players.models import Player
from ledger import backlog, chain, clock, heads, store
from ledger.chain import Fault, Record
from ledger.locks import reading
from ledger.models import Stream
from ledger.verify import Progress

ROWS_PER_QUERY = 1_000


@dataclass
class Saved:
    """Events are not counted, since their number would tell of a hidden game."""

    taken_at: datetime
    players: int
    streams: int


def save(path: Path, progress: Progress = lambda streams: None) -> Saved:
    path = path.resolve()
    _check_target(path)
    with reading():
        swept_at = selectors.last_sweep()  # the first query fixes the moment, so the clock is read after it
        saved = Saved(clock.now(), Player.objects.count(), Stream.objects.count())
        release = version("blackjack-duels")
        header = lines.Header(lines.FORMAT, lines.VERSION, release, saved.taken_at, swept_at)
        rows = (row for line, model in lines.TABLES.items() for row in _rows(line, model))
        archive.write(path, header, chained(rows, _events(progress)))
    return saved


def _check_target(path: Path) -> None:
    if not path.parent.is_dir():
        raise BackupError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise BackupError("It is a folder or a device. Name a file.")
    own = [settings.DATA_DIR / "secret_key"]
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"]).resolve()
        own += [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm")]
    if path in own:
        raise BackupError("It is one of the site's own files. Choose another name.")


def _rows(line: type[lines.Line], model: type[Model]) -> Iterator[lines.Line]:
    rest = rows = model._default_manager.order_by("pk")
    while page := list(rest[:ROWS_PER_QUERY]):
        yield from (line(*(getattr(row, field) for field in line.__struct_fields__)) for row in page)
        rest = rows.filter(pk__gt=page[-1].pk)


def _events(progress: Progress) -> Iterator[lines.Event]:
    for streams in chained(heads.batches(), [heads.lost()]):
        found = Stream.objects.defer("state").in_bulk(streams)
        half_written = backlog.streams(streams)
        for stream in streams:
            records = _unbroken(stream, found.get(stream))
            if stream in half_written:  # with the rest, so that no step of it is half done
                records += backlog.records_to_come(stream)
            yield from (lines.Event(*record) for record in records)
        progress(len(streams))


def _unbroken(stream: str, head: Stream | None) -> list[Record]:
    """A backup that could never be restored must not replace one that can."""
    records = store.read_records(stream)
    try:
        chain.check(stream, records)
        if head:
            heads.check_length(head, records)
    except Fault as fault:
        shown = heads.to_report(fault, sealed=head is None or heads.may_be_sealed(head))
        raise BackupError(f"The ledger is damaged. {shown} Run `duelctl ledger verify`.") from None
    return records
