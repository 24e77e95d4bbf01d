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
from tournaments.rules.state import Stage, StageLine, Tournament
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
        kept = t.lines_of([ids[line.player] for line in page if line.stage == stage.number], stage.number)
        reached |= (_rounds_reached if stage.plan.is_knockout else _places_in_table)(t, stage, kept)

    def how_far(line: Standing) -> str:
        if ids[line.player] == t.champion:
            return _("Champion")
        stage = _("Stage %(number)s") % {"number": line.stage} if line.stage < len(t.stages) else ""
        return _joined(stage, reached.get(ids[line.player], ""))

    return Places(page, [(line, how_far(line)) for line in page])


def _rounds_reached(t: Tournament, stage: Stage, lines: Mapping[int, StageLine]) -> Iterator[tuple[int, str]]:
    """Matches come after those that feed them, so the last for a player is the furthest."""
    plan = stage.plan.as_fields()
    brackets = titles.bracket_titles(plan)
    for match in t.matches_named(key for line in lines.values() for key in line.matches):
        last_round = len(stage.widths.get(match.section, ()))
        title = _joined(
            brackets[match.section], titles.round_title(plan, match.section, match.round, last_round)
        )
        for player in lines.keys() & match.seated:
            is_fourth = match.bracket == "third_place" and match.winner not in (None, player)
            yield player, _("Fourth place") if is_fourth else title


def _places_in_table(
    t: Tournament, stage: Stage, lines: Mapping[int, StageLine]
) -> Iterator[tuple[int, str]]:
    own = {player: kept.official.rank for player, kept in lines.items()}
    ranks = own | _counted_ranks(t, stage, [player for player, rank in own.items() if not rank])
    for player, kept in lines.items():
        group = titles.group_title(kept.group) if kept.group and stage.group_count > 1 else ""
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
