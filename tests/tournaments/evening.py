"""A tournament driven through the API, with the worker's tasks called by hand."""

from datetime import timedelta

from django.utils import timezone

from duels.models import Pulse
from duels.services import uptime
from duels.services.clocks import sweep
from tests.api import Api
from tests.tournaments.rules.hall import KNOCKOUT
from tournaments.services.progress import move_all_on
from tournaments.services.schedules import make_due_tournaments


def work():
    sweep()
    make_due_tournaments()
    move_all_on()


def wait(clock, seconds):
    """With every process up all along."""
    clock.shift(seconds)
    Pulse.objects.update(at=timezone.now())
    work()


def freeze(clock, seconds):
    """With every process stopped."""
    uptime.beat("web")
    clock.shift(seconds)
    uptime.beat("web")
    uptime.beat("bots")
    work()


def in_minutes(minutes):
    return (timezone.now() + timedelta(minutes=minutes)).isoformat()


class Evening:
    def __init__(self, operator, players, *stages, start=True, id=None, **fields):
        self.operator = operator
        if isinstance(players, int):
            players = [Api.of(f"p{seed}") for seed in range(1, players + 1)]
        self.players = {player.name: player for player in players}
        definition = {"name": "Cup", "seeding": "entry", "stages": list(stages or [KNOCKOUT]), **fields}
        self.id = id or operator.post("/tournaments", definition, expect=201)["id"]
        self.path = f"/tournaments/{self.id}"
        for name in self.players:
            operator.post(f"{self.path}/enter", {"player": name})
        if start:
            operator.post(f"{self.path}/start")
            work()

    @classmethod
    def of(cls, operator, id, players):
        """For a tournament that exists already."""
        return cls(operator, players, start=False, id=id)

    def __getitem__(self, name):
        return self.players[name]

    def get(self):
        return self.operator.get(self.path)

    def all(self, part):
        return self.operator.all(f"{self.path}/{part}")

    @property
    def playing(self):
        return [match for match in self.all("matches") if match["status"] == "playing"]

    def match_of(self, name):
        [match] = [match for match in self.playing if name in match["players"]]
        return match

    def duel_of(self, name):
        return self.match_of(name)["duels"][-1]

    def duel(self, duel):
        return self.operator.get(f"/duels/{duel}")

    def win(self, name, then=work):
        match = self.match_of(name)
        [other] = set(match["players"]) - {name}
        self[name].play(match["duels"][-1])
        self.lose(self[other], match["duels"][-1])
        then()
        return match

    def lose(self, player, duel):
        player.leave(duel)

    def play_out(self):
        while playing := self.playing:
            self.win(min(playing[0]["players"], key=list(self.players).index))
        return self.get()


class RatedEvening(Evening):
    """Its losers settle a hand before they leave, so its winners gain rating."""

    def lose(self, player, duel):
        player.give_up(duel)
