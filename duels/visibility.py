"""The read gate: the only way from a duel's state to what anyone is shown.

Until a duel is over, its first game is for its own player alone, and its seed and events are for nobody.
Staff are no exception. A viewer is a player's id, or None for anyone at all.
"""

import math
from collections.abc import Mapping

import msgspec
from msgspec.structs import asdict

from duels import shapes
from duels.players import mentions
from duels.players.usernames import with_marks
from duels.projections import DUELS
from duels.rules import rater
from duels.rules.card import is_soft, is_two_card_21, total
from duels.rules.dealer import score
from duels.rules.duel import Duel
from duels.rules.events import ActionTaken
from duels.rules.game import Game
from duels.rules.hand import Hand
from duels.rules.legality import legal
from duels.rules.play import Play
from duels.rules.refusals import Refusal
from duels.rules.settlement import insurance_returned
from ledger import clock, store
from ledger.chain import Record

Names = Mapping[int, str]


def may_know_of(duel: Duel, viewer: int | None) -> bool:
    """An arena's seat is given blind, so nobody may see who waits for an answer."""
    return duel.is_over or not duel.is_unanswered or viewer in duel.players


def may_see_game(duel: Duel, player: int, viewer: int | None) -> bool:
    return duel.is_over or player != duel.first or player == viewer


def show_duel(duel: Duel, names: Names) -> shapes.Duel:
    """The same for every viewer."""
    result, is_new_in_arena = None, duel.in_arena and not duel.games
    if duel.status == "finished":
        scores = {names[player]: duel.score_of(player) for player in duel.players}
        result = shapes.Result(name_of(duel.winner, names), scores)
    marks = with_marks(names)
    is_unrated_for_bot = not rater.are_rated_together(map(marks.kind, duel.players))
    rated = {change.player for change in duel.rating_changes}
    return shapes.Duel(
        id=duel.id,
        status=duel.status,
        players=[names[player] for player in duel.players],
        bots=marks.bots_among(duel.players),
        invited=name_of(duel.invited, names),
        first=name_of(duel.first, names),
        quick=duel.quick,
        rated=duel.is_rated,
        opened_at=duel.opened_at,
        start_by=duel.start_window.until if duel.start_window and (duel.is_full or is_new_in_arena) else None,
        playing_until=duel.running_game.clock.until if duel.running_game else None,
        tournament=duel.tournament,
        rules=duel.rules,
        commitment=duel.commitment,
        client_seed=duel.client_seed,
        server_seed=duel.server_seed,
        games={names[player]: duel.seat_status(player) for player in duel.players},
        result=result,
        invitation=_invitation(duel, names),
        cancellation=_cancellation(duel, names),
        new_credentials=[names[player] for player in duel.new_credentials],
        closes_at=duel.closing.until if duel.closing else None,
        arena=duel.in_arena,
        finished_at=duel.ended_at if result else None,
        unrated_because=rater.why_unrated(duel, has_bot=is_unrated_for_bot),
        unearned=[names[player] for player in duel.players if rated and player not in rated],
        refunded=[names[player] for player in duel.refunded],
    )


def people_in(duel: Duel) -> list[int]:
    """Everyone whose name `show_duel` needs."""
    guests = [duel.last_invitation[0].player] if duel.last_invitation else []
    return [*duel.players, *guests, *mentions.players_in(duel.voided.reason if duel.voided else "")]


def show_game(duel: Duel, player: int, name: str, *, viewer: int | None) -> shapes.Game:
    if player not in duel.players:
        raise Refusal("not_found", f"{name} has no seat in this duel.")
    game = duel.game_of(player)
    if not game:
        raise Refusal("not_started", f"{name} has not started a game in this duel.")
    if not may_see_game(duel, player, viewer):
        raise Refusal("hidden", "The first game is hidden until the duel is over. Look again then.")
    return _game(duel, game, name)


def show_games(duel: Duel, names: Names, *, viewer: int | None) -> list[shapes.Game]:
    """The games that this viewer may see, in the order they were played."""
    visible = [game for game in duel.games if may_see_game(duel, game.player, viewer)]
    return [_game(duel, game, names[game.player]) for game in visible]


