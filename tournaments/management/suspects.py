"""The verbs of `duelctl player` for suspicions and reports."""

from typing import Any

from duels import wording
from duels.management.base import DuelsCommand
from duels.services import examining, reports, suspicions
from duels.suspicions import selectors
from ledger.management.base import table
from tournaments.management.arguments import add_private_reason

DUELS_SHOWN = 5


class SuspectsCommand(DuelsCommand):
    def add_suspects_verbs(self) -> None:
        self.verb(self.suspects, "player suspects")
        self.verb(self.reports, "player reports")
        for handler, verb, listing in (
            (self.dismiss, "dismiss", "suspects"),
            (self.dismiss_report, "dismiss-report", "reports"),
        ):
            parser = self.verb(handler, f"player {verb} 3 --reason 'Looked into it'")
            parser.add_argument("id", type=int, metavar="ID", help=f"as `player {listing}` gives it")
            add_private_reason(parser)

    def suspects(self, **_: Any) -> None:
        """List the signs of cheating, with their evidence.

        It first examines every finished duel that the worker has not.
        """
        examining.examine_all()
        found = [selectors.suspicion(row) for row in selectors.open_suspicions()]
        paragraphs = [
            f"{it.id}  {it.kind}  {it.player}\n  {it.evidence}\n"
            f"  Latest duels: {', '.join(it.duels[-DUELS_SHOWN:])}"
            for it in found
        ]
        self.show(found, *paragraphs or ["Nobody is suspected."])

    def dismiss(self, *, id: int, reason: str, **_: Any) -> None:
        """Dismiss a suspicion. Only new evidence brings it back."""
        suspicions.dismiss(suspicion_id=id, by=None, reason=reason)
        self.show({"dismissed": id}, f"Suspicion {id} is dismissed.")

    def reports(self, **_: Any) -> None:
        """List the duels that players have reported."""
        found = [selectors.report(row) for row in selectors.open_reports()]
        rows = [(it.id, it.duel, it.reporter, wording.when(it.at), it.text) for it in found]
        self.show(found, table(["Id", "Duel", "Reporter", "When", "Text"], rows) if rows else "No reports.")

    def dismiss_report(self, *, id: int, reason: str, **_: Any) -> None:
        """Take a player's report off the list, and remove its text."""
        reports.dismiss(report_id=id, by=None, reason=reason)
        self.show({"dismissed": id}, f"Report {id} is dismissed.")
