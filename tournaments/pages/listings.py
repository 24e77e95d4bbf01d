"""Tournaments as the lines of a list."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from duels.pages import reasons
from ledger import clock
from tournaments import layout, models, selectors, shapes


class Listing(Struct):
    """`check_in_from` is set while the reader is entered and has yet to check in."""

    tournament: shapes.Tournament
    is_mine: bool = False
    check_in_from: datetime | None = None

    @property
    def formats(self) -> str:
        return formats(self.tournament)

    @property
    def why_cancelled(self) -> str:
        return why_cancelled(self.tournament)

    @property
    def began_early(self) -> bool:
        """An operator started it, so the planned time would mislead."""
        t = self.tournament
        return t.status not in ("open", "cancelled") and t.starts_at is not None and t.starts_at > clock.now()

    @property
    def may_check_in(self) -> bool:
        return self.check_in_from is not None and self.check_in_from <= clock.now()


def formats(tournament: shapes.Tournament) -> str:
    return " → ".join(layout.format_name(stage["format"]) for stage in tournament.stages)


def why_cancelled(tournament: shapes.Tournament) -> str:
    return reasons.translated(tournament.cancellation.reason) if tournament.cancellation else ""


def listings(rows: Iterable[models.Tournament], reader: int | None) -> list[Listing]:
    by_id = {row.id: row for row in rows}
    coming = [id for id, row in by_id.items() if row.status == "open"]
    checked_in = selectors.checked_in(reader, coming) if reader else {}
    return [
        Listing(
            selectors.shown(row),
            is_mine=id in checked_in,
            check_in_from=None if checked_in.get(id, True) else row.check_in_opens_at,
        )
        for id, row in by_id.items()
    ]
