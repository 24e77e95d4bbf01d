from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from ledger import checkpoint as checkpoints
from ledger import export
from ledger.management.base import ConsoleCommand
from ledger.models import Stream
from ledger.rebuild import rebuild
from ledger.verify import Progress, verify


class Command(ConsoleCommand):
    help = "Check, repair and export the ledger. Safe while the server runs."
    example = "ledger checkpoint > monday.json\nledger verify --checkpoint monday.json"
    expected_errors = (*ConsoleCommand.expected_errors, checkpoints.BadCheckpoint)

    def add_verbs(self) -> None:
        self.verb(self.verify, "ledger verify --checkpoint monday.json").add_argument(
            "--checkpoint", type=Path, metavar="FILE", help="also require everything that this checkpoint had"
        )
        self.verb(self.checkpoint, "ledger checkpoint > monday.json")
        self.verb(self.rebuild, "ledger rebuild")
        self.verb(self.export, "ledger export > events.jsonl")

    def verify(self, *, checkpoint: Path | None, **_: Any) -> None:
        """Check every chain, deal each duel again from its seed, and compare the projections."""
        marks = checkpoints.read(checkpoint) if checkpoint else []
        with self.progress("Verifying", Stream.objects.count() + len(marks)) as advance:
            report = verify(advance)
            report.faults += checkpoints.check(marks, advance)
        held = [f"Held against a checkpoint of {len(marks):,} streams."] if checkpoint else []
        self.show(report.as_json(), *map(str, report.faults), *report.limits(), report.summary(), *held)
        if report.faults:
            raise CommandError(f"The ledger fails its check. The first fault: {report.faults[0]}")

    def checkpoint(self, **_: Any) -> None:
        """Print each stream's version and hash, to keep elsewhere for `verify --checkpoint`.

        It is JSON with or without --json. Duels that are not over are left out.
        """
        self._print("Listing", checkpoints.lines)

    def rebuild(self, **_: Any) -> None:
        """Restore every head and projection from the events.

        A stream whose events are themselves faulty is named and left alone.
        """
        with self.progress("Rebuilding", Stream.objects.count()) as advance:
            result = rebuild(advance)
        self.show(result.as_json(), *map(str, result.faults), result.summary())
        if result.faults:
            raise CommandError(f"No rebuild can mend faulty events. The first fault: {result.faults[0]}")

    def export(self, **_: Any) -> None:
        """Print the events as JSON lines, or with --json as one array.

        Duels that are not over are left out.
        """
        self._print("Exporting", _array if self.wants_json else export.events)

    def _print(self, description: str, lines: Callable[[Progress], Iterable[str]]) -> None:
        # On a terminal the lines are progress enough, and a bar would be drawn through them.
        bar = self.progress(description, Stream.objects.count())
        with nullcontext(lambda streams: None) if self.stdout.isatty() else bar as advance:
            for line in lines(advance):
                self.stdout.write(line)


def _array(progress: Progress) -> Iterator[str]:
    yield "["
    yield from export.separated(export.events(progress))
    yield "]"
