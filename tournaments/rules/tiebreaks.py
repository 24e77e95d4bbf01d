"""What ranks players who are level on match points."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules.definition import StagePlan, Tiebreak
from tournaments.rules.events import Line
from tournaments.rules.state import Order, StageLine

ALWAYS: tuple[Tiebreak, ...] = ("average_score", "seed")
_VALUES: dict[Tiebreak, Callable[[Line, StageLine], float | None]] = {
    "head_to_head": lambda line, kept: line.head_to_head_halves / 2,
    "wins": lambda line, kept: line.wins,
    "buchholz": lambda line, kept: line.buchholz_halves / 2,
    "buchholz_cut": lambda line, kept: (line.buchholz_halves - kept.weakest) / 2,
    "sonneborn_berger": lambda line, kept: line.sonneborn_berger_quarters / 4,
    "average_score": lambda line, kept: line.average_score,
    "seed": lambda line, kept: line.seed,
}


def of(plan: StagePlan) -> list[Tiebreak]:
    """In the order that they apply. No two players have one seed, so nothing comes after it."""
    names = list(dict.fromkeys((*(plan.tiebreaks or plan.format_rules.tiebreaks), *ALWAYS)))
    return names[: names.index("seed") + 1]


def values(plan: StagePlan, kept: StageLine) -> dict[Tiebreak, float | None]:
    return {name: _VALUES[name](kept.official, kept) for name in of(plan)}


def order(plan: StagePlan, kept: StageLine) -> Order:
    """Match points, and then the tie-breaks. A player with no score is last on average score."""
    line = kept.line
    key: list[float] = [-line.halves]
    for name in of(plan):
        value = _VALUES[name](line, kept)
        key += [int(value is None)] if name == "average_score" else []
        key.append(line.seed if name == "seed" else -(value or 0))
    return tuple(key)


def recounted(kept: StageLine, others: Mapping[PlayerId, StageLine]) -> StageLine:
    """With every tie-break that depends on the opponents, whose lines are among `others`."""
    met = [(others[opponent].line.halves, won) for opponent, won in kept.met.items()]
    line = replace(
        kept.line,
        head_to_head_halves=sum(won for halves, won in met if halves == kept.line.halves),
        buchholz_halves=sum(halves for halves, _ in met),
        sonneborn_berger_quarters=sum(halves * won for halves, won in met),
    )
    return replace(kept, line=line, weakest=min((halves for halves, _ in met), default=0))
