"""What an operator can decide about one tournament."""

from typing import Any, ClassVar

from django import forms

from duels.admin.decisions import Decision
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Invalid
from tournaments import models, selectors
from tournaments.admin import narration
from tournaments.admin.definitions import DefinitionForm, described, local, moment
from tournaments.rules.parsing import parse
from tournaments.rules.tournament import UNFINISHED
from tournaments.services import entries, rulings, setup


def cascade_field() -> forms.BooleanField:
    help_text = "Also void later play that depends on this. Without it, such play stops the decision."
    return forms.BooleanField(required=False, help_text=help_text)


class Create(DefinitionForm):
    slug, title, asks_reason = "create", "Create a tournament", False

    def prepare(self) -> None:
        self.fields["name"] = forms.CharField()
        self.fields["starts_at"] = moment("Starts", required=False, help_text="Empty: you start it yourself.")
        self.add_definition_fields(self.subject and selectors.state(self.subject.id).definition)

    def all_fields(self) -> dict[str, Any]:
        return self.definition_fields() | {name: self.cleaned_data[name] for name in ("name", "starts_at")}

    def consequences(self) -> list[str]:
        definition = parse(self.all_fields())
        start = f"on {local(definition.starts_at)}" if definition.starts_at else "when you start it"
        return [f"{definition.name} takes entries from now, and starts {start}.", *described(definition)]

    def carry_out(self) -> str:
        self.subject = selectors.row(setup.create(fields=self.all_fields(), by=self.operator))
        return f"Created {self.subject}."


class Edit(Create):
    slug, title, asks_reason = "edit", "Edit", True

    @classmethod
    def applies_to(cls, subject: models.Tournament) -> bool:
        return subject.status == "open"

    def carry_out(self) -> str:
        setup.edit(tournament_id=self.subject.id, fields=self.all_fields(), **self.signed)
        return "Edited. The entries are kept."


class TournamentDecision(Decision):
    """It is rehearsed to learn what it changes, so the confirmation cannot differ from the deed."""

    statuses: ClassVar[tuple[str, ...]] = UNFINISHED
    also: ClassVar[list[str]] = []
    subject: models.Tournament

    @classmethod
    def applies_to(cls, subject: models.Tournament) -> bool:
        return subject.status in cls.statuses

    def decide(self) -> None:
        raise NotImplementedError

    def consequences(self) -> list[str]:
        return (narration.rehearse(self.subject.id, self.decide) + self.also) or ["Nothing changes."]

    def carry_out(self) -> str:
        self.decide()
        return f"{self.title}: done."


class Start(TournamentDecision):
    slug, title, statuses, asks_reason = "start", "Start", ("open",), False
    also = ["The first duels open at once, and their start windows begin to run."]

    def consequences(self) -> list[str]:
        # Who gets a bye may be drawn at random, and would differ between the rehearsal and the start.
        return [sentence for sentence in super().consequences() if "goes on to" not in sentence]

    def decide(self) -> None:
        setup.start(tournament_id=self.subject.id, by=self.operator)


class Pause(TournamentDecision):
    slug, title, statuses = "pause", "Pause", ("running",)
    also = ["No new duel opens until you resume. Open duels go on, and a no-show meanwhile is replayed."]

    def decide(self) -> None:
        rulings.pause(tournament_id=self.subject.id, **self.signed)


class Resume(TournamentDecision):
    slug, title, statuses = "resume", "Resume", ("paused",)
    also = ["The duels that were held back open at once."]

    def decide(self) -> None:
        rulings.resume(tournament_id=self.subject.id, **self.signed)


class Cancel(TournamentDecision):
    slug, title = "cancel", "Cancel the tournament"

    def consequences(self) -> list[str]:
        return ["It ends with no champion, and every open duel is voided. This cannot be undone."]

    def decide(self) -> None:
        rulings.cancel(tournament_id=self.subject.id, **self.signed)


class Reseed(TournamentDecision):
    slug, title, statuses = "reseed", "Reseed", ("open",)
    players = forms.CharField(
        label="Top seeds", widget=forms.Textarea({"rows": 8}), help_text="One name on each line, best first."
    )

    def decide(self) -> None:
        players = [accounts.find(name, field="players") for name in self.cleaned_data["players"].split()]
        entries.reseed(tournament_id=self.subject.id, players=players, **self.signed)


class FillWithBots(TournamentDecision):
    slug, title, statuses, asks_reason = "bots", "Add bots", ("open",), False
    about = "To rehearse an evening. Bots take their turns by themselves, and their duels are unrated."
    bots = forms.IntegerField(label="How many")

    def decide(self) -> None:
        entries.fill_with_bots(
            tournament_id=self.subject.id, count=self.cleaned_data["bots"], by=self.operator
        )


class AboutPlayer(TournamentDecision):
    has_button = False
    player = forms.CharField()

    @property
    def arguments(self) -> dict[str, Any]:
        return {
            "tournament_id": self.subject.id,
            "player": accounts.find(self.cleaned_data["player"], field="player"),
        }


class CheckIn(AboutPlayer):
    slug, title, asks_reason = "check-in", "Check in", False

    def decide(self) -> None:
        entries.check_in(**self.arguments, by=self.operator)


class Withdraw(AboutPlayer):
    slug, title = "withdraw", "Withdraw"

    def decide(self) -> None:
        entries.withdraw(**self.arguments, **self.signed)


class Disqualify(AboutPlayer):
    slug, title = "disqualify", "Disqualify"

    def decide(self) -> None:
        entries.disqualify(**self.arguments, **self.signed)


class Rule(TournamentDecision):
    slug, title, has_button = "rule", "Rule on a match", False
    match = forms.CharField(widget=forms.HiddenInput)
    winner = forms.ChoiceField(widget=forms.RadioSelect)
    cascade = cascade_field()
    DRAW = "="  # which no username can be

    def prepare(self) -> None:
        t = selectors.state(self.subject.id)
        match = t.matches.get((self.data.get("match") or self.initial.get("match", "")).partition("-")[2])
        if match:
            names = accounts.usernames(match.players)
            draw = [] if t.stages[match.stage - 1].plan.is_knockout else [(self.DRAW, "A draw")]
            choices = [(names[player], names[player]) for player in match.seated] + draw
            self.fields["winner"] = forms.ChoiceField(
                choices=choices, widget=forms.RadioSelect, help_text=match.title
            )

    def decide(self) -> None:
        data = self.cleaned_data
        if selectors.split_match_id(data["match"])[0] != self.subject.id:
            raise Invalid({"winner": "That match is not in this tournament."})
        winner: Player | None = None if data["winner"] == self.DRAW else accounts.find(data["winner"])
        rulings.rule(match_id=data["match"], winner=winner, cascade=data["cascade"], **self.signed)
