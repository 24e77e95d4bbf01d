"""The admins of duels and players, with the decisions about them that a tournament must hear of."""

from django import forms
from django.contrib import admin

from duels import selectors
from duels.admin.decisions import DecisionForm
from duels.admin.duels import DuelScreens
from duels.admin.players import AccountDecision, PlayerScreens, take_away_field
from duels.models import Duel
from duels.players.models import ROLES, Player
from duels.rules.settings import YEAR_SECONDS
from tournaments.admin.decisions import cascade_field
from tournaments.services import moderation, roles, rulings

OWN_ACCOUNT = "This is your own account. Ask another operator."


class Extend(DecisionForm):
    slug, title = "extend", "Extend the clock"
    about = "Adds time to the game that is under way or, between games, to the start window."
    minutes = forms.IntegerField(
        min_value=1, max_value=YEAR_SECONDS // 60, initial=5, help_text="A day is 1440."
    )

    @classmethod
    def obstacle(cls, subject: Duel, operator: Player) -> str | None:
        return None if subject.status in ("open", "active") else "This duel is over, so no clock is running."

    def prepare(self) -> None:
        duel = selectors.state(self.subject.id)
        if duel.closing and not duel.in_arena:
            self.fields["whole_match"] = forms.BooleanField(label="For all the match's duels", required=False)

    def carry_out(self) -> None:
        extend = rulings.extend_match if self.cleaned_data.get("whole_match") else rulings.extend_window
        extend(duel_id=self.subject.id, seconds=60 * self.cleaned_data["minutes"], **self.signed)


class Void(DecisionForm):
    slug, title = "void", "Void the duel"

    @classmethod
    def obstacle(cls, subject: Duel, operator: Player) -> str | None:
        return "This duel is already cancelled." if subject.status == "cancelled" else None

    def prepare(self) -> None:
        if self.subject.tournament:
            self.fields["cascade"] = cascade_field()

    def carry_out(self) -> None:
        cascade = self.cleaned_data.get("cascade", False)
        rulings.void_duel(duel_id=self.subject.id, cascade=cascade, **self.signed)


class Ban(DecisionForm):
    slug, title = "ban", "Ban"
    about = (
        "A place or a title in a finished tournament stands. To take it away, disqualify the player there."
    )
    reason_help = (
        "Kept in the log. It is also public, for ever, in each tournament that the player must leave, "
        "and in each duel that is refunded."
    )
    refund = forms.BooleanField(
        required=False, help_text="Give their opponents back the rating that they lost to this player."
    )

    @classmethod
    def obstacle(cls, subject: Player, operator: Player) -> str | None:
        if subject == operator:
            return OWN_ACCOUNT
        return None if subject.is_active else f"{subject} already cannot sign in."

    def carry_out(self) -> None:
        moderation.ban(player=self.subject, refund=self.cleaned_data["refund"], **self.signed)


class Refund(DecisionForm):
    slug, title, reason_is = "refund", "Refund their opponents", "public_if_given"
    about = "Each gets back the rating that they lost to this player."

    @classmethod
    def obstacle(cls, subject: Player, operator: Player) -> str | None:
        if subject.is_active:
            return f"{subject} is not banned. A ban can refund too."
        return None if selectors.losses_to(subject.pk) else "Nobody has a loss to this player left to refund."

    def carry_out(self) -> None:
        moderation.ban(player=self.subject, refund=True, **self.signed)


class Erase(AccountDecision):
    slug, title = "erase", "Erase"
    take_away = take_away_field()

    @classmethod
    def obstacle(cls, subject: Player, operator: Player) -> str | None:
        return OWN_ACCOUNT if subject == operator else super().obstacle(subject, operator)

    def carry_out(self) -> None:
        moderation.erase(player=self.subject, take_away=self.cleaned_data["take_away"], **self.signed)


class SetRole(AccountDecision):
    slug, title = "role", "Change the role"
    about = "An organiser runs their own tournaments and schedules. An operator can do everything."
    role = forms.ChoiceField(choices=[(role, role.capitalize()) for role in ROLES])

    def prepare(self) -> None:
        self.fields["role"].initial = self.subject.role

    def carry_out(self) -> None:
        roles.set_role(player=self.subject, role=self.cleaned_data["role"], **self.signed)


@admin.register(Duel)
class DuelAdmin(DuelScreens):
    decisions = [Extend, Void]


@admin.register(Player)
class PlayerAdmin(PlayerScreens):
    decisions = [*PlayerScreens.decisions, SetRole, Ban, Refund, Erase]
