from typing import Any

from django.core.management.base import CommandError

from ledger.console import ConsoleCommand
from ledger.models import Stream
from ledger.verify import verify


class Command(ConsoleCommand):
    help = "Check the ledger. Safe while the server runs."
    example = "ledger verify"

    def add_verbs(self) -> None:
        self.verb(self.verify, "ledger verify")

    def verify(self, **_: Any) -> None:
        """Check every chain, deal each duel again from its seed, and compare the projections."""
        with self.progress("Verifying", Stream.objects.count()) as advance:
            report = verify(advance)
        self.show(report.as_json(), *map(str, report.faults), report.summary())
        if report.faults:
            raise CommandError(f"The ledger fails its check. The first fault: {report.faults[0]}")
