"""A tournament arranged for drawing as HTML: stages, their brackets or groups, and rounds of matches."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from django.utils.translation import gettext as _
from msgspec import Struct

from duels.players import names
from tournaments.shapes import Full, Match, Standing

MAX_MATCHES_IN_A_ROUND = 64  # past these, a page is searched by player instead
MAX_LINES = 128
MAX_GROUPS = 16


class Side(Struct):
    player: str | None
    score: str
    won: bool


class Card(Struct):
    match: Match
    sides: list[Side]


class Round(Struct):
    title: str
    cards: list[Card]
    left_out: int
    merges: bool = False  # each two of its matches feed one of the next round

    @property
    def is_over(self) -> bool:
        return all(card.match.decided_by for card in self.cards)

    @property
    def is_in_play(self) -> bool:
        return any(card.match.status == "playing" or card.match.opens_at for card in self.cards)


class Part(Struct):
    """A bracket, or a table with its rounds."""

    title: str
    rounds: list[Round]
    is_tree: bool
    table: list[Standing]
    tiebreaks: list[str]
    advance: int


class StageLayout(Struct):
    title: str
    parts: list[Part]


def format_name(format: str) -> str:
    return {
        "single_elimination": _("Knockout"),
        "double_elimination": _("Double elimination"),
        "round_robin": _("Round robin"),
        "swiss": _("Swiss"),
    }[format]


def stages(full: Full, player: str = "") -> list[StageLayout]:
    """The latest first. With a player, only their matches and their group."""
    laid_out = []
    for number, table in enumerate(full.stages, start=1):
        plan = full.tournament.stages[number - 1]
        matches = [m for m in full.matches if m.stage == number and (not player or player in m.players)]
        if "elimination" in plan["format"]:
            parts = list(_brackets(matches, plan, is_whole=not player))
        else:
            parts = list(_tables(matches, table, plan["advance"] or 0, player))
        title = format_name(plan["format"])
        if len(full.tournament.stages) > 1:
            title = _("Stage %(number)s: %(format)s") % {"number": number, "format": title}
        laid_out.append(StageLayout(title, parts))
    return laid_out[::-1]


def shortened(table: Sequence[Standing], player: str = "") -> list[Standing]:
    return [line for index, line in enumerate(table) if index < MAX_LINES or line.player == player]


def _brackets(matches: Sequence[Match], plan: dict[str, object], *, is_whole: bool) -> Iterator[Part]:
    is_single = plan["format"] == "single_elimination"
    titles = {
        "winners": "" if is_single else _("Winners' bracket"),
        "losers": _("Losers' bracket"),
        "final": _("Final"),
        "third_place": _("Third place"),
    }
    for bracket, title in titles.items():
        rounds = _rounds([match for match in matches if match.bracket == bracket])
        is_tree = is_whole and not any(round.left_out for round in rounds)
        for round, following in pairwise(rounds):
            round.merges = len(round.cards) == 2 * len(following.cards)
        if is_single and is_whole and bracket == "winners" and not plan["advance"]:
            for round, name in zip(
                rounds[::-1], (_("Final"), _("Semi-finals"), _("Quarter-finals")), strict=False
            ):
                round.title = name
        if len(rounds) == 1 and bracket != "winners":
            rounds[0].title = ""
        if rounds:
            yield Part(title, rounds, is_tree, [], [], 0)


def _tables(matches: Sequence[Match], table: Sequence[Standing], advance: int, player: str) -> Iterator[Part]:
    titles = {
        "head_to_head": _("Head to head"),
        "buchholz": _("Buchholz"),
        "sonneborn_berger": _("Sonneborn-Berger"),
        "average_score": _("Average"),
        "seed": _("Seed"),
    }
    tiebreaks = [titles[name] for name in table[0].tiebreaks]
    has_groups = any(line.group != table[0].group for line in table)
    for group in sorted({match.group or 0 for match in matches})[:MAX_GROUPS]:
        lines = shortened([line for line in table if (line.group or 0) == group], player)
        rounds = _rounds([match for match in matches if (match.group or 0) == group])
        title = _("Group %(number)s") % {"number": group} if has_groups else ""
        yield Part(title, rounds, False, lines, tiebreaks, advance)


def _rounds(matches: Sequence[Match]) -> list[Round]:
    rounds = []
    for number, grouped in groupby(matches, lambda match: match.round):
        found = list(grouped)
        cards = [_card(match) for match in found[:MAX_MATCHES_IN_A_ROUND]]
        rounds.append(Round(_("Round %(number)s") % {"number": number}, cards, len(found) - len(cards)))
    return rounds


def _card(match: Match) -> Card:
    def score(place: int) -> str:
        return " · ".join("✕" if pair[place] is None else str(pair[place]) for pair in match.scores)

    return Card(
        match, [Side(p, score(place), bool(p) and p == match.winner) for place, p in enumerate(match.players)]
    )


def player_named(full: Full, name: str) -> str:
    """The entrant with this name, however it was typed, or nothing."""
    key = names.key(name.strip())
    return next((entry.player for entry in full.entries if names.key(entry.player) == key), "") if key else ""
