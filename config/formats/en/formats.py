"""Dates as an international club reads them, with the zone, since a duel's players may be in several."""

DATE_FORMAT = "Y-m-d"
TIME_FORMAT = "H:i"
DATETIME_FORMAT = "D Y-m-d H:i T"
