from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from config.backups.archive import BackupError
from config.backups.restoring import restore
from ledger.management.base import ConsoleCommand


class Command(ConsoleCommand):
    help = "Load a backup onto an empty site, verify it, and void the duels that were in flight."
    example = "restore monday.jsonl.gz"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="from `duelctl backup`, on either database"
        )

    def run(self, *, file: Path, **_: Any) -> None:
        try:
            done = restore(file, self.progress)
        except BackupError as error:
            raise CommandError(f"Nothing was restored from {file}. {error}") from error
        verdict = "These ratings fail their check:" if done.rating_faults else "The ledger is sound."
        self.show(
            done,
            f"Restored {done.players:,} accounts and {done.streams:,} streams,"
            f" as of {done.taken_at:%Y-%m-%d %H:%M:%S} UTC. {verdict}",
            *done.rating_faults,
            f"Duels voided because they were in flight: {len(done.voided):,}.",
        )
