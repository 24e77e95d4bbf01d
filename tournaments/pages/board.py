"""The brackets and tables as HTML. They are the same for every reader, so they are drawn once for all."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import get_language

from tournaments import layout
from tournaments.pages import projector
from tournaments.pages.memo import Memo
from tournaments.pages.snapshot import KEPT_SECONDS, Snapshot
from tournaments.shapes import Full

_boards: Memo[str] = Memo(seconds=KEPT_SECONDS, size=64)


def board(now: Snapshot, *, player: str, is_projected: bool) -> str:
    def draw() -> str:
        if is_projected:
            return render_to_string("tournaments/board_projected.html", _projected(now.full))
        return render_to_string("tournaments/board.html", _whole(now.full, player))

    return _boards.get((now.full.tournament.id, now.version, get_language(), player, is_projected), draw)


def _entrants(full: Full, player: str = "") -> dict[str, Any]:
    entries = [entry for entry in full.entries if player in ("", entry.player)]
    listed = entries[: layout.MAX_LINES]
    return {"t": full.tournament, "entries": listed, "left_out": len(entries) - len(listed)}


def _whole(full: Full, player: str) -> dict[str, Any]:
    stages = [stage for stage in layout.stages(full, player) if stage.parts]
    is_one_table = len(stages) == 1 and len(stages[0].parts) == 1 and stages[0].parts[0].table
    has_places = full.tournament.status == "finished" and not is_one_table and not player
    places = layout.shortened(full.standings) if has_places else []
    return _entrants(full, player) | {"stages": stages, "places": places, "links": True}


def _projected(full: Full) -> dict[str, Any]:
    stage = next(iter(layout.stages(full)), None)
    if not stage or not stage.parts:
        return _entrants(full)
    format = full.tournament.stages[len(full.stages) - 1]["format"]
    return {"panes": projector.panes(stage, format), "format": format}
