"""What an operator can decide about one tournament."""

from typing import Any, ClassVar

from django import forms
from django.urls import reverse

from duels.admin.decisions import DecisionForm, Reason, player_named
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Invalid
from tournaments import models, selectors
from tournaments.admin.definitions import DefinitionForm, fields_in
from tournaments.admin.fields import zone
from tournaments.rules.definition import Definition
from tournaments.rules.entries import NOT_CANCELLED
from tournaments.rules.rulings import RULED_STATUSES, may_win
from tournaments.rules.tournament import UNFINISHED
from tournaments.services import entries, rulings, setup


def cascade_field() -> forms.BooleanField:
    help_text = "Also void later play that depends on this. Without it, such play stops the decision."
    return forms.BooleanField(required=False, help_text=help_text)


def definition_of(tournament: models.Tournament) -> Definition:
    with selectors.opened(tournament.id) as t:
        return t.definition


class TournamentDecision(DecisionForm):
    statuses: ClassVar[tuple[str, ...]] = UNFINISHED
    least_players: ClassVar[int] = 0
    subject: models.Tournament

    @classmethod
    def obstacle(cls, subject: models.Tournament, operator: Player) -> str | None:
        if subject.status not in cls.statuses:
            return f"This tournament is {subject.status}. For this it must be {' or '.join(cls.statuses)}."
        if subject.players < cls.least_players:
            return f"Too few players are entered for this: it takes {cls.least_players}."
        return None


class Create(DefinitionForm):
    slug, title = "create", "Create a tournament"
    reason_is: ClassVar[Reason] = "none"

    def repeats_at(self) -> str:
        """The address of a schedule's form with the same preset."""
        query = {"preset": self.initial["preset"]} if self.chosen_preset() else None
        return reverse("admin:tournaments_schedule_add", query=query)

    def prepare(self) -> None:
        self.fields.update(fields_in(""))
        if self.subject:
            definition = definition_of(self.subject)
            self._keep_zone(definition)
            self.add_definition_fields(definition)
            self.watch_for_edits(definition.as_fields())
        else:
            preset = self.chosen_preset()
            self.add_definition_fields(preset.tournament if preset else None)

    def _keep_zone(self, definition: Definition) -> None:
        """A league that has no zone must not get the operator's from an edit of something else."""
        field = self.fields["timezone"]
        self.fields["timezone"] = zone(
            str(field.label), required=False, help_text=str(field.help_text), present=definition.timezone
        )
        if any(stage.round_seconds for stage in definition.stages):
            self.fields["timezone"].initial = ""

    def all_fields(self) -> dict[str, Any]:
        fields = self.definition_fields() | {name: self.cleaned_data[name] or None for name in fields_in("")}
        if not any(stage.get("round_seconds") for stage in fields["stages"]):
            del fields["timezone"]
        return fields

    def carry_out(self) -> object:
        return setup.create(fields=self.all_fields(), by=self.operator)


class Edit(TournamentDecision, Create):
    slug, title, statuses, reason_is = "edit", "Edit", ("open",), "public"
    about = "The entries are kept."

    def carry_out(self) -> None:
        setup.edit(tournament_id=self.subject.id, fields=self.all_fields(), **self.signed)


class Start(TournamentDecision):
    slug, title, statuses, reason_is = "start", "Start", ("open",), "none"

    @classmethod
    def obstacle(cls, subject: models.Tournament, operator: Player) -> str | None:
        if obstacle := super().obstacle(subject, operator):
            return obstacle
        if subject.follows:
            return "It takes its players from the last run, which is not over. Wait for that, or cancel it."
        if subject.players < 2 and not definition_of(subject).stages[0].is_arena:
            return "Too few players are entered for this: it takes 2."
        return None

    def carry_out(self) -> None:
        setup.start(tournament_id=self.subject.id, by=self.operator)


class Pause(TournamentDecision):
    slug, title, statuses = "pause", "Pause", ("running",)

    def carry_out(self) -> None:
        rulings.pause(tournament_id=self.subject.id, **self.signed)


