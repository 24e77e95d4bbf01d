"""Deciding whether a duel moves its players' ratings, and what is given back later."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from duels.rules import commands as c
from duels.rules import events as e
from duels.rules import ratings
from duels.rules.duel import Duel
from duels.rules.refusals import Refusal

MAX_MEETINGS, MEETINGS_PERIOD = 3, timedelta(hours=24)
PlayerKind = Literal["person", "marked_bot", "server_bot"]
WhyUnrated = Literal["friendly", "tournament", "bot", "no_show", "repeat", "outage"]


def may_be_rated(duel: Duel) -> bool:
    return _deserves_rating(duel) and not duel.rating_changes and not duel.assessment


def _deserves_rating(duel: Duel) -> bool:
    return duel.for_rating and duel.status == "finished" and not duel.no_shows


def limits_meetings(duel: Duel) -> bool:
    """Where two players can arrange to meet, by asking for a seat at the same moment.

    Marked bots in an arena are exempt: they play so fast that a few would use up their meetings in seconds.
    """
    return duel.quick or (duel.in_arena and not duel.by_marked_bot)


def are_rated_together(kinds: Iterable[PlayerKind]) -> bool:
    """People are rated against people, marked bots against marked bots, and the server's bots never."""
    return set(kinds) in ({"person"}, {"marked_bot"})


def decide(duel: Duel, command: c.RatingCommand, now: datetime) -> list[e.Event]:
    match command:
        case c.ReadRatings():
            _require(duel.is_full and tuple(rating.player for rating in command.ratings) == duel.players)
            return [e.RatingsRead(command.ratings, now)]
        case c.Assess():
            return _assess(duel, command, now)
        case c.Rate():
            _require(may_be_rated(duel) and tuple(each.player for each in command.changes) == duel.players)
            _require(not any(step.reading for step in duel.rating_steps))
            return [e.DuelRated(command.changes)]
        case c.Unrate() if duel.rating_changes:
            opposite = tuple(
                e.RatingChange(each.player, -each.mu, -each.sigma) for each in duel.rating_changes
            )
            return [e.RatingReversed(opposite, command.note)]
        case c.Refund() if lost := duel.rating_lost_by(command.player):
            return [e.RatingRefunded((e.RatingChange(command.player, lost, 0),), command.note)]
    return []


def _assess(duel: Duel, assess: c.Assess, now: datetime) -> list[e.Event]:
    """At the duel's end or, if its players have met too often, as soon as both are seated."""
    if assess.version != ratings.VERSION:
        raise Refusal(
            "wrong_status", f"version {assess.version} of the ratings is not known to this release."
        )
    reading = duel.rating_steps[0].reading if len(duel.rating_steps) == 1 else None
    if not reading or reading.read_at != now or duel.assessment:
        raise Refusal("wrong_status", "A duel is assessed once, from ratings that were read just before.")
    is_repeat = assess.meetings >= MAX_MEETINGS
    _require(may_be_rated(duel) if duel.is_over else duel.for_rating and is_repeat)
    _require(limits_meetings(duel) or not assess.meetings)
    _require(not assess.in_outage or (duel.is_over and bool(duel.clocks_run_out)))
    assessed = e.RatingAssessed(assess.version, assess.meetings, assess.in_outage)
    if is_repeat or assess.in_outage:
        return [assessed]
    return [assessed, e.DuelRated(earned(duel, reading.ratings))]


def earned(duel: Duel, before: tuple[e.Rating, ...]) -> tuple[e.RatingChange, ...]:
    """Nobody gains from an opponent who settled no hand, though that opponent still loses."""
    one, other = before
    idle = {game.player for game in duel.games if not game.hands_settled}
    changes = ratings.changes(one, other, duel.winner)
    return tuple(each for each in changes if each.mu <= 0 or duel.opponent_of(each.player) not in idle)


def _require(condition: bool) -> None:
    if not condition:
        raise Refusal("wrong_status", "This duel cannot be rated.")


def why_unrated(duel: Duel, *, has_bot: bool) -> WhyUnrated | None:
    """None for a duel that is rated, and for one that is cancelled. Two marked bots are no `has_bot`."""
    if duel.is_rated or duel.status == "cancelled":
        return None
    if not duel.for_rating:
        return "bot" if has_bot else "tournament" if duel.tournament else "friendly"
    if duel.assessment and duel.assessment.meetings >= MAX_MEETINGS:
        return "repeat"
    return "no_show" if duel.no_shows else "outage"


def lacks_rating(duel: Duel) -> bool:
    """No release leaves a duel so. Release 0.1.0 recorded nothing only if a clock ran out in an outage."""
    if duel.quick and not duel.for_rating:
        return True
    is_recorded = duel.assessment or any(step.move == "rated" for step in duel.rating_steps)
    return _deserves_rating(duel) and not is_recorded and not duel.clocks_run_out


def unchecked(duel: Duel) -> str | None:
    if duel.assessment and duel.assessment.in_outage:
        return "that the outage happened for which a duel is unrated."
    if not duel.assessment and (duel.rating_steps or _deserves_rating(duel)):
        return "the rating change of a duel that has no record of its inputs, as in release 0.1.0."
    return None
