"""What an operator can decide about one tournament."""

from typing import Any, ClassVar

from django import forms

from duels.admin.decisions import DecisionForm, Reason, player_named
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Invalid
from tournaments import models, selectors
from tournaments.admin.definitions import DefinitionForm, fields_in
from tournaments.rules.entries import NOT_CANCELLED
from tournaments.rules.rulings import RULED_STATUSES, may_win
from tournaments.rules.tournament import UNFINISHED
from tournaments.services import entries, rulings, setup


def cascade_field() -> forms.BooleanField:
    help_text = "Also void later play that depends on this. Without it, such play stops the decision."
    return forms.BooleanField(required=False, help_text=help_text)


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

    def prepare(self) -> None:
        self.fields.update(fields_in(""))
        definition = None
        if self.subject:
            with selectors.opened(self.subject.id) as t:
                definition = t.definition
        self.add_definition_fields(definition)
        if definition:
            self.watch_for_edits(definition.as_fields())

    def all_fields(self) -> dict[str, Any]:
        return self.definition_fields() | {name: self.cleaned_data[name] for name in fields_in("")}

    def carry_out(self) -> object:
        return setup.create(fields=self.all_fields(), by=self.operator)


class Edit(TournamentDecision, Create):
    slug, title, statuses, reason_is = "edit", "Edit", ("open",), "public"
    about = "The entries are kept."

    def carry_out(self) -> None:
        setup.edit(tournament_id=self.subject.id, fields=self.all_fields(), **self.signed)


class Start(TournamentDecision):
    slug, title, statuses, least_players, reason_is = "start", "Start", ("open",), 2, "none"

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
