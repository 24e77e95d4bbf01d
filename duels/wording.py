"""Times and durations as operators read them, in the admin, the log and the terminal."""

from datetime import datetime
from zoneinfo import ZoneInfo


def when(moment: datetime | None) -> str:
    return f"{moment:%a %Y-%m-%d %H:%M %Z}" if moment else ""


def when_in(zone: str, moment: datetime) -> str:
    return when(moment.astimezone(ZoneInfo(zone)))


def duration(seconds: int) -> str:
    hours, minutes = divmod(-(-seconds // 60), 60)
    return (
        " ".join(part for part in (hours and f"{hours:,} h", minutes and f"{minutes} min") if part) or "0 min"
    )


def remedy(time_given_back: bool) -> str:
    return "Time given back" if time_given_back else "Void and replay"
