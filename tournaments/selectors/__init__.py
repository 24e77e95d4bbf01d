"""Reading tournaments. They hold only the results of duels that are over, so all of it is public."""

from tournaments.selectors.players import Agenda, agendas, me, unfinished_of
from tournaments.selectors.results import entries, full, match_id, matches, split_match_id, standings
from tournaments.selectors.timetables import schedule, schedules, season, shown_schedule
from tournaments.selectors.tournaments import events, row, search, shown, state, tournament, under_way

__all__ = [
    "Agenda",
    "agendas",
    "entries",
    "events",
    "full",
    "match_id",
    "matches",
    "me",
    "row",
    "schedule",
    "schedules",
    "search",
    "season",
    "shown",
    "shown_schedule",
    "split_match_id",
    "standings",
    "state",
    "tournament",
    "under_way",
    "unfinished_of",
]
