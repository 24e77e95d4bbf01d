"""Reading tournaments. They hold only the results of duels that are over, so all of it is public."""

from tournaments.selectors.finding import player_named, players_like
from tournaments.selectors.finishes import part_of_season, places, season
from tournaments.selectors.lobby import duels_to_watch, lobby_stamp, open_tables
from tournaments.selectors.players import Agenda, agendas, checked_in, me, next_check_ins, unfinished_of
from tournaments.selectors.results import (
    disqualified_among,
    disqualified_winner,
    entries,
    find_matches,
    full,
    left_before_start,
    match_id,
    matches,
    position_in_entries,
    position_in_standings,
    split_match_id,
    standings,
)
from tournaments.selectors.rounds import first_unfinished_round, part_of_round
from tournaments.selectors.timetables import schedule, schedules, shown_schedule
from tournaments.selectors.tournaments import (
    events,
    names_in,
    opened,
    row,
    search,
    shown,
    state,
    tournament,
    under_way,
)

__all__ = [
    "Agenda",
    "agendas",
    "checked_in",
    "disqualified_among",
    "disqualified_winner",
    "duels_to_watch",
    "entries",
    "events",
    "find_matches",
    "first_unfinished_round",
    "full",
    "left_before_start",
    "lobby_stamp",
    "match_id",
    "matches",
    "me",
    "names_in",
    "next_check_ins",
    "open_tables",
    "opened",
    "part_of_round",
    "part_of_season",
    "places",
    "player_named",
    "players_like",
    "position_in_entries",
    "position_in_standings",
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
