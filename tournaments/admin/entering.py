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

MAX_REMARKS = 5_000
_FIELD_OF_OPTION = {"--column": "under Column", "--encoding": "under Encoding", "--create": "tick the box"}
UPLOAD = Serving(
    max_body_bytes=rosters.MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    too_large=f"A roster is at most {rosters.MAX_BYTES // 2**20} MiB. Go back, and choose a smaller file.",
)


class FillWithBots(TournamentDecision):
    slug, title, reason_is = "bots", "Add bots", "none"
    about = "To rehearse an evening. Bots take their turns by themselves, and their duels are unrated."
    bots = forms.IntegerField(label="How many")

    @classmethod
    def obstacle(cls, subject: models.Tournament, operator: Player) -> str | None:
        with selectors.opened(subject.id) as t:
            if t.status != "open" and not (takes_entries(t) and t.stage.plan.is_arena):
                return f"This tournament is {t.status}. Bots are added before the start, or to an open arena."
            if not t.definition.admits(is_bot=True):
                return entries.NO_BOTS
        return _no_room(subject)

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
                return (
                    "Entries are closed. Only a first Swiss stage with a round to come, or an arena before "
                    "its end, takes late entries."
                )
            return None if t.definition.waiting_list else _no_room(subject)

    def prepare(self) -> None:
        self.fields["create"] = forms.BooleanField(required=False, label="Create accounts for unknown names")

    def enter(self, rows: list[rosters.Row], source: str, **options: Any) -> object:
        create = self.cleaned_data["create"]
        return imports.import_roster(
            tournament_id=self.subject.id,
            rows=rows,
            source=source,
            create=create,
            by=self.operator,
            **options,
        )


class EnterPlayer(Entering):
    slug, title = "enter", "Enter a player"
    if_nothing_changes = "This player is already entered, or on the waiting list."
    player = forms.CharField()

    def carry_out(self) -> object:
        name = self.cleaned_data["player"]
        if problem := names.problem(name):
            raise Invalid({"player": problem})
        if not self.cleaned_data["create"] and not Player.objects.filter(name_key=names.key(name)).exists():
            raise Invalid(
                {"player": "Nobody has this name. Check it, or tick the box to create the account."}
            )
        return self.enter([rosters.Row(1, name, None)], "this form", readmit=True)


class ImportRoster(Entering):
    slug, title = "roster", "Import a roster"
    about = (
        "A CSV or Excel file with a column of usernames or real names. "
        "A column headed seed gives seeds, and one headed group or division fixes the groups."
    )
    if_nothing_changes = "Everyone in this roster is already entered, or is left out."
    file = forms.FileField(required=False)
    column = forms.CharField(
        required=False,
        max_length=200,
        help_text="Optional. The heading above the players, or two joined as First+Last.",
    )
    encoding = forms.CharField(
        required=False,
        max_length=40,
        help_text="Optional. For a CSV file that is not in UTF-8, such as windows-1251 or shift-jis.",
    )
    parsed = forms.CharField(required=False, widget=forms.HiddenInput)

    def prepare(self) -> None:
        super().prepare()
        self._on_file: list[str] = []
        self._on_players: list[str] = []

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        options = {"column": data["column"], "encoding": data["encoding"]}
        if file := data.pop("file", None):
            try:
                rows = rosters.read(file.read(), file.name, **options, tell=self._on_file.append)
            except Refusal as refusal:
                self.add_refusal(refusal)
                self.add_error("file", "It was not kept, so choose the file again before you press Review.")
                self.data = {**data, **options, "parsed": ""}  # or Review would take an earlier file
                return data
            data["parsed"] = uploads.keep(uploads.Upload(file.name, options, rows, self._on_file))
            self.data = dict(data)
        if not (upload := uploads.kept(data["parsed"])):
            raise forms.ValidationError({"file": "Choose a file."})
        if upload.options != options:
            raise forms.ValidationError({"file": "Choose the file again, to read it in this other way."})
        self._upload, self._on_file = upload, upload.remarks
        read = f"Read from {upload.source}: {len(upload.rows):,} players."
        self.fields["file"].help_text = f"{read} Or choose another."
        return data

    def carry_out(self) -> object:
        self._on_players = []
        return self.enter(self._upload.rows, self._upload.source, tell=self._on_players.append)

    def add_refusal(self, refusal: Refusal) -> None:
        if isinstance(refusal, Invalid):
            super().add_refusal(refusal)
        else:
            self.add_error(None, _naming_fields(refusal.detail))

    def remarks(self) -> list[str]:
        remarks = [*map(_naming_fields, self._on_file), *self._on_players]
        remarks.sort(key=lambda remark: not remark.startswith(rosters.WARNING))
        if (more := len(remarks) - MAX_REMARKS) > 0:
            return [*remarks[:MAX_REMARKS], f"And {more:,} more, which `duelctl tournament import` lists."]
        return remarks


def _naming_fields(sentence: str) -> str:
    """In place of the command line's options."""
    for option, field in _FIELD_OF_OPTION.items():
        sentence = sentence.replace(f"({option})", f"({field})")
    return sentence
