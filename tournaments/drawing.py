"""Brackets and tables as text, for a terminal or a chat."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len

from tournaments.shapes import Match

BRACKET_TITLES = {
    "winners": "Bracket",
    "losers": "Losers' bracket",
    "final": "Final",
    "third_place": "Third place",
}


def summary(match: Match) -> str:
    """How it stands or ended, from the first player's side."""
    scores = ", ".join(
        " to ".join("no-show" if s is None else f"{s:,}" for s in pair) for pair in match.scores
    )
    note = {"playing": "playing", "waiting": "waiting"}.get(match.status) or match.decided_by
    if note == "play":
        return scores if match.winner else f"{scores} (draw)"
    return f"{scores} ({note})" if scores else f"({note})"


def tree(matches: Sequence[Match]) -> list[str]:
    """A bracket whose rounds each have half the matches of the one before."""
    rounds = [list(found) for _, found in groupby(matches, lambda match: match.round)]
    columns = [[_place(match, place) for match in found for place in (0, 1)] for found in rounds]
    columns.append([match.winner or "" for match in rounds[-1]])
    rows = [""] * (2 * len(columns[0]) - 1)
    left = 0
    for depth, labels in enumerate(columns):
        width, gap = max(map(cell_len, labels)) + 2, 2**depth
        is_last = labels is columns[-1]
        for index, label in enumerate(labels):
            row = gap - 1 + 2 * gap * index
            line = "" if is_last else "─" * (width - cell_len(label) - 1) + "┐┘"[index % 2]
            rows[row] = _padded(rows[row], left) + (f"{label} {line}" if label or is_last else f"─{line}")
            for between in range(row + 1, row + 2 * gap) if index % 2 == 0 and not is_last else ():
                rows[between] = _padded(rows[between], left + width) + ("├─" if between == row + gap else "│")
        left += width + 3
    return [row.rstrip() for row in rows]


def _place(match: Match, place: int) -> str:
    player = match.players[place]
    if not player:
        return "(bye)" if match.decided_by else ""
    scores = [pair[place] for pair in match.scores]
    return " ".join(
        [player, "/".join("absent" if score is None else f"{score:,}" for score in scores)]
    ).rstrip()


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def listing(matches: Sequence[Match]) -> Iterator[str]:
    for round, found in groupby(matches, lambda match: match.round):
        if matches[0].round != matches[-1].round:
            yield f"Round {round}"
        for match in found:
            players = " v ".join(
                player or ("nobody" if match.decided_by else "?") for player in match.players
            )
            winner = f", {match.winner} wins" if match.winner else ""
            yield f"  {players}: {summary(match)}{winner}"


def stage(matches: Sequence[Match]) -> Iterator[str]:
    """Every match of one stage."""
    for bracket in dict.fromkeys(match.bracket for match in matches):
        part = [match for match in matches if match.bracket == bracket]
        if bracket and bracket != "winners":
            yield BRACKET_TITLES[bracket]
        yield from tree(part) if bracket == "winners" else listing(part)
        yield ""
