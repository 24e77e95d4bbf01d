"""A tournament arranged for drawing as HTML, on the public pages and in the admin."""

from tournaments.layout.cards import Card
from tournaments.layout.finding import player_named
from tournaments.layout.overall import places
from tournaments.layout.parts import MAX_LINES, Part, Round, StageLayout, stages
from tournaments.layout.titles import format_name, stage_title

__all__ = [
    "MAX_LINES",
    "Card",
    "Part",
    "Round",
    "StageLayout",
    "format_name",
    "places",
    "player_named",
    "stage_title",
    "stages",
]
