import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from ledger import checkpoint as checkpoints
from ledger import export, heads
from ledger.checkpoint import Checkpoint
from ledger.management.base import ConsoleCommand
from ledger.models import Stream
from ledger.rebuild import rebuild
from ledger.receipts import Mark
from ledger.since import Changes, changes
from ledger.verify import Progress, Report, verify_batches
from ledger.workers import WorkerLost

MAX_PROCESSES = 256
UNFINISHED = "The check did not finish, so it says nothing of the ledger."


class Command(ConsoleCommand):
    help = "Check, repair and export the ledger. Safe while the server runs."
    example = "ledger verify --save monday.json\nledger verify --since monday.json --save tuesday.json"
    expected_errors = (*ConsoleCommand.expected_errors, checkpoints.BadCheckpoint)

    def add_verbs(self) -> None:
        verify = self.verb(self.verify, self.example)
        for flag, help in {
            "--checkpoint": "also require everything that this checkpoint had",
            "--since": "the same, but replay only the streams that are new or have changed since",
            "--save": "if there is no fault, write a checkpoint of what was verified",
        }.items():
            verify.add_argument(flag, type=Path, metavar="FILE", help=help)
        verify.add_argument("--processes", type=_count, metavar="N", help="(default: one for each core)")
        self.verb(self.checkpoint, "ledger checkpoint > monday.json")
        self.verb(self.rebuild, "ledger rebuild")
        self.verb(self.export, "ledger export > events.jsonl")

    def verify(
        self,
        *,
        checkpoint: Path | None,
        since: Path | None,
        save: Path | None,
        processes: int | None,
        **_: Any,
    ) -> None:
        """Check every chain, deal each duel again from its seed, and compare the projections."""
        try:
            marks = checkpoints.read(checkpoint).streams if checkpoint else []
            base = checkpoints.read(since) if since else None
            verified = not base or base.verified
            with checkpoints.draft(save, verified=verified) if save else nullcontext() as keep:
                report, skipped = self._verify(marks, base, processes)
                if keep and not report.faults:
                    keep()
        except WorkerLost as error:
            raise CommandError(f"{error} {UNFINISHED}") from error
        except KeyboardInterrupt:
            raise CommandError(f"Interrupted. {UNFINISHED}", returncode=130) from None

        data, lines = report.as_json(), [*map(str, report.faults), *report.limits()]
        if base:
            data["since"] = {"taken_at": base.taken_at, "verified": base.verified, "skipped": skipped}
            lines += [
                report.summary("No fault in what is new or has changed"),
                *_taken_on_trust(base, skipped),
            ]
        else:
            lines.append(report.summary())
        if checkpoint:
            lines.append(f"Held against a checkpoint of {len(marks):,} streams.")
        if save:
            data["saved"] = not report.faults
            lines.append("No checkpoint was saved." if report.faults else "The checkpoint is saved.")
        self.show(data, *lines)
        if report.faults:
            raise CommandError(f"The ledger fails its check. The first fault: {report.faults[0]}")

    def _verify(
        self, marks: list[Mark], base: Checkpoint | None, processes: int | None
    ) -> tuple[Report, int]:
        """The report, and how many streams were skipped."""
        work = changes(base.streams) if base else Changes(heads.batches(), moved=[], skipped=0)
        marks = [*work.moved, *marks]
        with self.progress("Verifying", Stream.objects.count() - work.skipped + len(marks)) as advance:
            report = verify_batches(work.batches, advance, processes=processes)
            report.faults += checkpoints.check(marks, advance)
        return report, work.skipped

    def checkpoint(self, **_: Any) -> None:
        """Print each stream's version and hash, to keep elsewhere for `verify --checkpoint`.

        It is JSON with or without --json. Duels that are not over are left out.
        It verifies nothing: `verify --save` writes one that `verify --since` can rely on.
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


def _taken_on_trust(base: Checkpoint, skipped: int) -> Iterator[str]:
    yield (
        f"Skipped {skipped:,} streams whose heads and last hashes are as in the checkpoint. "
        "A change to their events or rows can go unseen without a full run."
    )
    if not base.verified:
        yield "The checkpoint does not go back to a full run with --save: they may never have been checked."


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_PROCESSES):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MAX_PROCESSES}, not {text!r}")
    return int(text)


def _array(progress: Progress) -> Iterator[str]:
    yield "["
    yield from export.separated(export.events(progress))
    yield "]"
