"""What players do. They choose without much care, so a good part of it is refused."""

from django.utils import timezone

from duels.rules.game import Move
from duels.services import games, tables
from tests.duels.rules.table import random_move
from tournaments.services import entries, seats


def open_table(world):
    opponent = world.rng.choice([None, world.house, world.rng.choice(world.people)])
    world.ask(tables.open_table, player=world.rng.choice(world.people), opponent=opponent)


def quick_match(world):
    world.ask(tables.quick_match, player=world.rng.choice(world.people), is_atomic=False)


def answer_table(world):
    if waiting := [duel for duel in world.history.live_duels if not duel.is_full]:
        duel = world.rng.choice(waiting)
        service = world.rng.choice([tables.join, tables.join, tables.decline, tables.cancel])
        likely = duel.players[0] if service is tables.cancel else duel.invited
        player = world.players[likely] if likely and world.maybe(0.8) else world.rng.choice(world.people)
        world.ask(service, duel_id=duel.id, player=player)


def turns(world):
    return [
        (duel.id, player)
        for duel in world.history.live_duels
        for player in world.people
        if duel.is_turn_of(player.pk)
    ]


def play(world):
    if waiting := turns(world):
        take_turn(world, *world.rng.choice(waiting), moves=world.rng.choice([1, 3, 20, 20]))


def take_turn(world, duel_id, player, moves):
    if not world.history.duels[duel_id].game_of(player.pk) or world.maybe(0.2):  # again, as a reload does
        world.ask(games.start, duel_id=duel_id, player=player, client_seed=f"{world.rng.getrandbits(32):x}")
    for _ in range(moves):
        duel = world.history.duels[duel_id]
        game = duel.running_game
        if not game or game.player != player.pk:
            return
        move = Move("leave") if world.maybe(0.1) else random_move(game, world.rng, duel.rules)
        world.sent.add((duel_id, player.pk, game.step, move))
        world.ask(_act, world=world, duel_id=duel_id, player=player, move=move, step=game.step)


def _act(*, world, duel_id, player, move, step):
    games.act(duel_id=duel_id, player=player, move=move, step=step)
    world.acknowledged.add((duel_id, player.pk, step, move))


def play_at_the_deadline(world):
    """A microsecond before it, on it or just after, and before the sweep has looked."""
    due = [(world.history.duels[id].due_at, id, player) for id, player in turns(world)]
    if near := [turn for turn in due if 0 < (turn[0] - timezone.now()).total_seconds() < 50]:
        deadline, duel_id, player = world.rng.choice(near)
        world.pass_time((deadline - timezone.now()).total_seconds())
        world.clock.move_to(deadline)
        world.jump(world.rng.choice([-1e-6, 0, 0, 0.5]))
        take_turn(world, duel_id, player, moves=1)


def close_window(world):
    if waiting := turns(world):
        duel_id, player = world.rng.choice(waiting)
        world.ask(games.close_window, duel_id=duel_id, player=player)


def enter(world):
    if live := world.history.live_tournaments:
        t = world.rng.choice(live)
        for player in world.rng.sample(world.people, 3):
            world.ask(entries.enter, tournament_id=t.id, players=[player], by=player)
            if t.definition.check_in_minutes:
                world.ask(entries.check_in, tournament_id=t.id, player=player, by=player)


def withdraw(world):
    if live := world.history.live_tournaments:
        player = world.rng.choice(world.people)
        world.ask(entries.withdraw, tournament_id=world.rng.choice(live).id, player=player, by=player)


def visit_arena(world):
    """Someone keen plays several in a row, and so meets the limits. Others only ask, or come and go."""
    if not (arenas := [t for t in world.history.live_tournaments if t.stages and t.stage.arena]):
        return
    t, player = world.rng.choice(arenas), world.rng.choice(world.people)
    if not t.is_in(player.pk) and world.maybe(0.8):
        world.ask(entries.enter, tournament_id=t.id, players=[player], by=player)
    for _ in range(world.rng.choice([1, 1, 2, 5])):
        # Not atomic, since it first commits the end of any overdue duel that it meets.
        seated = world.ask(seats.play, tournament_id=t.id, player=player, is_atomic=False)
        if not seated or world.maybe(0.15):
            break
        take_turn(world, seated[0].id, player, moves=20)
    if world.maybe(0.15):
        world.ask(entries.withdraw, tournament_id=t.id, player=player, by=player)


WEIGHTS = {
    play: 45,
    visit_arena: 12,
    play_at_the_deadline: 5,
    open_table: 2,
    quick_match: 3,
    answer_table: 3,
    close_window: 3,
    enter: 4,
    withdraw: 1,
}
