"""Bots take their turns, through the same services as anyone. All their state is in the ledger."""

import secrets

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac

from duels import selectors
from duels.models import Seat
from duels.players import names
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import games, uptime
from duels.services.chores import Chore
from ledger import clock
from ledger.lookout import Lookout, Moment

HURRY_SECONDS = 30

_lookout = Lookout(lambda now: [_turns(now)])
_playing = Chore("play for the bot in duel")


def take_turns(*, paced: bool = True) -> bool:
    """Whether any bot had a turn. Paced, a game that people can watch goes on by one hand each time."""
    uptime.beat("bots")
    if not _lookout.sees_any():
        return False
    in_order = _turns(clock.now()).select_related("player").order_by("duel_id", "player_id")
    turns = {seat.duel_id: seat.player for seat in in_order}
    return bool(_playing.do_each(turns, lambda duel_id: _take_turn(duel_id, turns[duel_id], paced)))


def _turns(now: Moment) -> QuerySet[Seat]:
    others_done = Seat.objects.filter(duel_id=OuterRef("duel_id"), ended_at__isnull=False)
    # Whether a deadline that has passed was missed or lay in a gap is for the sweep to say.
    in_time = selectors.bots_turns().filter(player__is_active=True, duel__due_at__gt=now)
    return in_time.filter(
        # A person who asks for a duel goes first. In a tournament, waiting could make the bot a no-show too.
        Q(Exists(others_done)) | Q(duel__tournament__isnull=False)
    )


def _take_turn(duel_id: str, bot: Player, paced: bool) -> None:
    uptime.beat("bots")  # again, or a big round's turns would look like a gap
    try:
        games.start(duel_id=duel_id, player=bot, client_seed=secrets.token_hex(8))
        while _move(duel_id, bot, paced):
            pass
    except Refusal:
        return  # the duel moved on without us, or another worker was quicker


def _move(duel_id: str, bot: Player, paced: bool) -> bool:
    """Whether to go straight on to the next."""
    # Here, so that only a process that plays holds NumPy in memory.
    from duels.strategy.levels import HOUSE_LEVELS

    choose = HOUSE_LEVELS.get(bot.username, HOUSE_LEVELS[names.HOUSE])  # the crew plays as the house does
    duel = selectors.state(duel_id)
    game = duel.game_of(bot.pk)
    if not game or game.end:
        return False
    shown = games.act(
        duel_id=duel_id, player=bot, move=choose(game, duel.rules, _luck(duel_id, bot)), step=game.step
    )
    is_watched = paced and duel.first != bot.pk and shown.seconds_left > HURRY_SECONDS
    return not (is_watched and shown.phase == "betting")


def _luck(duel_id: str, bot: Player) -> float:
    """The same after a restart, and unknowable without the site's secret key."""
    digest = salted_hmac("duels.bots", f"{duel_id}:{bot.pk}", algorithm="sha256").digest()
    return int.from_bytes(digest[:4], "big") / 2**32
