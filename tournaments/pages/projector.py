"""The present stage, cut down to what a room can read on one screen."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec import Struct
from msgspec.structs import replace

from duels.web.paging import Page
from tournaments.layout import Card, Part, Round, StageLayout
from tournaments.rules.tournament import Stage
from tournaments.shapes import Standing

LINES_IN_A_COLUMN = 32
TALLEST_TREE = 8  # matches in a round, where several brackets share the screen


class Pane(Struct):
    """A bracket's `wings` face each other across its `final`. `rounds` are plain lists of matches."""

    title: str
    wings: list[list[Round]] = []
    final: Round | None = None
    rounds: list[Round] = []
    table: Page[Standing] | None = None
    columns: list[list[Standing]] = []
    advance: int = 0


def arrangement(stage: Stage) -> str:
    """The class that projector.css arranges its panes by."""
    if stage.plan.is_knockout:
        return "one-tree" if stage.plan.format_rules.is_one_tree else "trees"
    return "groups" if stage.group_count else "one-table"


def panes(shown: StageLayout, stage: Stage) -> list[Pane]:
    if stage.plan.format_rules.is_one_tree and shown.parts[0].is_tree:
        main, *others = shown.parts
        return [_two_sided(main), *(Pane(part.title, rounds=part.rounds) for part in others)]
    trees = [(part, _without_early_rounds(part.rounds)) for part in shown.parts]
    if all(part.is_tree and len(rounds[0].cards) <= TALLEST_TREE for part, rounds in trees):
        return [Pane(part.title, wings=[rounds]) for part, rounds in trees]
    return [pane for pane in map(_in_play, shown.parts) if pane.rounds or pane.columns]


def _without_early_rounds(rounds: Sequence[Round], tallest: int = TALLEST_TREE // 2) -> list[Round]:
    return list(dropwhile(lambda round: round.is_over and len(round.cards) > tallest, rounds)) or list(
        rounds[-1:]
    )


def _two_sided(part: Part) -> Pane:
    rounds = _without_early_rounds(part.rounds, TALLEST_TREE)
    final = rounds.pop() if len(rounds[-1].cards) == 1 else None
    left, right = [], []
    for round in rounds:
        half = len(round.cards) // 2
        merges = round.merges and half > 1
        left.append(replace(_with_only(round, round.cards.items[:half]), merges=merges))
        right.append(replace(_with_only(round, round.cards.items[half:]), merges=merges))
    return Pane(part.title, wings=[left, right] if rounds else [], final=final)


def _in_play(part: Part) -> Pane:
    rounds = [round for round in part.rounds if round.is_in_play]
    rounds = rounds or [round for round in part.rounds if round.is_over or not round.cards.is_whole][-1:]
    rounds = [_with_only(round, [c for c in round.cards if any(c.match.players)]) for round in rounds]
    lines = list(part.table or [])
    columns = [lines[start : start + LINES_IN_A_COLUMN] for start in range(0, len(lines), LINES_IN_A_COLUMN)]
    return Pane(part.title, rounds=rounds, table=part.table, columns=columns, advance=part.advance)


def _with_only(round: Round, cards: list[Card]) -> Round:
    return replace(round, cards=replace(round.cards, items=cards))
