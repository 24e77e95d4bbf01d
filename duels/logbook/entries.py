"""Writing and finding the log's entries."""

from collections.abc import Iterable

from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast

from duels.logbook import references
from duels.logbook.models import LogEntry, LogSubject
from ledger import sql


def record(entry: LogEntry, also_about: Iterable[str] = ()) -> None:
    """Recording it again adds to its subjects."""
    entry.save()
    subjects = references.found_in([entry.about, entry.what, entry.reason, *also_about])
    rows = [(kind, id, entry.pk) for kind, id in subjects]
    sql.insert(LogSubject._meta.db_table, ("kind", "subject", "entry_id"), rows, "ON CONFLICT DO NOTHING")


def newest() -> QuerySet[LogEntry]:
    return LogEntry.objects.select_related("by").order_by("-id")


def about(kind: str, id: object) -> QuerySet[LogEntry]:
    return newest().filter(subjects__kind=kind, subjects__subject=str(id))


def search(text: str) -> QuerySet[LogEntry]:
    """By words of an entry, or by the name or id of its operator or of anything that it concerns."""
    text = text.strip()
    if not text or not text.isprintable():
        return newest().none() if text else newest()
    subjects = Q()
    for kind, referent in references.REFERENTS.items():
        subjects |= Q(kind=kind, subject__in=referent.search(text).values(as_text=Cast("pk", CharField())))
    return newest().filter(
        Q(title__icontains=text)
        | Q(what__icontains=text)
        | Q(reason__icontains=text)
        | Q(by__in=references.REFERENTS["player"].search(text))
        | Q(id__in=LogSubject.objects.filter(subjects).values("entry_id"))
    )
