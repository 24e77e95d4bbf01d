"""The standings over all stages, each place with what decides it: how far its player came."""

from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext as _
from msgspec import Struct

from duels.players.models import Player
from duels.web.paging import Page
from tournaments import selectors
from tournaments.layout import links, titles
from tournaments.layout.view import View
from tournaments.rules import standings
from tournaments.rules.state import Stage, Tournament
from tournaments.shapes import Standing


class Places(Struct):
    page: Page[Standing]
    lines: list[tuple[Standing, str]]


def places(view: View) -> Places:
    t, player = view.t, view.opens_at
    page = links.numbered_page(
        lambda part: selectors.standings(t, None, part),
        view.query,
        "page-places",
        total=t.players,
        size=view.lines_on_a_page(t.players),
        showing=lambda: selectors.position_in_standings(t, player) if player else None,
    )
    ids = dict(Player.objects.filter(username__in=[x.player for x in page]).values_list("username", "id"))
    reached: dict[int, str] = {}
    for stage in t.stages:
        overall = {ids[line.player]: line.rank for line in page if line.stage == stage.number}
        reached |= (_rounds_reached if stage.plan.is_knockout else _places_in_table)(t, stage, overall)

    def how_far(line: Standing) -> str:
        if ids[line.player] == t.champion:
            return _("Champion")
        stage = _("Stage %(number)s") % {"number": line.stage} if line.stage < len(t.stages) else ""
        return _joined(stage, reached.get(ids[line.player], ""))

    return Places(page, [(line, how_far(line)) for line in page])


def _rounds_reached(t: Tournament, stage: Stage, overall: Mapping[int, int]) -> Iterator[tuple[int, str]]:
    """Matches come after those that feed them, so the last for a player is the furthest."""
    plan, lines = stage.plan.as_fields(), t.lines_of(overall, stage.number)
    brackets = titles.bracket_titles(plan)
    for match in t.matches_named(key for line in lines.values() for key in line.matches):
        last_round = len(stage.widths.get(match.section, ()))
        title = _joined(
            brackets[match.section], titles.round_title(plan, match.section, match.round, last_round)
        )
        for player in lines.keys() & match.seated:
            if match.bracket != "third_place":
                yield player, title
            # A disqualification can move a player from the place that this match gave them.
            elif player == match.winner and overall[player] == 3:
                yield player, _("Third place")
            elif player == match.loser and overall[player] == 4:
                yield player, _("Fourth place")


def _places_in_table(t: Tournament, stage: Stage, overall: Mapping[int, int]) -> Iterator[tuple[int, str]]:
    """A place that names no stage or group is the overall one."""
    lines = t.lines_of(overall, stage.number)
    ranks = overall
    if stage.number < len(t.stages) or stage.group_count > 1:
        own = {player: kept.official.rank for player, kept in lines.items()}
        ranks = own | _counted_ranks(t, stage, [player for player, rank in own.items() if not rank])
    for player, kept in lines.items():
        number = kept.group if stage.group_count > 1 else None
        group = titles.group_title(number, is_tier=stage.plan.has_tiers) if number else ""
        yield player, _joined(group, _("Place %(rank)s") % {"rank": ranks[player]})


def _counted_ranks(t: Tournament, stage: Stage, players: Sequence[int]) -> dict[int, int]:
    """Neighbours in the overall standings are nearly always so in their table, so one reading serves many."""
    ranks: dict[int, int] = {}
    for player in players:
        if player not in ranks:
            at = standings.position(t, player, stage.number) or 0
            ranks |= {x.player: x.rank for x in standings.table(t, stage, slice(at, at + len(players)))}
    return ranks


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
