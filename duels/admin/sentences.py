"""The log's sentences as HTML, with each name a link to its page in the admin."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, Value
from django.db.models.functions import Concat
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.logbook.references import REFERENTS, Piece, Reader, found_in
from duels.players.models import Player
from duels.services import authority

SENTENCES_IN_A_LIST = 3
LATEST_ENTRIES = 10


class Line(NamedTuple):
    """An entry of the log. `more` counts the sentences that are left out."""

    entry: LogEntry
    about: SafeString
    what: list[SafeString]
    more: int
    reason: SafeString


def linked(sentences: list[str]) -> list[SafeString]:
    reader = Reader(sentences)
    return [_html(reader, sentence) for sentence in sentences]


def lines(entries: Iterable[LogEntry], *, most: int = SENTENCES_IN_A_LIST) -> list[Line]:
    said = {entry: entry.what.split("\n") for entry in entries}
    reader = Reader(
        text for entry, what in said.items() for text in (entry.about, entry.reason, *what[:most])
    )
    return [
        Line(
            entry,
            _html(reader, entry.about),
            [_html(reader, sentence) for sentence in what[:most]],
            len(what) - len(what[:most]),
            _html(reader, entry.reason),
        )
        for entry, what in said.items()
    ]


def shown_to(reader: Player) -> Q:
    """An organiser reads what they did, and what was decided about their own tournaments and schedules."""
    if reader.is_staff:
        return Q()
    shown = Q(by=reader)
    for kind in ("tournament", "schedule"):
        shown |= Q(
            about__in=authority.run_by(reader, kind).values(it=Concat(Value(f"[{kind} "), "pk", Value("]")))
        )
    return shown


def latest_about(kind: str, id: object, reader: Player) -> list[Line]:
    return lines(log.about(kind, id).filter(shown_to(reader))[:LATEST_ENTRIES])


def page_of(reference: str) -> str | None:
    return next((_url(kind, id) for kind, id in found_in([reference])), None)


def _html(reader: Reader, text: str) -> SafeString:
    return format_html_join("", "{}", ([_piece(piece)] for piece in reader.pieces(text)))


def _piece(piece: Piece) -> SafeString:
    if not piece.kind:
        return escape(piece.text)
    return format_html('<a href="{}">{}</a>', _url(piece.kind, piece.id), piece.text)


def _url(kind: str, id: str) -> str:
    options = REFERENTS[kind].model._meta
    return reverse(f"admin:{options.app_label}_{options.model_name}_change", args=[id])
