from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.dateformat import format


def in_zone(moment: datetime, zone: str) -> str:
    """In the active language, and with the zone's name, since no browser is there to convert it."""
    return format(moment.astimezone(ZoneInfo(zone)), "D j M, H:i T")
