"""Giving a player their next duel in an arena. It writes only to duels, and never locks the tournament."""

from datetime import datetime

from django.conf import settings

from duels.players.models import Player
from duels.rules import commands, referee
from duels.rules.duel import Duel
from duels.rules.span import seconds_from
from duels.services import uptime
from duels.services import writer as duel_writer
from ledger import clock, store
from ledger.locks import lock_name, writing
from tournaments.projections import TOURNAMENTS
from tournaments.rules import arena, seating
from tournaments.rules.tournament import Tournament
from tournaments.selectors import arenas


def play(*, tournament_id: str, player: Player) -> tuple[Duel, bool]:
    """My duel in which my game is not over, else a second seat, else a new duel: then also True."""
    while True:
        with writing():
            lock_arena(tournament_id, shared=True)
            lock_name(f"arena {tournament_id!r} {player.pk}")  # a double click gets the same duel
            t = store.read(TOURNAMENTS, tournament_id).state
            seating.require_arena(t)
            if seated := _seat(t, player):
                return seated


def lock_arena(tournament_id: str, *, shared: bool = False) -> None:
    """Players share it. The arena's end takes it alone, so that no first game slips in afterwards."""
    lock_name(f"arena {tournament_id!r}", shared=shared)


def _seat(t: Tournament, player: Player) -> tuple[Duel, bool] | None:
    """None after it has ended a duel that was overdue, which is committed before it looks again."""
    mine = arenas.seats_of(t, player.pk)
    if mine.to_play:
        duel = duel_writer.lock(mine.to_play)
        return (duel.state, False) if _is_in_time(duel) and duel.state.is_turn_of(player.pk) else None
    seating.require_may_sit(t, player.pk, mine.duels)
    for offer in _offers(t, player.pk, mine.last_opponent):
        try:
            duel = duel_writer.lock(offer.duel, wait=False)
        except store.NoSuchStream:
            continue  # someone else is taking it
        if not _is_in_time(duel):
            return None
        if duel.state.status == "open":
            may_be_rated = not player.is_bot and player.is_marked_bot == duel.state.by_marked_bot
            return duel.run(commands.GiveArenaSeat(player.pk, may_be_rated)), False
    ends_at = _end_to_come(t)
    seating.require_may_open(mine.unanswered)
    return _open(t, player, ends_at), True


def _is_in_time(duel: duel_writer.LockedDuel) -> bool:
    was_overdue = referee.is_overdue(duel.state, duel.now)
    duel.end_overdue()
    return not was_overdue


def _offers(t: Tournament, player: int, last_opponent: int | None) -> list[seating.Offer]:
    if not (offers := arenas.offers(t.id, player)):
        return []
    lines = t.lines_of({player, *(offer.player for offer in offers)}, stage=1)
    halves = {each: kept.line.halves for each, kept in lines.items()}
    return seating.best_first(offers, t.stage.plan, halves, player=player, last_opponent=last_opponent)


def _end_to_come(t: Tournament) -> datetime:
    """After a gap, a player may be back before the worker has moved the end."""
    now, ends_at = clock.now(), t.stage.ends_at
    assert ends_at
    if ends_at <= now:
        for extension in arena.extensions(t, uptime.of_players(t.created_at, now).gaps, now):
            ends_at = extension.ends_at
    if ends_at <= now or t.stage.arena != "open":
        raise seating.has_ended()
    return ends_at


def _open(t: Tournament, player: Player, ends_at: datetime) -> Duel:
    rules = t.definition.duel_rules(settings.RULES)
    opening = commands.Open(
        store.new_id(),
        rules,
        (player.pk,),
        rated=t.definition.rated and not player.is_bot,
        tournament=t.id,
        closing=seconds_from(ends_at, rules.start_seconds),
        in_arena=True,
        by_marked_bot=player.is_marked_bot,
    )
    return duel_writer.create(opening).state
