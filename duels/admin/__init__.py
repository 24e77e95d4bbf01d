"""The admin's screens for players and duels. They read through the gate and write through the services."""

from duels.admin import duels, players

__all__ = ["duels", "players"]
