"""The admin's screens for players, duels and the log. They read through the gate and write by services."""

from duels.admin import log, suspicions

__all__ = ["log", "suspicions"]
