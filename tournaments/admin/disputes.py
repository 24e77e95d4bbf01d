"""Decisions about a duel or a player that a tournament must hear of, added to those two admins."""

from django import forms

from duels import selectors
from duels.admin.decisions import Decision, rehearsal
from duels.admin.duels import DuelAdmin
from duels.admin.players import PlayerAdmin, PlayerDecision
from duels.models import Duel
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Refusal
from tournaments import models
from tournaments import selectors as tournament_selectors
from tournaments.admin import narration
from tournaments.admin.decisions import cascade_field
from tournaments.admin.definitions import local
from tournaments.services import moderation, rulings


class Extend(Decision):
    slug, title = "extend", "Extend the start window"
    minutes = forms.IntegerField(min_value=1, initial=5)

    @classmethod
    def applies_to(cls, subject: Duel) -> bool:
        return selectors.state(subject.id).window is not None

    def consequences(self) -> list[str]:
        with rehearsal():
            self.carry_out()
            window = selectors.state(self.subject.id).window
        return [f"The start window runs until {local(window and window.until)}."]

    def carry_out(self) -> str:
        rulings.extend_window(
            duel_id=self.subject.id, seconds=60 * self.cleaned_data["minutes"], **self.signed
        )
        return "The window is extended."


class Void(Decision):
    slug, title = "void", "Void the duel"

    @classmethod
    def applies_to(cls, subject: Duel) -> bool:
        return subject.status != "cancelled"

    def prepare(self) -> None:
        if self.subject.tournament:
            self.fields["cascade"] = cascade_field()

    def consequences(self) -> list[str]:
        said = ["The duel counts for nothing, any rating change is reversed, and its cards become public."]
        return said + (
            narration.rehearse(self.subject.tournament, self.carry_out) if self.subject.tournament else []
        )

    def carry_out(self) -> str:
        rulings.void_duel(
            duel_id=self.subject.id, cascade=self.cleaned_data.get("cascade", False), **self.signed
        )
        return "The duel is voided."


class Ban(PlayerDecision):
    slug, title, asks_reason = "ban", "Ban", True

    @classmethod
    def applies_to(cls, subject: Player) -> bool:
        return subject.is_active

    def consequences(self) -> list[str]:
        if self.subject == self.operator:
            raise Refusal("forbidden", "This is your own account. Ask another operator.")
        entered = models.Tournament.objects.filter(id__in=tournament_selectors.unfinished_of(self.subject.pk))
        withdrawals = [f"{self.subject} is withdrawn from {t}." for t in entered.order_by("created_at")]
        return [f"{self.subject} can no longer sign in or play. Past results stand.", *withdrawals]

    def carry_out(self) -> str:
        moderation.ban(player=self.subject, **self.signed)
        return f"{self.subject} is banned."


class Unban(PlayerDecision):
    slug, title = "unban", "Lift the ban"

    @classmethod
    def applies_to(cls, subject: Player) -> bool:
        return not subject.is_active and not subject.is_erased

    def consequences(self) -> list[str]:
        return [f"{self.subject} can sign in and play again, but is not entered again in anything."]

    def carry_out(self) -> str:
        accounts.set_active(player=self.subject, active=True)
        return f"{self.subject} can play again."


class Erase(Ban):
    slug, title, asks_reason = "erase", "Erase", False

    @classmethod
    def applies_to(cls, subject: Player) -> bool:
        return not subject.is_erased and not subject.is_bot

    def consequences(self) -> list[str]:
        return [*super().consequences(), "The name, password and tokens are removed. This cannot be undone."]

    def carry_out(self) -> str:
        moderation.erase(player=self.subject, by=self.operator)
        return "The account is erased."


DuelAdmin.decisions += [Extend, Void]
PlayerAdmin.decisions += [Ban, Unban, Erase]
