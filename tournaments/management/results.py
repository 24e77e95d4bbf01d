"""The verbs of `duelctl tournament` that write out its results, and prove them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from duels.management.base import DuelsCommand
from tournaments import exports
from tournaments.management import proofs
from tournaments.management.arguments import path
from tournaments.proof import checking, reading, telling, writing

_ENDINGS = {"txt": "text", "jsonl": "proof"}


class ResultsCommand(DuelsCommand):
    def add_results_verbs(self) -> None:
        export = self.verb_on_one("tournament", self.export, "--format xlsx --output results.xlsx")
        export.add_argument(
            "--format", choices=(*exports.FORMATS, "proof"), help="default: by --output's ending, or csv"
        )
        export.add_argument(
            "--part", choices=exports.PARTS, default="standings", help="for csv (default: %(default)s)"
        )
        export.add_argument("--output", type=path, metavar="FILE", help="default: standard output")
        verify = self.verb(self.verify, "tournament verify cup.jsonl --key site.pem", needs_database=False)
        verify.add_argument("file", type=path, help="from `export --format proof`, or the tournament's page")
        proofs.add_key_and_receipts(verify)

    def export(self, *, id: str, format: str | None, part: str, output: Path | None, **_: Any) -> None:
        """Write out its standings and matches, or its proof. The text format is for pasting into a chat."""
        format = format or _format_of(output) or ("json" if self.wants_json else "csv")
        if format == "xlsx" and not output and self.stdout.isatty():
            raise CommandError("An xlsx file cannot be shown in a terminal. Add --output FILE.")
        chunks = writing.chunks(id) if format == "proof" else [exports.export(id, format, part).content]
        self.write_file(chunks, format, output)

    def verify(self, *, file: Path, key: Path | None, receipt: list[Path], **_: Any) -> None:
        """Check a proof file, with no server or database.

        It deals every duel again, and decides the tournament again. Then it prints the result and every
        operator's decision, or names the first event that the rules would not have produced.
        """
        signatures, size = proofs.Signatures(key, receipt), file.stat().st_size
        with self.progress("Verifying", size) as advance, reading.opened(file, advance) as proof:
            if key:
                signatures.require_signed(proof.header.receipt, file)
            proved = checking.prove(proof, signatures.kept)
        self.show(
            telling.as_json(proved, is_signed=bool(key)) | {"warnings": signatures.warnings},
            "\n".join([*signatures.remarks(), *telling.as_text(proved, is_signed=bool(key))]),
        )

    def write_file(self, chunks: Iterable[bytes], format: str, output: Path | None, what: str = "") -> None:
        if not output:
            for chunk in chunks:
                self.write_bytes(chunk)
            return
        with output.open("wb") as file:
            size = sum(map(file.write, chunks))
        self.show({"file": str(output), "format": format, "bytes": size}, f"Wrote {what}{output}.")


def _format_of(file: Path | None) -> str | None:
    ending = file.suffix.lower().removeprefix(".") if file else ""
    return ending if ending in exports.FORMATS else _ENDINGS.get(ending)
