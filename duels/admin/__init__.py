"""The admin's screens for players, duels and the log. They read through the gate and write by services."""

from duels.admin import duels, log, players

__all__ = ["duels", "log", "players"]
