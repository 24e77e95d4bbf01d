"""What operators do: tournaments of every format, schedules, and decisions about both."""

from datetime import timedelta

from django.utils import timezone

from tournaments.rules.formats import FORMATS
from tournaments.services import entries, rulings, schedules, setup

MAX_LIVE_TOURNAMENTS = 3


def _stage(world, format, advance=None):
    rng, rules = world.rng, FORMATS[format]
    options = {
        "single_elimination": {"third_place": world.maybe(0.5)},
        "double_elimination": {"reset": world.maybe(0.7)},
        "round_robin": {"groups": rng.randint(1, 2), "grouping": rng.choice(["snake", "tiers"])},
        "swiss": {"rounds": rng.randint(2, 4)},
        "arena": {"duration_seconds": rng.choice([100, 300]), "max_duels": rng.choice([None, None, 4])},
    }
    stage = {"format": format, "advance": advance, **options[format]}
    if "tiebreaks" in rules.options and world.maybe(0.5):
        stage["tiebreaks"] = rng.sample(rules.possible_tiebreaks, 2)
    if rules.is_knockout and not advance and world.maybe(0.3):
        stage["final_duels"] = rng.randint(2, 3)
    if rules.is_arena:
        return stage
    stage["scoring"] = rng.choice(["wins", "points"])
    if world.maybe(0.4):  # a round may be shorter than a start window, or longer
        return stage | {"round_seconds": rng.choice([60, 180]), "duels": rng.randint(1, 3)}
    return stage | {"break_seconds": rng.choice([0, 0, 10]), "duels": rng.choice([1, 1, 1, 2, 3])}


def _definition(world):
    """The formats take turns to come first, so that even a short run meets them all."""
    rng, formats = world.rng, list(FORMATS)
    world.counts["definitions"] += 1
    first = formats[(world.first_format + world.counts["definitions"]) % len(formats)]
    if world.maybe(0.3):
        second = rng.choice([format for format in formats if not FORMATS[format].is_arena])
        stages = [_stage(world, first, advance=rng.randint(2, 3)), _stage(world, second)]
    else:
        stages = [_stage(world, first)]
    has_waiting_list = world.maybe(0.3)
    return {
        "name": "Cup",
        "stages": stages,
        "max_players": 4 if has_waiting_list else 6,
        "waiting_list": has_waiting_list,
        "rated": world.maybe(0.8),
        "seeding": rng.choice(["random", "rating", "entry"]),
        "start_seconds": rng.choice([45, 150]),
        "rules": {"hands": 1, "game_seconds": rng.choice([30, 90])},
    }


def _timetable(world, cron):
    fields = {"name": "Often", "cron": cron, "opens_minutes": 3, "tournament": _definition(world)}
    if world.maybe(0.4):
        divisions = _stage(world, "round_robin") | {"groups": 2, "grouping": "tiers"}
        fields["tournament"]["stages"] = [divisions]
        return fields | {"carry_over": True, "promote": 1}
    return fields | {"carry_over": world.maybe(0.5)}


def _decide(world, service, **arguments):
    world.ask(service, by=world.operator, reason="A dispute", **arguments)


def create_tournament(world):
    if len(world.history.live_tournaments) >= MAX_LIVE_TOURNAMENTS:
        return
    fields, by = _definition(world), world.operator
    if world.maybe(0.3):
        starts_at = timezone.now() + timedelta(seconds=world.rng.randint(20, 90))
        fields |= {"starts_at": starts_at.isoformat(), "check_in_minutes": world.rng.choice([None, 1])}
    id = world.ask(setup.create, fields=fields, by=by)
    assert id, f"a sound definition was refused: {fields}"
    field = world.rng.sample(world.people, world.rng.randint(2, 5))
    world.ask(entries.enter, tournament_id=id, players=field, by=by)
    if world.maybe(0.2):
        world.ask(entries.fill_with_bots, tournament_id=id, count=1, by=by)
    if world.maybe(0.2):
        _decide(world, entries.reseed, tournament_id=id, players=field[::-1])
    if "starts_at" not in fields:
        world.ask(setup.start, tournament_id=id, by=by)


def keep_schedule(world):
    cron = f"*/{world.rng.randint(4, 6)} * * * *"
    if not world.schedules:
        world.schedules.append(world.ask(schedules.add, fields=_timetable(world, cron)).id)
    elif world.maybe(0.5):
        world.ask(schedules.edit, schedule_id=world.schedules[0], fields={"cron": cron})
    else:
        world.ask(schedules.set_paused, schedule_id=world.schedules[0], paused=world.maybe(0.3))


def rule(world):
    matches = [(t, match) for t in world.history.tournaments.values() for match in t.matches.values()]
    if matches:
        t, match = world.rng.choice(matches)
        winner = world.players.get(world.rng.choice([*match.players, None]))
        _decide(world, rulings.rule, match_id=f"{t.id}-{match.key}", winner=winner, cascade=world.maybe(0.5))


def void(world):
    if duels := list(world.history.duels):
        _decide(world, rulings.void_duel, duel_id=world.rng.choice(duels), cascade=world.maybe(0.5))


def extend(world):
    if live := world.history.live_duels:
        _decide(world, rulings.extend_window, duel_id=world.rng.choice(live).id, seconds=30)


def steer(world):
    if not (live := world.history.live_tournaments):
        return
    t = world.rng.choice(live)
    if t.status == "paused":
        _decide(world, rulings.resume, tournament_id=t.id)
    elif t.status == "open":
        starts_at = timezone.now() + timedelta(seconds=60)
        _decide(world, setup.edit, tournament_id=t.id, fields={"starts_at": starts_at.isoformat()})
    elif world.maybe(0.5):
        _decide(world, rulings.pause, tournament_id=t.id)
    elif world.maybe(0.7):
        _disqualify(world, t)
    else:
        _decide(world, rulings.cancel, tournament_id=t.id, is_atomic=False)


def disqualify_late(world):
    if finished := [t for t in world.history.tournaments.values() if t.status == "finished"]:
        _disqualify(world, world.rng.choice(finished))


def _disqualify(world, t):
    if t.field:  # an arena may be empty
        player = world.players[world.rng.choice(t.field)]
        _decide(world, entries.disqualify, tournament_id=t.id, player=player)


def reinstate(world):
    if left := [(t, p) for t in world.history.tournaments.values() for p in t.entries if not t.is_in(p)]:
        t, player = world.rng.choice(left)
        on = {"tournament_id": t.id, "player": world.players[player]}
        _decide(world, entries.reinstate, **on, cascade=world.maybe(0.5))


def declare_outage(world):
    until = timezone.now() - timedelta(seconds=world.rng.randint(0, 120))
    span = {"since": until - timedelta(seconds=world.rng.randint(10, 90)), "until": until}
    _decide(world, rulings.declare_outage, **span, cascade=world.maybe(0.5), is_atomic=False)


WEIGHTS = {create_tournament: 4, keep_schedule: 1, rule: 3, void: 3, extend: 1, steer: 3, declare_outage: 1}
WEIGHTS |= {disqualify_late: 1, reinstate: 2}
