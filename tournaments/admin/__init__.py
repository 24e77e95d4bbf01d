"""The admin's screens for tournaments, and the decisions about duels and players that reach into them."""

from tournaments.admin import disputes, outages, schedules, tournaments

__all__ = ["disputes", "outages", "schedules", "tournaments"]
