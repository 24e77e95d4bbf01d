from django.contrib import admin
from django.utils import timezone

from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import DecisionForm
from duels.models import Outage
from duels.players import mentions
from tournaments.admin.decisions import cascade_field
from tournaments.admin.definitions import moment
from tournaments.services import rulings


class Declare(DecisionForm):
    slug, title = "declare", "Declare an outage"
    about = "For when the server ran but players could not reach it. It records its own outages by itself."

    def prepare(self) -> None:
        self.fields["since"] = moment("From", required=True)
        self.fields["until"] = moment("To", required=True, has_seconds=True)
        self.fields["until"].initial = timezone.now()
        self.fields["cascade"] = cascade_field()

    def carry_out(self) -> object:
        return rulings.declare_outage(**self.cleaned_data, by=self.operator)


@admin.register(Outage)
class OutageAdmin(ConsoleAdmin):
    page_template = "admin/console/page.html"
    creation = Declare
    list_display = ["since", "until", "why", "by"]
    list_display_links = None
    list_select_related = ["by"]
    ordering = ["-until", "-id"]

    def why(self, outage: Outage) -> str:
        return mentions.named(outage.reason)
