"""Tournaments as text, for a terminal or a chat."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby

from rich.cells import cell_len

from tournaments.shapes import Entry, Full, Match, Standing, Tournament

BRACKET_TITLES = {
    "winners": "Bracket",
    "losers": "Losers' bracket",
    "final": "Final",
    "third_place": "Third place",
}


def when(moment: datetime | None) -> str:
    return f"{moment:%a %Y-%m-%d %H:%M %Z}" if moment else ""


def duration(seconds: int) -> str:
    hours, minutes = divmod(-(-seconds // 60), 60)
    return (
        " ".join(part for part in (hours and f"{hours:,} h", minutes and f"{minutes} min") if part) or "0 min"
    )


def heading(t: Tournament) -> Iterator[str]:
    yield f"{t.name} ({t.id}): {t.status}, {t.players:,} of {t.max_players:,} players"
    if t.status == "open":
        yield f"Starts {when(t.starts_at) or 'when an operator starts it'}."
        yield f"With a full field it lasts at most {duration(t.longest_seconds)}."
    if t.status == "finished":
        yield f"Champion: {t.champion or 'none'}"


def everything(full: Full, *, with_ids: bool = False) -> Iterator[str]:
    yield from heading(full.tournament)
    yield ""
    if not full.stages:
        yield from entries(full.entries)
    for number, table in enumerate(full.stages, start=1):
        format = full.tournament.stages[number - 1]["format"]
        yield from (f"Stage {number}: {format.replace('_', ' ')}", "")
        yield from stage([match for match in full.matches if match.stage == number], with_ids=with_ids)
        for group in sorted({line.group or 0 for line in table}) if "elimination" not in format else ():
            yield from [f"Group {group}"] if group and any(line.group != group for line in table) else []
            yield from (*standings([line for line in table if (line.group or 0) == group]), "")
    if len(full.stages) > 1 or (full.stages and "elimination" in full.tournament.stages[0]["format"]):
        yield from ("Standings", *standings(full.standings, with_tiebreaks=False))


def for_chat(full: Full) -> Iterator[str]:
    """Short lines and no columns, because a chat's letters differ in width."""
    yield from heading(full.tournament)
    if not full.stages and full.entries:
        yield "Entered: " + ", ".join(entry.player for entry in full.entries)
    if full.standings:
        yield "Standings (won-drawn-lost):"
    for x in full.standings:
        yield f"{x.rank}. {_with_status(x)} {x.wins}-{x.draws}-{x.losses}"
    if playing := [match for match in full.matches if match.status == "playing"]:
        yield "Playing now:"
        yield from map(_pairing, playing)


def _with_status(x: Standing) -> str:
    return x.player + f" ({x.status})" * (x.status != "entered")


def _pairing(match: Match) -> str:
    return " v ".join(player or ("nobody" if match.decided_by else "?") for player in match.players)


def entries(found: Sequence[Entry]) -> list[str]:
    return _columns(
        [("Seed", "Player", ""), *((e.seed, e.player, "checked in" * e.checked_in) for e in found)]
    )


def standings(lines: Sequence[Standing], *, with_tiebreaks: bool = True) -> list[str]:
    tiebreaks = list(lines[0].tiebreaks) if with_tiebreaks else []
    header = (
        "Rank",
        "Player",
        "W",
        "D",
        "L",
        "Points",
        *(name.replace("_", " ").capitalize() for name in tiebreaks),
    )
    rows = [
        (
            x.rank,
            _with_status(x),
            x.wins,
            x.draws,
            x.losses,
            x.match_points,
            *(x.tiebreaks[name] for name in tiebreaks),
        )
        for x in lines
    ]
    return _columns([header, *rows])


def _columns(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(_padded, row, widths)).rstrip() for row in cells]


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


def listing(matches: Sequence[Match], with_ids: bool) -> Iterator[str]:
    for round, found in groupby(matches, lambda match: match.round):
        if matches[0].round != matches[-1].round:
            yield f"Round {round}"
        rows = []
        for match in found:
            winner = f"{match.winner} wins" if match.winner else ""
            rows.append(("", _pairing(match), summary(match), winner, *([match.id] if with_ids else [])))
        yield from _columns(rows)


def stage(matches: Sequence[Match], *, with_ids: bool = False) -> Iterator[str]:
    """Every match of one stage."""
    for bracket in dict.fromkeys(match.bracket for match in matches):
        part = [match for match in matches if match.bracket == bracket]
        if bracket == "winners":
            yield from (*tree(part), "")
        elif bracket:
            yield BRACKET_TITLES[bracket]
        if bracket != "winners" or with_ids:
            yield from (*listing(part, with_ids), "")
