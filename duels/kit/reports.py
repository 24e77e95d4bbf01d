"""A comparison's results, for scripts and for people."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import asdict
from rich.console import RenderableType

from duels.kit.offline import Pair, Plan, Step
from duels.kit.tally import Tally
from ledger.management.base import table

Tallies = Mapping[Pair, Tally]


def as_json(plan: Plan, tallies: Tallies) -> dict[str, Any]:
    """The first two strategies' result is at the top, and every pair's is in `pairs`."""
    pairs = [
        {"a": plan.name_of(a), "b": plan.name_of(b), **asdict(tally)}
        | {"share": tally.share, "interval": tally.interval, "real": tally.is_real}
        for (a, b), tally in tallies.items()
    ]
    return {**pairs[0], "duels": plan.duels, "seed": plan.seed, "pairs": pairs}


def for_people(plan: Plan, tallies: Tallies) -> list[RenderableType]:
    if len(tallies) > 1:
        return _cross_table(plan, tallies)
    [tally], (a, b) = tallies.values(), plan.names
    return [
        f"{a} against {b}, in {plan.duels:,} duels with seed {plan.seed}:",
        f"{tally.wins:,} won, {tally.draws:,} drawn, {tally.losses:,} lost.",
        *_verdict(a, b, tally),
    ]


def steps_table(steps: Iterable[Step]) -> RenderableType:
    return table(("Strategy", "Step", "Points", "Dealer", "Cards", "Move"), map(_step_row, steps))


def _verdict(a: str, b: str, tally: Tally) -> list[str]:
    if tally.share is None:
        return ["Every duel was drawn, so nothing tells them apart."]
    share = f"{a} won {tally.share:.1%} of the decided duels (95% interval: {_interval(tally)})."
    if tally.is_real:
        return [share, f"The difference is real: {a if tally.share > 0.5 else b} is stronger."]
    return [share, "The difference could be chance. Four times as many duels would halve the interval."]


def _cross_table(plan: Plan, tallies: Tallies) -> list[RenderableType]:
    both_ways = {**tallies, **{(b, a): tally.opposite for (a, b), tally in tallies.items()}}
    players = range(1, len(plan.names) + 1)
    rows = [[plan.name_of(a), *(_cell(both_ways.get((a, b))) for b in players)] for a in players]
    return [
        f"Each row's share of the decided duels, in {plan.duels:,} duels a pair with seed {plan.seed}:",
        table(("", *plan.names), rows),
        "The 95% interval is in brackets. * marks a real difference: the others could be chance.",
    ]


def _cell(tally: Tally | None) -> str:
    if tally is None:
        return ""
    if tally.share is None:
        return "all drawn"
    return f"{tally.share:.1%}{'*' if tally.is_real else ''} ({_interval(tally)})"


def _interval(tally: Tally) -> str:
    low, high = tally.interval
    return f"{low:.1%} to {high:.1%}"


def _step_row(step: Step) -> list[object]:
    """While betting, the cards are those of the hand that has just ended."""
    game, move = step.game, step.move
    dealer = cards = ""
    if game["hands"]:
        hand = game["hands"][-1]
        dealer = " ".join(hand["dealer"]["cards"])
        cards = " | ".join(" ".join(play["cards"]) for play in hand["plays"])
    did = " ".join(map(str, (move.action, *(move.bets or ())))) if move else f"scores {game['score']:,}"
    return [step.strategy, game["step"], f"{game['points']:,}", dealer, cards, did]
