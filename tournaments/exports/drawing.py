"""Tournaments as text, for a terminal or a chat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace
from rich.cells import cell_len

from duels.wording import when
from tournaments.rules.formats import FORMATS
from tournaments.rules.tournament import UNDER_WAY
from tournaments.services.descriptions import lasting
from tournaments.shapes import Entry, Full, Match, Standing, Tournament

BRACKET_TITLES = {
    "winners": "Winners' bracket",
    "losers": "Losers' bracket",
    "final": "Final",
    "third_place": "Third place",
}
TITLES = {"sonneborn_berger": "Sonneborn-Berger"}


def heading(t: Tournament) -> Iterator[str]:
    if t.status != "open":
        yield f"{t.name} ({t.id}): {t.status}, {t.players:,} player{'s' * (t.players != 1)}"
    else:
        waiting = f", and {t.waiting:,} on the waiting list" if t.waiting else ""
        yield f"{t.name} ({t.id}): open, {t.players:,} of {t.max_players:,} players{waiting}"
        yield f"Starts {when(t.starts_at)}." if t.starts_at else "It has no set time: an operator starts it."
        if t.waits_for:
            yield f"It gets its players from the last run ({t.waits_for}), and waits until that one is over."
        yield _length(t)
    if t.ends_at and t.status in UNDER_WAY:
        yield f"End of the arena: {when(t.ends_at)}."
    if t.status == "finished":
        yield f"Champion: {t.champion or 'none'}"


def _length(t: Tournament) -> str:
    if all(plan.get("round_seconds") for plan in t.stages):
        return f"With a full field its calendar lasts {lasting(t.longest_seconds)}."
    if len(t.stages) == 1 and (seconds := t.stages[0].get("duration_seconds")):
        return f"The arena lasts {lasting(seconds)}."
    return f"With a full field it lasts at most {lasting(t.longest_seconds)}."


def group_word_of(t: Tournament, stage: int) -> str:
    return "Division" if t.stages[stage - 1].get("grouping") == "tiers" else "Group"


def everything(full: Full, *, with_ids: bool = False) -> Iterator[str]:
    yield from heading(full.tournament)
    yield ""
    if not full.stages:
        yield from entries(full.entries, group_word_of(full.tournament, 1))
    formats = [FORMATS[plan["format"]] for plan in full.tournament.stages]
    for number, table in enumerate(full.stages, start=1):
        format, word = formats[number - 1], group_word_of(full.tournament, number)
        yield from (f"Stage {number}: {format.name}", "")
        matches = [match for match in full.matches if match.stage == number]
        yield from stage(matches, with_ids=with_ids, group_word=word)
        if not format.is_knockout:
            yield from _tables(table, word) if table else ["Nobody has entered."]
    # Until a bracket is played out, it says more than ranks by the round reached so far.
    is_one_table = len(full.stages) == 1 and not formats[0].is_knockout
    if full.tournament.status == "finished" and not is_one_table:
        yield from ("Standings", *standings(full.standings, is_table=False))


def _by_group(lines: Sequence[Standing]) -> dict[int, list[Standing]]:
    groups = defaultdict(list)
    for line in lines:
        groups[line.group or 0].append(line)
    return dict(sorted(groups.items()))


def _tables(lines: Sequence[Standing], group_word: str) -> Iterator[str]:
    groups = _by_group(lines)
    for group, table in groups.items():
        yield f"{group_word} {group}" if len(groups) > 1 else "Table"
        yield from (*standings(table), "")


def _title(name: str) -> str:
    return TITLES.get(name) or name.replace("_", " ").capitalize()


def for_chat(
    t: Tournament, entered: Sequence[Entry], lines: Sequence[Standing], matches: Sequence[Match]
) -> Iterator[str]:
    """Short lines and no columns, because a chat's letters differ in width."""
    yield from heading(t)
    for title, is_waiting in (("Entered", False), ("Waiting list", True)):
        if names := [entry.player for entry in entered if (entry.status == "waiting") == is_waiting]:
            yield f"{title}: {', '.join(names)}"
    if lines:
        yield "Standings (won-drawn-lost):"
    if len(groups := _by_group(lines)) > 1 and all(x.stage == lines[0].stage for x in lines):
        for group, table in groups.items():
            yield f"{group_word_of(t, lines[0].stage)} {group}:"
            yield from (_record(rank, x) for rank, x in enumerate(table, start=1))
    else:
        yield from (_record(x.rank, x) for x in lines)
    if playing := [match for match in matches if match.status == "playing"]:
        yield "Playing now:"
        yield from (_pairing(m) + (f", until {when(m.closes_at)}" if m.closes_at else "") for m in playing)


def _record(rank: int, x: Standing) -> str:
    return f"{rank}. {_with_status(x)} {x.wins}-{x.draws}-{x.losses}" + (f" ({x.moves})" if x.moves else "")


def _with_status(x: Standing) -> str:
    return x.player + " (bot)" * x.bot + f" ({x.status})" * (x.status != "entered")


def _pairing(match: Match) -> str:
    if match.decided_by and not all(match.players):
        return next(filter(None, match.players), "nobody")
    return " v ".join(player or "?" for player in match.players)


