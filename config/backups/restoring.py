"""Restoring a backup onto an empty site, in one transaction."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import get_args

from django.apps import apps
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.models import Model

from config.backups import archive, lines, loading
from config.backups.archive import BackupError
from duels.logbook import references
from duels.logbook.backfill import backfill
from duels.models import Gap, Heartbeat, Outage, Pulse, Role
from duels.players import names
from duels.players.models import Player
from duels.rating_audit import InputFault
from duels.services import outages, restores
from duels.services.operations import operation
from duels.suspicions.models import Bookmark
from ledger import clock
from ledger.chain import Fault
from ledger.locks import allow_long_pauses, writing
from ledger.models import Event, FeedItem, Restore, Stream
from ledger.verify import Progress, verify
from tournaments.messages import sending
from tournaments.models import Schedule

REASON = "The site was restored from a backup."

Bar = Callable[[str, int | None], AbstractContextManager[Progress]]


@dataclass
class Restored:
    taken_at: datetime
    players: int
    streams: int
    voided: list[str]
    rating_faults: list[str]


def restore(path: Path, bar: Bar = lambda description, total: nullcontext(lambda done: None)) -> Restored:
    with path.open("rb") as file:
        _require_empty()
        # Read through once first, so that a spoiled file is called that, and locks nothing.
        with bar("Reading", None):
            streams = sum(
                isinstance(line, lines.Event) and line.version == 1 for line in archive.read(file)[1]
            )
        file.seek(0)
        header, content = archive.read(file)
        try:
            with writing():
                _clear_site()
                with bar("Loading", streams) as advance:
                    loading.load(content, advance)
                if header.version < 2:
                    backfill(apps)
                _reset_sequences([FeedItem])  # the voids add to it
                sending.skip_the_past()
                voided = restores.void_duels_in_flight(taken_at=header.taken_at, reason=REASON)
                with bar("Verifying", streams) as advance:
                    faults = verify(advance).faults  # after the voids, which unseal duels for the audit
                for fault in faults:
                    if not isinstance(fault, InputFault):  # or no later backup could ever be restored
                        raise fault
                _reset_sequences(lines.TABLES.values())  # late, since no rollback undoes it
                _record_outage(header)
                Restore.objects.create(backup_taken_at=header.taken_at, restored_at=clock.now())
                _log(header, voided)
                return Restored(
                    header.taken_at, Player.objects.count(), streams, voided, list(map(str, faults))
                )
        except Fault as fault:
            raise BackupError(f"Its ledger fails the check. {fault}") from None
        except (DataError, IntegrityError, OverflowError) as error:
            raise BackupError(f"The database refuses a row of it: {str(error).splitlines()[0]}") from None


def _require_empty() -> None:
    accounts = Player.objects.exclude(name_key__in=names.LEVELS, is_bot=True)
    if accounts.exists() or Stream.objects.exists() or Event.objects.exists() or Schedule.objects.exists():
        raise BackupError(
            "This site is not empty. Point DUELS_DATA_DIR at a new folder, or DATABASE_URL at a new database."
        )


def _clear_site() -> None:
    """Of what a server leaves just by running. One that runs still must wait until the restore is over."""
    if connection.vendor == "postgresql":
        # In the order in which a server that still runs takes them.
        models: list[type[Model]] = [Heartbeat, Pulse, Gap, Bookmark, *lines.TABLES.values(), Stream]
        tables = ", ".join(model._meta.db_table for model in models)
        allow_long_pauses()
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")
    _require_empty()
    Gap.objects.all().delete()
    Bookmark.objects.all().delete()
    for model in reversed(lines.TABLES.values()):
        model._default_manager.all().delete()


def _reset_sequences(models: Iterable[type[Model]]) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models)):
            cursor.execute(statement)


def _record_outage(header: lines.Header) -> None:
    """Nobody could play here since the backup. With a pulse, the first beat records any further wait."""
    now, gap = clock.now(), outages.gap_since(header.swept_at, header.taken_at)
    since = gap.since if gap else header.taken_at
    if since < now:
        Gap.objects.create(role="web", since=since, until=now)
        Outage.objects.create(since=since, until=now, reason=REASON)
    for role in get_args(Role):
        Pulse.objects.update_or_create(role=role, defaults={"at": now})


def _log(header: lines.Header, voided: list[str]) -> None:
    with operation("Restore a backup", by=None) as op:
        op.say(f"The site is put back as it was on {references.to_time(header.taken_at)}.")
        op.say(*(f"The duel {references.to('duel', duel)} was not over, and is voided." for duel in voided))