def show_steps(duel: Duel, names: Names) -> list[list[shapes.Game]]:
    """Each game as it stood before each of its actions, and at its end."""
    require_over(duel)
    steps: dict[int, list[Game]] = {game.player: [] for game in duel.games}
    past = None
    for record in store.read_records(duel.id):
        event = DUELS.codec.decode(record.type, record.data)
        if past and isinstance(event, ActionTaken):
            steps[event.player].append(past.games[-1])
        past = DUELS.evolve(past, event)
    return [
        [_game(duel, step, names[end.player]) for step in (*steps[end.player], end)] for end in duel.games
    ]


def show_review(duel: Duel, names: Names) -> shapes.Review:
    from duels.strategy import chances  # here, so that NumPy is in memory only once it is needed
    from duels.strategy.review import review

    require_over(duel)
    decisions, accounts = [], {}
    for game in duel.games:
        choices, accounts[game.player] = review(duel, game)
        decisions += [shapes.Decision(names[game.player], **asdict(choice)) for choice in choices]
    judged = zip(duel.games, chances.of_bets(duel), strict=True)
    bets = [shapes.Bet(names[game.player], **asdict(bet)) for game, its in judged for bet in its]
    if duel.status != "finished" or duel.no_shows:
        return shapes.Review(decisions, None, bets)
    ahead = duel.winner or duel.games[0].player
    mine, [theirs] = accounts.pop(ahead), accounts.values()
    parts = (mine.bets - theirs.bets, mine.card_play - theirs.card_play, mine.unplayed - theirs.unplayed)
    return shapes.Review(decisions, shapes.Gap(names[ahead], sum(parts), *parts), bets)


def require_over(duel: Duel) -> None:
    if not duel.is_over:
        raise Refusal("hidden", "This is hidden until the duel is over. Look again then.")


def show_events(duel: Duel) -> list[shapes.Event]:
    require_over(duel)
    return [show_record(record) for record in store.read_records(duel.id)]


def show_record(record: Record) -> shapes.Event:
    stream, version, type, at, data, hash = record
    return shapes.Event(stream, version, type, at, msgspec.json.decode(data), hash)


def name_of(player: int | None, names: Names) -> str | None:
    return None if player is None else names[player]


def _invitation(duel: Duel, names: Names) -> shapes.Invitation | None:
    if not duel.last_invitation:
        return None
    invited, status = duel.last_invitation
    return shapes.Invitation(names.get(invited.player, mentions.of(invited.player)), status, invited.until)


def _cancellation(duel: Duel, names: Names) -> shapes.Cancellation | None:
    if duel.voided:
        return shapes.Cancellation("voided", mentions.named(duel.voided.reason, names))
    if duel.status == "cancelled":
        return shapes.Cancellation("opener" if duel.cancelled_by else "expired", "")
    return None


def _game(duel: Duel, game: Game, name: str) -> shapes.Game:
    phase, bets = game.phase, [move.bets for move in game.moves if move.bets]
    seconds_left = 0 if game.end else (game.clock.until - clock.now()).total_seconds()
    return shapes.Game(
        duel=duel.id,
        player=name,
        first=game.player == duel.first,
        step=game.step,
        phase=phase,
        points=game.points,
        deadline=game.clock.until,
        seconds_left=max(0, math.ceil(seconds_left)),
        away_until=game.away.until if game.away else None,
        legal=legal(game),
        hands=[_hand(*dealt, is_in_play=phase == "playing") for dealt in zip(game.hands, bets, strict=True)],
        end=game.end,
        penalty=game.penalty,
        score=game.score,
        score_if_left=None if game.end else score(game, duel.rules),
        closed_window=game.end == "left" and game.ran_out is not None,
        rules=duel.rules,
    )


def _hand(hand: Hand, bets: tuple[int, ...], *, is_in_play: bool) -> shapes.Hand:
    dealer = shapes.Dealer(hand.dealer, total(hand.dealer), is_two_card_21(hand.dealer))
    active = hand.active if is_in_play else None
    paid = (
        tuple([insurance_returned(cost, hand.dealer) for cost in hand.insurance]) if hand.is_settled else None
    )
    plays = [_play(play) for play in hand.plays]
    return shapes.Hand(dealer, bets, hand.insurance, active, plays, hand.points_after, paid)


def _play(play: Play) -> shapes.Play:
    held = (play.cards, total(play.cards), is_soft(play.cards))
    return shapes.Play(play.box, play.stake, *held, play.outcome, play.returned, play.is_blackjack)
