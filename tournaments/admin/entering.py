"""Entering players in the admin: one by name, a roster, or bots."""

from typing import Any, ClassVar

from django import forms
from django.conf import settings

from duels.admin.decisions import Reason
from duels.players import names
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.web.serving import Serving
from tournaments import models, selectors
from tournaments.admin import uploads
from tournaments.admin.decisions import TournamentDecision
from tournaments.imports import rosters
from tournaments.rules.entries import takes_entries
from tournaments.services import entries, imports

UPLOAD = Serving(
    max_body_bytes=rosters.MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    too_large=f"A roster is at most {rosters.MAX_BYTES // 2**20} MiB. Go back, and choose a smaller file.",
)


class FillWithBots(TournamentDecision):
    slug, title, statuses, reason_is = "bots", "Add bots", ("open",), "none"
    about = "To rehearse an evening. Bots take their turns by themselves, and their duels are unrated."
    bots = forms.IntegerField(label="How many")

    @classmethod
    def obstacle(cls, subject: models.Tournament, operator: Player) -> str | None:
        return super().obstacle(subject, operator) or _no_room(subject)

    def carry_out(self) -> None:
        entries.fill_with_bots(
            tournament_id=self.subject.id, count=self.cleaned_data["bots"], by=self.operator
        )


def _no_room(subject: models.Tournament) -> str | None:
    is_full = subject.status == "open" and subject.players >= selectors.shown(subject).max_players
    return "The tournament is full. Edit it to make room." if is_full else None


class Entering(TournamentDecision):
    reason_is: ClassVar[Reason] = "none"

    @classmethod
    def obstacle(cls, subject: models.Tournament, operator: Player) -> str | None:
        with selectors.opened(subject.id) as t:
            if not takes_entries(t):
                return "Entries are closed. Only a first Swiss stage with a round to come takes late entries."
        return _no_room(subject)

    def prepare(self) -> None:
        self.fields["create"] = forms.BooleanField(required=False, label="Create accounts for unknown names")

    def roster(self) -> tuple[str, list[rosters.Row]]:
        """Where the rows are from, and the rows."""
        raise NotImplementedError

    def carry_out(self) -> object:
        source, rows = self.roster()
        create = self.cleaned_data["create"]
        return imports.import_roster(
            tournament_id=self.subject.id, rows=rows, source=source, create=create, by=self.operator
        )


class EnterPlayer(Entering):
    slug, title = "enter", "Enter a player"
    if_nothing_changes = "This player is already entered."
    player = forms.CharField()

    def roster(self) -> tuple[str, list[rosters.Row]]:
        name = self.cleaned_data["player"]
        if problem := names.problem(name):
            raise Invalid({"player": problem})
        if not self.cleaned_data["create"] and not Player.objects.filter(name_key=names.key(name)).exists():
            raise Invalid(
                {"player": "Nobody has this name. Check it, or tick the box to create the account."}
            )
        return "this form", [rosters.Row(1, name, None)]


class ImportRoster(Entering):
    slug, title = "roster", "Import a roster"
    about = "A CSV or Excel file with a column headed username, and perhaps one headed seed."
    if_nothing_changes = "Everyone in this roster is already entered."
    file = forms.FileField(required=False)
    parsed = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if upload := data.pop("file", None):
            try:
                data["parsed"] = uploads.keep(upload.name, rosters.read(upload.read(), upload.name))
            except Refusal as refusal:
                raise forms.ValidationError(refusal.detail.splitlines()) from None
            self.data = {"create": data["create"], "parsed": data["parsed"]}
        if not (kept := uploads.kept(data.get("parsed", ""))):
            raise forms.ValidationError({"file": "Choose a file."})
        self._source, self._rows = source, rows = kept
        self.fields["file"].help_text = f"Read from {source}: {len(rows):,} players. Or choose another."
        return data

    def roster(self) -> tuple[str, list[rosters.Row]]:
        return self._source, self._rows
