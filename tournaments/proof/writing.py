"""Writing a proof a little at a time. Events never change, so it needs no lock or long transaction."""

from collections.abc import Iterable, Iterator

import msgspec
from django.db.models import Exists, OuterRef, Q

from duels import models as duels
from duels.players import accounts
from duels.selectors import named_in
from ledger import export, heads, receipts, signing, store
from ledger.chain import Record
from ledger.models import Event, Restore, Stream
from tournaments import selectors
from tournaments.proof import lines

EVENTS_PER_CHUNK = 2_000
DUELS_PER_CHUNK = 10
NAMES_PER_LINE = 2_000


def filename(tournament_id: str) -> str:
    return f"{tournament_id}.proof.jsonl"


def chunks(tournament_id: str) -> Iterator[bytes]:
    """An unknown id is refused at once, before the first chunk is asked for."""
    row = selectors.row(tournament_id)
    restores = Restore.objects.filter(restored_at__gt=row.created_at).order_by("id")
    restored_at = list(restores.values_list("restored_at", flat=True))
    return _chunks(lines.Header(lines.FORMAT, lines.VERSION, signing.receipt(row.id), restored_at))


def _chunks(header: lines.Header) -> Iterator[bytes]:
    """The duels are read after the tournament, so each result and void that it tells of is in them."""
    last, people = receipts.mark_of(header.receipt), set[int]()
    yield msgspec.json.encode(header) + b"\n"
    for pages in (_tournament(last), _duels(last.stream)):
        for records in pages:
            people.update(player for record in records for player in _people_in(record))
            yield b"".join(export.line(record) + b"\n" for record in records)
    ids = sorted(people)
    for start in range(0, len(ids), NAMES_PER_LINE):
        names = accounts.usernames(ids[start : start + NAMES_PER_LINE])
        yield msgspec.json.encode(lines.Names(names, end=False)) + b"\n"
    yield msgspec.json.encode(lines.Names({}, end=True)) + b"\n"


def _tournament(last: receipts.Mark) -> Iterator[list[Record]]:
    for after in range(0, last.version, EVENTS_PER_CHUNK):
        yield store.read_records(last.stream, after=after, limit=min(EVENTS_PER_CHUNK, last.version - after))


def _duels(tournament_id: str) -> Iterator[list[Record]]:
    is_over = Exists(Stream.objects.filter(id=OuterRef("id"), sealed=False))
    rest = found = duels.Duel.objects.filter(is_over, tournament=tournament_id).order_by("opened_at", "id")
    while page := list(rest.values_list("opened_at", "id")[:DUELS_PER_CHUNK]):
        read = Stream.objects.filter(id__in=[id for _, id in page])
        events = Event.objects.filter(stream_id__in=[head.id for head in read if not heads.is_sealed(head)])
        if rows := events.order_by("stream_id", "version").values_list(*Record._fields):
            yield list(map(Record._make, rows))
        opened_at, id = page[-1]
        rest = found.filter(Q(opened_at__gt=opened_at) | Q(id__gt=id), opened_at__gte=opened_at)


def _people_in(record: Record) -> Iterable[int]:
    """Everyone who enters, decides or is named in a reason does so in an event with a `by`."""
    return named_in(msgspec.json.decode(record.data)) if '"by":' in record.data else ()
