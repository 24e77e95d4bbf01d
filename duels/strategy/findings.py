"""What one account's conduct over many duels gives reason to suspect."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from duels.rules.events import PlayerId
from duels.strategy import foresight
from duels.strategy.conduct import Conduct

Kind = Literal["foresight", "feeding", "sparing"]
THROWN_DUELS, SPARED_DUELS = 5, 3


class Finding(NamedTuple):
    """`strength` compares only findings of one kind."""

    kind: Kind
    gainer: PlayerId
    strength: float
    evidence: str
    duels: list[str]


class _Favour(NamedTuple):
    """Something that an account did for one opponent, on some of the `occasions` that it had."""

    opponent: PlayerId
    duels: list[str]
    occasions: int
    for_others: int


def findings(kind: Kind, account: PlayerId, history: Sequence[Conduct]) -> Iterator[Finding]:
    """`history` is oldest first."""
    match kind:
        case "foresight":
            return _foresight(account, history)
        case "feeding":
            return map(_feeding, _favours(history, lambda conduct: conduct.threw, THROWN_DUELS))
        case "sparing":
            return map(_sparing, _favours(history, lambda conduct: conduct.spared, SPARED_DUELS))


def _foresight(account: PlayerId, history: Sequence[Conduct]) -> Iterator[Finding]:
    played = [conduct for conduct in history if conduct.second_game]
    if not (run := foresight.telling_run([foresight.weigh(conduct.second_game) for conduct in played])):
        return
    games = played[run.games]
    boxes = [box for conduct in games for hand in conduct.second_game for box in hand]
    big = [box.wins for box in boxes if box.share > run.guess.big_above]
    small = [box.wins for box in boxes if box.share <= run.guess.big_above]
    evidence = (
        f"In {len(games)} of their second games in a row, the bets fit cards that were yet to be dealt. "
        f"Played by one fixed strategy, the cards win {sum(big)} of their {len(big)} big bets, "
        f"and {sum(small)} of their {len(small)} small ones. "
        f"For an honest player it is about {foresight.WIN_CHANCE:.0%} of each. "
        f"By luck, an honest player starts such a run at most once in {foresight.ODDS:,} games."
    )
    yield Finding("foresight", account, run.weight, evidence, [conduct.duel for conduct in games])


def _favours(
    history: Sequence[Conduct], did: Callable[[Conduct], bool | None], least: int
) -> Iterator[_Favour]:
    """Not what is rare between two who meet often, nor what the account does to everyone."""
    occasions = Counter(conduct.opponent for conduct in history if did(conduct) is not None)
    done = Counter(conduct.opponent for conduct in history if did(conduct))
    for opponent, times in done.items():
        if times >= max(least, occasions[opponent] / 2, done.total() / 3):
            duels = [conduct.duel for conduct in history if conduct.opponent == opponent and did(conduct)]
            yield _Favour(opponent, duels, occasions[opponent], done.total() - times)


def _feeding(favour: _Favour) -> Finding:
    evidence = (
        f"Of {favour.occasions} quick or tournament duels between the two, {len(favour.duels)} were lost "
        "after leaving, letting the clock run out, or drawing to a hard 17 or more. "
        f"Duels that the same account lost like this to anyone else: {favour.for_others}."
    )
    return Finding("feeding", favour.opponent, len(favour.duels), evidence, favour.duels)


def _sparing(favour: _Favour) -> Finding:
    evidence = (
        f"Of {favour.occasions} duels between the two with a poor first game, {len(favour.duels)} became "
        "unrated because the second game was never started. "
        f"In the same period that account did so {favour.for_others} times against all other players."
    )
    return Finding("sparing", favour.opponent, len(favour.duels), evidence, favour.duels)