def with_starting_seeds(found: Sequence[Entry]) -> list[Entry]:
    """Given seeds only put players in order, so a lone 7 starts as seed 1."""
    return [replace(entry, seed=entry.seed and seed) for seed, entry in enumerate(found, start=1)]


def entries(found: Sequence[Entry], group_word: str = "Group") -> list[str]:
    header = ("Seed", "Player", group_word * any(e.group for e in found), "", "")
    rows = [
        (
            None if e.status == "waiting" else e.seed,
            e.player + " (bot)" * e.bot,
            e.group,
            "waiting list" * (e.status == "waiting"),
            "checked in" * e.checked_in,
        )
        for e in with_starting_seeds(found)
    ]
    return _columns([header, *rows]) if rows else ["Nobody is entered."]


def standings(lines: Sequence[Standing], *, is_table: bool = True) -> list[str]:
    """Points and tie-breaks are left out where they decide nothing."""
    deciders = ["points", *lines[0].tiebreaks] if is_table and lines else []
    header = ("Rank", "Player", "W", "D", "L", *map(_title, deciders))
    rows = [
        (x.rank, _with_status(x), x.wins, x.draws, x.losses, x.match_points, *x.tiebreaks.values())[
            : len(header)
        ]
        for x in lines
    ]
    moves = ["Moves" * any(x.moves for x in lines), *(x.moves for x in lines)]
    return _columns([(*row, move) for row, move in zip([header, *rows], moves, strict=True)])


def _columns(rows: Sequence[Sequence[object]]) -> list[str]:
    columns = [_column(cells) for cells in zip(*rows, strict=True)]
    return ["  ".join(row).rstrip() for row in zip(*filter(any, columns), strict=True)]


def _column(cells: Sequence[object]) -> list[str]:
    """Numbers go to the right, all with as many decimals as the longest has."""
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    decimals = max((len(str(number).partition(".")[2]) for number in numbers), default=0)
    texts = [f"{cell:,.{decimals}f}" if isinstance(cell, int | float) else str(cell or "") for cell in cells]
    width = max(map(cell_len, texts))
    return [text.rjust(width) if numbers else _padded(text, width) for text in texts]


def summary(match: Match) -> str:
    """How it stands or ended, from the first player's side."""
    scores = "; ".join(" to ".join(_score(match, pair, place) for place in (0, 1)) for pair in match.scores)
    note: str = match.decided_by or match.status
    if match.status == "waiting" and match.opens_at:
        note = f"opens {when(match.opens_at)}"
    if match.status == "playing" and match.closes_at:
        note = f"playing until {when(match.closes_at)}"
    if note == "play":
        return scores if match.winner else f"{scores} (draw)"
    return f"{scores} ({note})" if scores else f"({note})"


def _score(match: Match, pair: Sequence[int | None], place: int) -> str:
    if (score := pair[place]) is not None:
        return f"{score:,}"
    counts = match.missed_score is not None and any(other[place] is not None for other in match.scores)
    return f"no-show (as {match.missed_score:,})" if counts else "no-show"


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
            rows[row] = _padded(rows[row], left) + (f"{label} {line}" if label else f"? {line[1:]}")
            for between in range(row + 1, row + 2 * gap) if index % 2 == 0 and not is_last else ():
                rows[between] = _padded(rows[between], left + width) + ("├─" if between == row + gap else "│")
        left += width + 3
    return [row.rstrip() for row in rows]


def _place(match: Match, place: int) -> str:
    player = match.players[place]
    if not player:
        return "(bye)" if match.decided_by else ""
    scores = "/".join(_score(match, pair, place) for pair in match.scores)
    # Otherwise the lower score, or no score at all, would seem to have won.
    is_explained = match.winner == player and match.decided_by in ("forfeit", "ruling", "seed")
    return " ".join(filter(None, [player, scores, f"(by {match.decided_by})" * is_explained]))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def listing(matches: Sequence[Match], with_ids: bool, group_word: str = "Group") -> Iterator[str]:
    """A match that nobody reached is left out."""
    shown = [match for match in matches if any(match.players) or not match.decided_by]
    has_groups = len({match.group for match in matches}) > 1
    rows = [
        (
            f"{group_word} {match.group}" * has_groups,
            _pairing(match),
            summary(match),
            f"{match.winner} wins" if match.winner and all(match.players) else "",
            match.id * with_ids,
        )
        for match in shown
    ]
    for round, found in groupby(zip(shown, _columns(rows), strict=True), lambda pair: pair[0].round):
        if matches[0].round != matches[-1].round:
            yield f"Round {round}"
        yield from (f"  {line}" for _, line in found)


def stage(matches: Sequence[Match], *, with_ids: bool = False, group_word: str = "Group") -> Iterator[str]:
    """Every match of one stage."""
    brackets = dict.fromkeys(match.bracket for match in matches)
    for bracket in brackets:
        part = [match for match in matches if match.bracket == bracket]
        if bracket and (bracket != "winners" or "final" in brackets):
            yield BRACKET_TITLES[bracket]
        if bracket == "winners":
            yield from (*tree(part), "")
        if bracket != "winners" or with_ids:
            yield from (*listing(part, with_ids, group_word), "")
