from datetime import datetime
from typing import Any

from duels import wording
from duels.management.base import DuelsCommand
from duels.models import Outage
from duels.players import mentions
from duels.services import outages
from ledger import clock
from ledger.management.base import table
from tournaments.management import arguments
from tournaments.services import rulings

COLUMNS = ["Id", "From", "To", "Length", "Remedy", "Reason"]
EXAMPLE = "outage declare --from 2027-01-08T20:10+01:00 --to 2027-01-08T20:25+01:00 --reason 'Router down'"


class Command(DuelsCommand):
    help = "Times when nobody could play. Clocks stop in those that the server sees by itself."
    example = EXAMPLE

    def add_verbs(self) -> None:
        self.verb(self.list_, "outage list")
        declare = self.verb(self.declare, EXAMPLE)
        declare.add_argument(
            "--from", dest="since", type=arguments.time, required=True, metavar="TIME", help="with its offset"
        )
        declare.add_argument("--to", dest="until", type=arguments.time, metavar="TIME", help="default: now")
        arguments.add_reason(declare, required=True)
        arguments.add_cascade(declare)
        withdraw = self.verb(self.withdraw, "outage withdraw 3 --reason 'The clock was wrong'")
        withdraw.add_argument("id", type=int, metavar="ID", help="from `outage list`")
        arguments.add_private_reason(withdraw)

    def list_(self, **_: Any) -> None:
        """List those recorded by the server or declared by an operator, newest first."""
        fields = ("id", "since", "until", "time_given_back", "reason")
        newest_first = Outage.objects.order_by("-until").values(*fields)
        found = [outage | {"reason": mentions.named(outage["reason"])} for outage in newest_first]
        rows = [_cells(**outage) for outage in found]
        said = [table(COLUMNS, rows) if rows else "There have been no outages."]
        if ongoing := outages.ongoing():
            said.append(f"No web process has run since {wording.when(ongoing.since)}, so clocks stand still.")
        self.show(found, *said)

    def declare(
        self, *, since: datetime, until: datetime | None, reason: str, cascade: bool, **_: Any
    ) -> None:
        """Declare one that the server could not see, as when only the network was down.

        A duel with a timeout or no-show across it is replayed in a tournament, and unrated outside one.
        """
        hit = rulings.declare_outage(
            since=since, until=until or clock.now(), by=None, reason=reason, cascade=cascade
        )
        self.show(
            {"duels": [duel.id for duel in hit]}, f"Declared. Finished duels that it cut short: {len(hit)}."
        )

    def withdraw(self, *, id: int, reason: str, **_: Any) -> None:
        """Remove one that is wrong.

        Time that was given back for it stays given, and duels that it voided or unrated stay so.
        """
        outages.withdraw(outage_id=id, by=None, reason=reason)
        self.show({"id": id}, f"Outage {id} is withdrawn.")


def _cells(id: int, since: datetime, until: datetime, time_given_back: bool, reason: str) -> list[object]:
    length = Outage(since=since, until=until).length
    return [id, wording.when(since), wording.when(until), length, wording.remedy(time_given_back), reason]
