"""Sharing a tournament or a schedule with other organisers."""

from typing import Any, ClassVar

from django import forms

from duels.admin.decisions import DecisionForm, Reason, player_named
from duels.players.models import Player
from tournaments.selectors.shares import organisers_of
from tournaments.services import sharing


class Share(DecisionForm):
    slug, title = "share", "Share"
    about = "Lets another organiser run it, just as you do."
    reason_is: ClassVar[Reason] = "private"
    player: forms.Field = forms.CharField(label="Organiser", help_text="Their username.")

    def arguments(self) -> dict[str, Any]:
        player = player_named(self.cleaned_data["player"], field="player")
        return {"kind": self.subject._meta.model_name, "id": self.subject.id, "player": player, **self.signed}

    def carry_out(self) -> None:
        sharing.share(**self.arguments())


class Unshare(Share):
    slug, title = "unshare", "Stop sharing"
    about = "Only an operator can take it from the organiser who created it."

    @classmethod
    def obstacle(cls, subject: Any, operator: Player) -> str | None:
        is_shared = set(organisers_of(subject.id)) - {operator.username}
        return None if is_shared else "It is shared with nobody else."

    def prepare(self) -> None:
        names = reversed(organisers_of(self.subject.id))
        self.fields["player"] = forms.ChoiceField(label="Organiser", choices=[(name, name) for name in names])

    def carry_out(self) -> None:
        sharing.unshare(**self.arguments())
