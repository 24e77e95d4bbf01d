"""The standings over all stages, each place with what decides it: how far its player came."""

from django.http import QueryDict
from django.utils.translation import gettext as _
from msgspec import Struct

from duels.web.paging import Page
from tournaments.layout import titles
from tournaments.layout.parts import page_of_lines
from tournaments.shapes import Full, Standing


class Places(Struct):
    page: Page[Standing]
    lines: list[tuple[Standing, str]]


def places(full: Full, player: str = "", query: QueryDict | None = None) -> Places:
    page = page_of_lines(full.standings, player, query or QueryDict(), "page-places")
    reached = _rounds_reached(full) | _places_in_tables(full)

    def how_far(line: Standing) -> str:
        if line.player == full.tournament.champion:
            return _("Champion")
        stage = _("Stage %(number)s") % {"number": line.stage} if line.stage < len(full.stages) else ""
        return _joined(stage, reached.get((line.stage, line.player), ""))

    return Places(page, [(line, how_far(line)) for line in page])


def _rounds_reached(full: Full) -> dict[tuple[int, str], str]:
    """By stage and player. Matches come after those that feed them, so the last is the furthest."""
    knockout = [match for match in full.matches if match.bracket]
    last_rounds = {(match.stage, match.bracket): match.round for match in knockout}
    reached, title_of_round = {}, {}
    for match in knockout:
        round = (match.stage, match.bracket, match.round)
        if round not in title_of_round:
            plan = full.tournament.stages[match.stage - 1]
            bracket = titles.bracket_titles(plan)[str(match.bracket)]
            title_of_round[round] = _joined(bracket, titles.round_title(plan, match, last_rounds[round[:2]]))
        for player in filter(None, match.players):
            is_fourth = match.bracket == "third_place" and match.winner not in (None, player)
            reached[match.stage, player] = _("Fourth place") if is_fourth else title_of_round[round]
    return reached


def _places_in_tables(full: Full) -> dict[tuple[int, str], str]:
    wording, found = _("Place %(rank)s"), {}
    for plan, table in zip(full.tournament.stages, full.stages, strict=False):
        has_groups = len({line.group for line in table}) > 1
        for line in [] if titles.is_knockout(plan) else table:
            group = titles.group_title(line.group or 0) if has_groups else ""
            found[line.stage, line.player] = _joined(group, wording % {"rank": line.rank})
    return found


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
