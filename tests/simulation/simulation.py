"""A run: random steps with faults, then none until everything has finished. The seed fixes all of it."""

import logging
import secrets
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import time_machine
from django.core.management import call_command
from django.db import connection
from django.test import override_settings
from django.utils import timezone

from duels.players.models import Player
from duels.rules.settings import Rules
from duels.services import bots, chores, clocks, seeds, uptime
from ledger import backlog, guards
from tests.simulation import invariants, operators, players
from tests.simulation.faults import Crash, Saboteur, after_commit
from tests.simulation.world import WORKERS, World
from tournaments.models import Schedule
from tournaments.services import arenas, operated, progress, rulings, schedules, setup, writer

STEPS = 200
STEPS_PER_FULL_CHECK = 20
MAX_CALM_ROUNDS = 300
STEP_SECONDS = 300
# Short games and clocks, so that a run meets many endings. The key fixes the bots' bets.
SETTINGS = {
    "RULES": Rules(hands=2, game_seconds=60, start_seconds=150),
    "INVITE_SECONDS": 40,
    "AWAY_SECONDS": 15,
    "SECRET_KEY": "simulation",
}


class Failure(AssertionError):
    pass


def simulate(seed, steps=STEPS):
    """Returns the world as it ended. Whatever was in the database is lost."""
    try:
        with _world(seed) as world:
            _storm(world, steps)
            _calm(world)
            invariants.check_everything(world)
            invariants.check_ledger()
    except Exception as error:
        again = f'SIMULATION_SEEDS={seed} make test ARGS="tests/simulation -k any_faults"'
        raise Failure(f"Seed {seed} failed: {error!r}\nRun it again with: {again}") from error
    return world


def _storm(world, steps):
    weights = players.WEIGHTS | operators.WEIGHTS | MISHAPS
    world.beat()
    world.run_worker("bots")
    operators.create_tournament(world)
    for step in range(steps):
        world.pass_time(world.rng.uniform(0.01, 3))
        world.rng.choices(list(weights), list(weights.values()))[0](world)
        if world.maybe(0.35):
            world.work()
        if step % STEPS_PER_FULL_CHECK == 0:
            invariants.check_everything(world)


def _calm(world):
    world.crash_chance, world.stopped_until = 0, {}
    for id in Schedule.objects.order_by("id").values_list("id", flat=True):
        world.ask(schedules.set_paused, schedule_id=id, paused=True)
    for _ in range(MAX_CALM_ROUNDS):
        world.pass_time(20)
        world.work()
        if not world.history.live_duels and not world.history.live_tournaments:
            return
        for t in world.history.live_tournaments:
            _stop_waiting_for_an_operator(world, t)
        for duel_id, player in players.turns(world):
            players.take_turn(world, duel_id, player, moves=50)
    stuck = [stream.id for stream in (*world.history.live_duels, *world.history.live_tournaments)]
    raise AssertionError(f"these never finished: {stuck}")


def _stop_waiting_for_an_operator(world, t):
    if t.status == "paused":
        world.ask(rulings.resume, tournament_id=t.id, by=world.operator)
    elif t.status == "open" and not t.definition.starts_at:
        world.ask(setup.start if len(t.field) >= 2 else rulings.cancel, tournament_id=t.id, by=world.operator)


def _echo(world):
    """A request arrives again: the latest as a duplicate, or an old one that is stale by now."""
    if world.echoes:
        world.echoes.pop(-1 if world.maybe(0.5) else world.rng.randrange(len(world.echoes)))()


def _stop_worker(world):
    until = timezone.now() + timedelta(seconds=world.rng.choice([10, 40, 100]))
    world.stopped_until[world.rng.choice(["sweep", *WORKERS])] = until


def _lull(world):
    world.pass_time(world.rng.uniform(10, 45))
    world.work()


def _freeze(world):
    """Whoever comes first afterwards may find the gap not yet recorded."""
    world.beat()
    world.jump(world.rng.choice([8, 45, 200, 1_000]))
    world.rng.choice([players.play, World.work, operators.extend])(world)
    world.beat()


def _stop_web(world):
    """The workers go on, and so does an operator at the command line."""
    world.beat()
    world.is_web_up = False
    for seconds in (3, 3, world.rng.choice([5, 90])):
        world.pass_time(seconds)
        world.work()
        if world.maybe(0.3):
            operators.extend(world)
    world.is_web_up = True
    world.beat()


def _step_clock(world):
    """Forward and back again, as when a wrong time is set and then corrected."""
    world.beat()
    world.jump(STEP_SECONDS)
    world.beat()
    world.work()
    world.downtime.step_back(STEP_SECONDS)
    world.jump(-STEP_SECONDS)
    world.beat()


MISHAPS = {
    _echo: 8,
    _stop_worker: 2,
    _lull: 4,
    _freeze: 2,
    _stop_web: 1.5,
    _step_clock: 0.4,
    World.slip_back: 2,
}


@contextmanager
def _world(seed):
    _empty_database()
    seeds._secret.cache_clear()  # time passes with each query, so one saved by an earlier run would show
    rng, secret = Random(seed), Random(f"secrets {seed}")
    saboteur = Saboteur(rng)
    with ExitStack() as stack:
        enter = stack.enter_context
        clock = enter(time_machine.travel(datetime(2027, 1, 8, 19, tzinfo=UTC), tick=False))
        enter(override_settings(**SETTINGS))
        enter(patch.multiple(secrets, choice=secret.choice, token_bytes=secret.randbytes))
        enter(patch.object(chores, "logger", _Unforgiving("chores")))
        enter(patch.object(uptime.logger, "disabled", True))  # or hundreds of gaps would bury a failure
        for module in (arenas, bots, clocks, progress, schedules):
            for chore in (value for value in vars(module).values() if isinstance(value, chores.Chore)):
                enter(patch.object(chore, "_retry_at", {}))
        enter(saboteur.installed())
        world = World(rng, clock, saboteur)
        enter(patch.object(writer, "catch_up", partial(world.catch_up, writer.catch_up)))
        enter(
            patch.object(operated, "backlog", SimpleNamespace(finish=partial(after_commit, backlog.finish)))
        )
        yield world


class _Unforgiving(logging.Logger):
    """A worker logs an error and goes on, which would hide any that the simulation did not cause."""

    def exception(self, *arguments):
        try:
            raise
        except Crash:
            pass


def _empty_database():
    if Player.objects.exists():
        guards.remove(connection)
        call_command("flush", interactive=False, verbosity=0)  # whose signal restores the guards
