"""The admin's screens for players, duels and the log. They read through the gate and write by services."""

from duels.admin import log, reserved_names

__all__ = ["log", "reserved_names"]
