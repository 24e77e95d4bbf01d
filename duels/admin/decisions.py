"""The form of one thing that an operator can decide. It only gathers a service's arguments."""

from typing import Any, ClassVar, Literal

from django import forms

from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services.notes import MAX_REASON_LENGTH

# A public reason goes into a ledger, and a private one only into the log. Only "public" must be given.
Reason = Literal["public", "public_if_given", "private", "none"]
_REASON_HELP = {
    "public": "Public, and kept for ever with your name.",
    "public_if_given": "Optional. Public, and kept for ever with your name.",
    "private": "Optional. Kept in the log, which players do not see.",
}


class DecisionForm(forms.Form):
    """A subclass names its fields and calls its service. `confirmation` previews that call, then makes it."""

    slug: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str] = ""
    reason_is: ClassVar[Reason] = "public"
    reason_help: ClassVar[str] = ""
    has_button: ClassVar[bool] = True  # on its subject's page; others are reached from a row there
    if_nothing_changes: ClassVar[str] = "This would change nothing."

    def __init__(self, *args: Any, subject: Any, operator: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.subject = subject
        self.operator = operator
        self.prepare()
        if self.reason_is != "none":
            self.fields["reason"] = forms.CharField(
                required=self.reason_is == "public",
                max_length=MAX_REASON_LENGTH,
                help_text=self.reason_help or _REASON_HELP[self.reason_is],
            )

    @classmethod
    def obstacle(cls, subject: Any, operator: Player) -> str | None:
        """Why it cannot be done now, whatever the fields say. It is then not offered."""
        return None

    @classmethod
    def download(cls, subject: Any) -> str | None:
        """The address of a file that the operator gets once it is done."""
        return None

    def prepare(self) -> None:
        """Fill in the choices and initial values that depend on the subject."""

    def carry_out(self) -> object:
        """Call one service, and do nothing else."""
        raise NotImplementedError

    def remarks(self) -> list[str]:
        """What else the operator should check. Unlike what will change, it is kept out of the log."""
        return []

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [("", [field for field in self.visible_fields() if field.name != "reason"])]

    @property
    def signed(self) -> dict[str, Any]:
        """The arguments with which a service records who decided, and why."""
        return {"by": self.operator, "reason": self.cleaned_data["reason"]}

    def field_named(self, name: str) -> str:
        """The form's field for one that a refusal names."""
        return name

    def add_refusal(self, refusal: Refusal) -> None:
        if not isinstance(refusal, Invalid):
            self.add_error(None, refusal.detail)
            return
        for name, why in refusal.errors.items():
            field = self.field_named(name)
            self.add_error(field if field in self.fields else None, why)


def player_named(name: str, *, field: str) -> Player:
    """Unlike `accounts.find`, it never makes the house's account, and so suits a preview."""
    try:
        return Player.objects.get_by_natural_key(name)
    except Player.DoesNotExist:
        raise Invalid({field: f"There is no player named {name!r}. Check the spelling."}) from None
