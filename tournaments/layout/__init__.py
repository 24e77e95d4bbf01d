"""A tournament arranged for drawing as HTML, on the public pages and in the admin. It reads only that."""

from tournaments.layout.cards import Card
from tournaments.layout.entrants import entries, leavers
from tournaments.layout.overall import places
from tournaments.layout.parts import Part, Round, StageLayout
from tournaments.layout.staging import stage_layout, stages
from tournaments.layout.titles import format_name, stage_title
from tournaments.layout.view import PROJECTED, ROOMY, Room, View, choices_in, drawn_to_fit

__all__ = [
    "PROJECTED",
    "ROOMY",
    "Card",
    "Part",
    "Room",
    "Round",
    "StageLayout",
    "View",
    "choices_in",
    "drawn_to_fit",
    "entries",
    "format_name",
    "leavers",
    "places",
    "stage_layout",
    "stage_title",
    "stages",
]
