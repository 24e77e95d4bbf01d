from datetime import datetime
from typing import Any

from django.utils import timezone

from duels import wording
from duels.management.base import DuelsCommand
from duels.models import Outage
from duels.players import mentions
from ledger.management.base import table
from tournaments.management import arguments
from tournaments.services import rulings

EXAMPLE = "outage declare --from 2027-01-08T20:10+01:00 --to 2027-01-08T20:25+01:00 --reason 'Router down'"


class Command(DuelsCommand):
    help = "Times when nobody could play. An outage eliminates nobody."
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

    def list_(self, **_: Any) -> None:
        """List those recorded by the server or declared by an operator, newest first."""
        found = list(Outage.objects.order_by("-until").values("since", "until", "reason"))
        found = [outage | {"reason": mentions.named(outage["reason"])} for outage in found]
        rows = [(wording.when(o["since"]), wording.when(o["until"]), o["reason"]) for o in found]
        self.show(found, table(["From", "To", "Reason"], rows) if rows else "There have been no outages.")

    def declare(
        self, *, since: datetime, until: datetime | None, reason: str, cascade: bool, **_: Any
    ) -> None:
        """Declare one that the server could not see, as when only the network was down.

        A duel with a timeout or no-show across it is replayed in a tournament, and unrated outside one.
        """
        hit = rulings.declare_outage(
            since=since, until=until or timezone.now(), by=None, reason=reason, cascade=cascade
        )
        self.show(
            {"duels": [duel.id for duel in hit]}, f"Declared. Finished duels that it cut short: {len(hit)}."
        )
