"""Dates as an international club reads them, with the zone, since a duel's players may be in several."""

DATE_FORMAT = "j M Y"
TIME_FORMAT = "H:i"
DATETIME_FORMAT = "D j M Y, H:i T"
