"""The present stage, cut down to what a room can read on one screen."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec import Struct
from msgspec.structs import replace

from duels.web.paging import Page
from tournaments.layout import Card, Part, Round, StageLayout
from tournaments.rules.formats import FORMATS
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


def panes(stage: StageLayout, format: str) -> list[Pane]:
    if FORMATS[format].is_one_tree and stage.parts[0].is_tree:
        main, *others = stage.parts
        return [_two_sided(main), *(Pane(part.title, rounds=part.rounds) for part in others)]
    trees = [(part, _without_early_rounds(part.rounds)) for part in stage.parts]
    if all(part.is_tree and len(rounds[0].cards) <= TALLEST_TREE for part, rounds in trees):
        return [Pane(part.title, wings=[rounds]) for part, rounds in trees]
    return [pane for pane in map(_in_play, stage.parts) if pane.rounds or pane.columns]


def _without_early_rounds(rounds: Sequence[Round], tallest: int = TALLEST_TREE // 2) -> list[Round]:
    return list(dropwhile(lambda round: round.is_over and len(round.cards) > tallest, rounds)) or [rounds[-1]]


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
    rounds = rounds or [round for round in part.rounds if round.is_over][-1:]
    rounds = [_with_only(round, [c for c in round.cards if any(c.match.players)]) for round in rounds]
    lines = list(part.table or [])
    columns = [lines[start : start + LINES_IN_A_COLUMN] for start in range(0, len(lines), LINES_IN_A_COLUMN)]
    return Pane(part.title, rounds=rounds, table=part.table, columns=columns, advance=part.advance)


def _with_only(round: Round, cards: list[Card]) -> Round:
    return replace(round, cards=replace(round.cards, items=cards))
