"""The brackets, tables and rules as HTML. What is the same for every reader is drawn once."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import get_language
from msgspec.structs import replace

from tournaments import layout, shapes
from tournaments.layout import View
from tournaments.pages import projector
from tournaments.pages.explanation import explain
from tournaments.pages.memo import Memo

KEPT_SECONDS = 5  # the version covers all but a player's new name
_boards: Memo[str] = Memo(seconds=KEPT_SECONDS, size=64)


def board(view: View, shown: shapes.Tournament, version: int) -> str:
    is_arena = view.t.stages and view.t.stage.plan.is_arena  # where the reader's own line is above the board
    if view.reader and not view.is_small and not is_arena and view.t.entries.get(view.reader):
        return _draw(view, shown)
    key = (shown.id, version, get_language(), view.query.urlencode())
    return _boards.get(key, lambda: _draw(replace(view, reader=None), shown))


def _draw(view: View, shown: shapes.Tournament) -> str:
    is_projected = "projector" in view.query
    template, parts = ("board_projected", _projected) if is_projected else ("board", _on_a_page)

    def draw(room: layout.Room) -> str:
        return render_to_string(
            f"tournaments/{template}.html", {"t": shown} | parts(replace(view, room=room))
        )

    return layout.drawn_to_fit(draw, view.room)


def _on_a_page(view: View) -> dict[str, Any]:
    t, stages = view.t, layout.stages(view)
    is_one_table = len(t.stages) == 1 and not t.stage.plan.is_knockout and t.stage.group_count < 2
    has_places = t.status == "finished" and not is_one_table and not (view.player and view.is_small)
    return {
        "stages": stages,
        "entries": None if stages.shown else layout.entries(view, "page-players"),
        "places": layout.places(view) if has_places else None,
        "rules": explain(t),
        "links": True,
    }


def _projected(view: View) -> dict[str, Any]:
    t = view.t
    stage = layout.stage_layout(view, t.stage, side_by_side=True) if t.stages else None
    panes = projector.panes(stage, t.stage) if stage and stage.parts else []
    if not stage or not panes:
        return {"entries": layout.entries(view, "page-players")}
    return {"panes": panes, "groups": stage.groups, "arrangement": projector.arrangement(t.stage)}
