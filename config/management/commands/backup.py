from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from config.backups.archive import BackupError
from config.backups.saving import save
from ledger.management.base import ConsoleCommand
from ledger.models import Stream


class Command(ConsoleCommand):
    help = "Save the whole site to one file, seeds and password hashes too. Safe while the server runs."
    example = "backup monday.jsonl.gz"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="replaced only by a whole backup")

    def run(self, *, file: Path, **_: Any) -> None:
        try:
            with self.progress("Saving", Stream.objects.count()) as advance:
                saved = save(file, advance)
        except BackupError as error:
            raise CommandError(f"Cannot back up to {file}. {error}") from error
        except OSError as error:  # which would name the draft
            raise CommandError(f"Cannot back up to {file}: {error.strerror}.") from error
        self.show(
            {"file": str(file), **vars(saved)},
            f"Saved {saved.players:,} accounts and {saved.streams:,} streams to {file}.",
            "Keep it private: it holds password hashes, and the seeds of duels that are not over.",
        )
