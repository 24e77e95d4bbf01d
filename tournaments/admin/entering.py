"""Entering players in the admin: one by name, or a roster with a preview."""

from typing import Any

from django import forms
from django.core import signing

from duels.admin.decisions import Decision, Links, rehearsal
from duels.players import names
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from tournaments import models, rosters, selectors
from tournaments.rules.tournament import UNFINISHED
from tournaments.services import imports


class Entering(Decision):
    asks_reason = False
    subject: models.Tournament

    @classmethod
    def applies_to(cls, subject: models.Tournament) -> bool:
        return subject.status in UNFINISHED

    def prepare(self) -> None:
        self.fields["create"] = forms.BooleanField(required=False, label="Create accounts for unknown names")

    def roster(self) -> tuple[str, list[rosters.Row]]:
        """Where the rows are from, and the rows."""
        raise NotImplementedError

    def enter(self) -> list[Player]:
        source, rows = self.roster()
        create = self.cleaned_data["create"]
        return imports.import_roster(
            tournament_id=self.subject.id, rows=rows, source=source, create=create, by=self.operator
        )

    def consequences(self) -> list[str]:
        with rehearsal():
            new = {player.name_key for player in self.enter()}
        is_late = self.subject.status != "open"

        def sentence(row: rosters.Row) -> str:
            seed = (
                " for the next round, seeded last" if is_late else f" as seed {row.seed}" if row.seed else ""
            )
            return (
                f"{row.username} is entered{seed}{', with a new account' * (names.key(row.username) in new)}."
            )

        return list(map(sentence, self.roster()[1]))

    def carry_out(self) -> str | Links:
        made = self.enter()
        entered = f"Entered. The tournament has {selectors.row(self.subject.id).players:,} players"
        return Links(entered, made) if made else f"{entered}."


class EnterPlayer(Entering):
    slug, title = "enter", "Enter a player"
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
    file = forms.FileField(required=False)
    # A browser does not send a file twice, so what was read from it travels with the confirmation.
    parsed = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if upload := data.pop("file", None):
            try:
                data["parsed"] = _SIGNER.sign_object(
                    [upload.name, rosters.read(upload.read(), upload.name)], compress=True
                )
            except Refusal as refusal:
                raise forms.ValidationError(refusal.detail.splitlines()) from None
            self.data = {"create": data["create"], "parsed": data["parsed"]}
        try:
            self._source, rows = _SIGNER.unsign_object(data.get("parsed", ""))
        except signing.BadSignature:
            raise forms.ValidationError({"file": "Choose a file."}) from None
        self._rows = [rosters.Row(*row) for row in rows]
        self.fields["file"].help_text = f"Read from {self._source}: {len(rows):,} players. Or choose another."
        return data

    def roster(self) -> tuple[str, list[rosters.Row]]:
        return self._source, self._rows


_SIGNER = signing.Signer(salt="roster")
