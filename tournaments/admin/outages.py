from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from duels import wording
from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import DecisionForm
from duels.models import Outage
from duels.players import mentions
from duels.services import outages
from ledger import clock
from tournaments.admin.decisions import cascade_field
from tournaments.admin.fields import moment
from tournaments.services import rulings


class Declare(DecisionForm):
    slug, title = "declare", "Declare an outage"
    about = "For when the server ran but players could not reach it. It records its own outages by itself."

    def prepare(self) -> None:
        self.fields["since"] = moment("From", required=True)
        self.fields["until"] = moment("To", required=True, has_seconds=True)
        self.fields["until"].initial = clock.now()
        self.fields["cascade"] = cascade_field()

    def carry_out(self) -> object:
        return rulings.declare_outage(**self.cleaned_data, by=self.operator)


class Withdraw(DecisionForm):
    slug, title = "withdraw", "Withdraw this outage"
    about = "For one that is wrong, such as one that was declared with the wrong times."
    reason_is = "private"

    def carry_out(self) -> None:
        outages.withdraw(outage_id=self.subject.pk, **self.signed)


@admin.register(Outage)
class OutageAdmin(ConsoleAdmin):
    page_template = "admin/console/outage.html"
    creation = Declare
    decisions = [Withdraw]
    list_display = ["since", "length", "remedy", "why", "by"]
    list_select_related = ["by"]
    ordering = ["-until", "-id"]

    def page_context(self, request: HttpRequest, outage: Outage) -> dict[str, Any]:
        return {"remedy": self.remedy(outage), "reason": self.why(outage)}

    def remedy(self, outage: Outage) -> str:
        return wording.remedy(outage.time_given_back)

    def why(self, outage: Outage) -> str:
        return mentions.named(outage.reason)
