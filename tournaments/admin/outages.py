from django.contrib import admin
from django.utils import timezone

from duels import selectors
from duels.admin.console import ConsoleAdmin
from duels.admin.decisions import Decision
from duels.models import Outage
from duels.rules.span import Span
from tournaments.admin.decisions import cascade_field
from tournaments.admin.definitions import local, moment
from tournaments.admin.narration import MAX_SENTENCES
from tournaments.services import rulings


class Declare(Decision):
    slug, title = "declare", "Declare an outage"
    about = "For when the server ran but players could not reach it. It records its own outages by itself."

    def prepare(self) -> None:
        self.fields["since"] = moment("From", required=True)
        self.fields["until"] = moment("To", required=True)
        self.fields["until"].initial = timezone.now()
        self.fields["cascade"] = cascade_field()

    def consequences(self) -> list[str]:
        outage = Span(self.cleaned_data["since"], self.cleaned_data["until"])
        hit = selectors.duels([duel.id for duel in selectors.cut_short_by(outage)])
        return [
            f"From {local(outage.since)} to {local(outage.until)}, no clock counts against anyone.",
            f"Finished duels that this touches: {len(hit):,}.",
            *(
                f"{' v '.join(duel.players)} is {'voided and replayed' if duel.tournament else 'unrated'}."
                for duel in hit[:MAX_SENTENCES]
            ),
        ]

    def carry_out(self) -> str:
        rulings.declare_outage(**self.cleaned_data, by=self.operator)
        return "The outage is declared."


@admin.register(Outage)
class OutageAdmin(ConsoleAdmin):
    page_template = "admin/console/page.html"
    creation = Declare
    list_display = ["since", "until", "reason", "by"]
    list_display_links = None
    list_select_related = ["by"]
    ordering = ["-until", "-id"]
