from duels.admin import log, reserved_names, suspicions

__all__ = ["log", "reserved_names", "suspicions"]
