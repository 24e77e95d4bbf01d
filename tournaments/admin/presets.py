"""What the form of a new tournament or schedule can start from. docs/examples has each as a file."""

from typing import Any

from tournaments.rules import schedule

# Each is a schedule with no zone, since the form takes the operator's. A tournament uses only its own part.
_FIELDS: dict[str, dict[str, Any]] = {
    "club-evening": {
        "name": "Club evening",
        "cron": "0 20 * * 5",
        "carry_over": True,  # or every run would need its roster again
        "tournament": {
            "entry": "staff",
            "max_players": 40,
            "start_seconds": 180,
            "rules": {"game_seconds": 300},
            "stages": [
                {"format": "swiss", "rounds": 4, "advance": 4},
                {"format": "single_elimination", "third_place": True},
            ],
        },
    },
    "weekly-arena": {
        "name": "Weekly arena",
        "cron": "0 18 * * 0",
        "tournament": {
            "description": "Drop in at any time during the hour, and play as many duels as you like.",
            "start_seconds": 120,
            "rules": {"game_seconds": 180},
            "stages": [{"format": "arena", "duration_seconds": 3_600}],
        },
    },
    "monthly-league": {
        "name": "Monthly league",
        "cron": "0 18 1 * *",
        "opens_minutes": 10_080,
        "carry_over": True,
        "promote": 1,
        "tournament": {
            "description": "One match a week. Play your games whenever you like before the round closes.",
            "max_players": 12,
            "waiting_list": True,
            "seeding": "rating",
            "start_seconds": 86_400,
            "stages": [
                {
                    "format": "round_robin",
                    "groups": 3,
                    "grouping": "tiers",
                    "round_seconds": 604_800,
                    "duels": 3,
                }
            ],
        },
    },
}
_ABOUT = {
    "club-evening": "Everyone is there at once. Four Swiss rounds, then a knockout.",
    "weekly-arena": "For an hour, players drop in and play without waiting.",
    "monthly-league": "Three divisions, and a week for each match.",
    "": "Choose everything yourself.",
}


def timetable(key: str) -> schedule.Timetable | None:
    return schedule.parse(_FIELDS[key]) if key in _FIELDS else None


def choices() -> list[tuple[str, str, str]]:
    """Each one's key, its name and what it is. The blank form comes last."""
    return [(key, _FIELDS[key]["name"] if key else "Blank form", about) for key, about in _ABOUT.items()]
