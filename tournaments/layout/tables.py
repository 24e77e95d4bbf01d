"""A stage that is ranked by a table: all of it if it fits, or else one group, page and round."""

from functools import partial

from msgspec.structs import replace

from duels.web.paging import Page
from tournaments import selectors
from tournaments.layout import links, titles
from tournaments.layout.cross_tables import cross_table
from tournaments.layout.parts import Part, StageLayout
from tournaments.layout.rounds import Rounds
from tournaments.layout.view import View
from tournaments.rules.tournament import Stage
from tournaments.shapes import Standing


def laid_out(view: View, stage: Stage, title: str) -> StageLayout:
    anchor, numbers = f"page-groups-{stage.number}", range(1, stage.group_count + 1)
    line = view.t.line_of(view.opens_at, stage.number) if view.opens_at else None
    if view.player:
        return StageLayout(title, anchor, [_table(view, stage, line.group)] if line else [])
    if view.fits(stage) or len(numbers) < 2:
        parts = [_table(view, stage, group) for group in numbers] or [_table(view, stage, None)]
        return StageLayout(title, anchor, parts)
    size = min(view.room.page.groups, view.room.page.lines * len(numbers) // stage.size) or 1
    groups = links.numbered_page(
        lambda part: numbers[part],
        view.query,
        anchor,
        total=len(numbers),
        size=size,
        showing=lambda: line.group - 1 if line and line.group else None,
        title=partial(titles.group_title, is_tier=stage.plan.has_tiers),
    )
    parts = [_table(view, stage, group) for group in groups]
    return StageLayout(title, anchor, parts, groups.links if size == 1 else [], groups)


def table_alone(view: View, stage: Stage, group: int | None) -> Part:
    lines = _lines(view, stage, group)
    return Part(
        title=titles.group_title(group, is_tier=stage.plan.has_tiers)
        if group and stage.group_count > 1
        else "",
        rounds=[],
        table=lines,
        tiebreaks=[titles.tiebreak_name(name) for line in lines.items[:1] for name in line.tiebreaks],
        advance=stage.plan.advance or 0,
    )


def _table(view: View, stage: Stage, group: int | None) -> Part:
    part = table_alone(view, stage, group)
    lines, widths = part.table, stage.widths.get("", ())
    assert lines is not None
    if group and not view.player and view.room.has_cross_tables:
        part = replace(part, cross_table=cross_table(view.t, stage, group))
    count = len(widths)
    if stage.group_count > 1 and lines.is_whole:  # a smaller group may have fewer rounds
        count = min(count, stage.plan.format_rules.rounds(replace(stage.plan, groups=1), len(lines)))
    rounds = Rounds(view, stage, str(group or ""), count)
    if view.player:
        return replace(part, rounds=rounds.holding(rounds.own))
    if view.fits(stage) or count < 1:
        return replace(part, rounds=rounds.starting_at(1))
    unfinished = view.t.first_unfinished()
    present = unfinished.round if unfinished and unfinished.stage == stage.number else count
    number = rounds.asked() or min(present, count)
    shown = rounds.page_of(number, len(lines) // 2 if stage.group_count > 1 else widths[number - 1])
    return replace(part, rounds=[shown], is_paged=True, links=rounds.links_from(number), anchor=rounds.anchor)


def _lines(view: View, stage: Stage, group: int | None) -> Page[Standing]:
    t, player = view.t, view.opens_at
    total = -(-stage.size // max(1, stage.group_count))
    return links.numbered_page(
        lambda part: selectors.standings(t, stage.number, part, group=group),
        view.query,
        f"page-table-{stage.number}-{group or 0}",
        total=total,
        size=view.lines_on_a_page(total),
        # No group is longer than a page, so a position in the whole stage serves.
        showing=lambda: selectors.position_in_standings(t, player, stage.number) if player else None,
    )
