"""The brackets, tables and rules as HTML. They are the same for every reader, so they are drawn once."""

from typing import Any

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.translation import get_language

from duels.web.paging import page_of
from tournaments import layout
from tournaments.pages import projector
from tournaments.pages.explanation import explain
from tournaments.pages.memo import Memo
from tournaments.pages.snapshot import KEPT_SECONDS, Snapshot
from tournaments.shapes import Full

_boards: Memo[str] = Memo(seconds=KEPT_SECONDS, size=64)


def board(now: Snapshot, asked: QueryDict, *, player: str) -> str:
    query = _shared_part(asked, player)

    def draw() -> str:
        context = _entrants(now.full, player, query)
        if "projector" in query:
            return render_to_string("tournaments/board_projected.html", context | _projected(now.full, query))
        context |= _whole(now.full, player, query) | {"rules": explain(now.state)}
        return render_to_string("tournaments/board.html", context)

    return _boards.get((now.state.id, now.version, get_language(), query.urlencode()), draw)


def _shared_part(asked: QueryDict, player: str) -> QueryDict:
    """Only what changes the board, since its links carry the query on to every other reader."""
    query = QueryDict(mutable=True)
    query.update({name: asked.get(name, "") for name in sorted(asked) if name.startswith("page-")})
    if "projector" in asked:
        query["projector"] = ""
    if player:
        query["player"] = player
    return query


def _entrants(full: Full, player: str, query: QueryDict) -> dict[str, Any]:
    entries = [entry for entry in full.entries if player in ("", entry.player)]
    page = page_of(lambda part: entries[part], layout.MAX_LINES, query, "page-players")
    return {"t": full.tournament, "entries": page}


def _whole(full: Full, player: str, query: QueryDict) -> dict[str, Any]:
    stages = [stage for stage in layout.stages(full, player, query) if stage.parts]
    is_one_table = len(stages) == 1 and stages[0].parts[0].table and not stages[0].parts[0].title
    has_places = full.tournament.status == "finished" and not is_one_table and not player
    places = layout.places(full, player, query) if has_places else None
    return {"stages": stages, "places": places, "links": True}


def _projected(full: Full, query: QueryDict) -> dict[str, Any]:
    stage = next(iter(layout.stages(full, query=query)), None)
    if not stage or not stage.parts:
        return {}
    format = full.tournament.stages[len(full.stages) - 1]["format"]
    return {"panes": projector.panes(stage, format), "groups": stage.groups, "format": format}
