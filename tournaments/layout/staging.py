"""Which of a tournament's stages are drawn."""

from msgspec import Struct

from tournaments.layout import arenas, brackets, links, tables, titles
from tournaments.layout.links import Link
from tournaments.layout.parts import StageLayout
from tournaments.layout.view import View
from tournaments.rules.tournament import Stage


class Stages(Struct):
    """`links` lead to the stages that are left out."""

    shown: list[StageLayout]
    links: list[Link] = []


def stages(view: View) -> Stages:
    """All of them if they fit, the latest first. Otherwise one."""
    opened, player = view.t.stages, view.player
    if view.fits(*opened):
        shown = [stage_layout(view, stage) for stage in reversed(opened)]
        return Stages([stage for stage in shown if stage.parts])
    opened = tuple(stage for stage in opened if not player or view.t.line_of(player, stage.number)) or opened
    number = links.number_asked(view.query, "stage", len(opened)) or len(opened)
    others = [
        Link(
            _title(view, stage),
            links.href(view.query, "stages", stage=stage.number, bracket=None, round=None),
            stage.number == number,
        )
        for stage in opened
        if len(opened) > 1
    ]
    return Stages([stage_layout(view, opened[number - 1])], others)


def stage_layout(view: View, stage: Stage, *, side_by_side: bool = False) -> StageLayout:
    """With `side_by_side`, even a big knockout shows a round of each of its brackets."""
    if stage.plan.is_arena:
        return arenas.laid_out(view, stage, _title(view, stage))
    if stage.plan.is_knockout:
        return brackets.laid_out(view, stage, _title(view, stage), side_by_side=side_by_side)
    return tables.laid_out(view, stage, _title(view, stage))


def _title(view: View, stage: Stage) -> str:
    return titles.stage_title([plan.as_fields() for plan in view.t.definition.stages], stage.number)
