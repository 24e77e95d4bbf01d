"""The admin's screens for tournaments, and the decisions about duels and players that reach into them."""

from tournaments.admin import chats, disputes, outages, schedules, tournaments, webhooks

__all__ = ["chats", "disputes", "outages", "schedules", "tournaments", "webhooks"]