class Resume(TournamentDecision):
    slug, title, statuses = "resume", "Resume", ("paused",)

    def carry_out(self) -> None:
        rulings.resume(tournament_id=self.subject.id, **self.signed)


class Cancel(TournamentDecision):
    slug, title = "cancel", "Cancel the tournament"

    def carry_out(self) -> None:
        rulings.cancel(tournament_id=self.subject.id, **self.signed)


class Reseed(TournamentDecision):
    slug, title, statuses, least_players = "reseed", "Reseed", ("open",), 2
    players = forms.CharField(
        label="Top seeds", widget=forms.Textarea({"rows": 8}), help_text="One name on each line, best first."
    )

    def carry_out(self) -> None:
        players = [player_named(name, field="players") for name in self.cleaned_data["players"].split()]
        entries.reseed(tournament_id=self.subject.id, players=players, **self.signed)


class AboutPlayer(TournamentDecision):
    has_button = False
    player = forms.CharField()

    @property
    def arguments(self) -> dict[str, Any]:
        player = player_named(self.cleaned_data["player"], field="player")
        return {"tournament_id": self.subject.id, "player": player}


class CheckIn(AboutPlayer):
    slug, title, reason_is = "check-in", "Check in", "none"
    if_nothing_changes = "This player needs no check-in now."

    def carry_out(self) -> None:
        entries.check_in(**self.arguments, by=self.operator)


class Withdraw(AboutPlayer):
    slug, title = "withdraw", "Withdraw"
    if_nothing_changes = "This player is not in the tournament."

    def carry_out(self) -> None:
        entries.withdraw(**self.arguments, **self.signed)


class Disqualify(AboutPlayer):
    slug, title, statuses = "disqualify", "Disqualify", NOT_CANCELLED
    if_nothing_changes = "This player is already disqualified."

    def carry_out(self) -> None:
        entries.disqualify(**self.arguments, **self.signed)


class Reinstate(AboutPlayer):
    slug, title, statuses, reason_is = "reinstate", "Reinstate", NOT_CANCELLED, "public_if_given"
    about = "Puts back a player who was withdrawn or disqualified. They play the matches that this cost them."
    if_nothing_changes = "This player is already in the tournament."
    cascade = cascade_field()

    def carry_out(self) -> None:
        entries.reinstate(**self.arguments, cascade=self.cleaned_data["cascade"], **self.signed)


class Rule(TournamentDecision):
    slug, title, statuses, has_button = "rule", "Rule on a match", RULED_STATUSES, False
    match = forms.CharField(widget=forms.HiddenInput)
    winner = forms.ChoiceField(widget=forms.RadioSelect)
    cascade = cascade_field()
    DRAW = "="  # which no username can be

    def prepare(self) -> None:
        key = (self.data.get("match") or self.initial.get("match", "")).partition("-")[2]
        with selectors.opened(self.subject.id) as t:
            match = t.matches.get(key) if key.isalnum() else None
            if not match or match.stage > len(t.stages):
                return
            winners = [player for player in match.seated if may_win(t, match, player)]
            draw = [] if t.stages[match.stage - 1].plan.is_knockout else [(self.DRAW, "A draw")]
        names = accounts.usernames(match.players)
        choices = [(names[player], names[player]) for player in winners] + draw
        about = f"{' v '.join(names[player] for player in match.seated)} ({match.title})."
        about += "" if choices else " Both have left the tournament, so neither can win."
        self.fields["winner"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect, help_text=about)

    def carry_out(self) -> None:
        data = self.cleaned_data
        if selectors.split_match_id(data["match"])[0] != self.subject.id:
            raise Invalid({"winner": "That match is not in this tournament."})
        winner = None if data["winner"] == self.DRAW else player_named(data["winner"], field="winner")
        rulings.rule(match_id=data["match"], winner=winner, cascade=data["cascade"], **self.signed)
