"""What there is to join or watch, and whether that has changed."""

from django.db.models import Count, F, Q, QuerySet

from duels import models as duel_models
from duels import selectors as duel_selectors
from ledger.models import Stream
from tournaments import models
from tournaments.rules.tournament import UNFINISHED
from tournaments.selectors.tournaments import search

NEWEST_TOURNAMENTS = 20
NEWEST_DUELS = 100  # far more than a lobby lists, since it leaves out the reader's own


def open_tables() -> QuerySet[duel_models.Duel]:
    """Those that anyone may join come first, so that held seats cannot hide them."""
    tables = duel_selectors.search(status="open").filter(by_marked_bot=False)  # where no person can sit
    tables = tables.alias(is_free=Q(invited_id=None, quick_priority=None))
    return tables.order_by(F("is_free").desc(), "-opened_at", "-id")


def duels_to_watch() -> QuerySet[duel_models.Duel]:
    return duel_selectors.search(status="active").order_by("-opened_at", "-id")


def lobby_stamp() -> object:
    """It changes with what a lobby lists. It reads only what is unfinished or newest, and nothing of a game.

    A table only ever goes from held to open to taken or over. So any such step changes these counts,
    unless a new duel makes up for it, and that is then the newest. Active duels are not counted, since one
    round of a tournament can have thousands.
    """
    counts = duel_selectors.search(status="open").aggregate(open=Count("id"), held=Count("invited_id"))
    to_watch = list(duels_to_watch().values_list("id", flat=True)[:NEWEST_DUELS])
    newest_duel = duel_selectors.search().order_by("-opened_at", "-id").values_list("id", flat=True).first()
    unfinished = models.Tournament.objects.filter(status__in=UNFINISHED).values_list("id", flat=True)
    newest = search().order_by("-created_at", "-id").values_list("id", flat=True)[:NEWEST_TOURNAMENTS]
    versions = dict(Stream.objects.filter(id__in={*unfinished, *newest}).values_list("id", "version"))
    return counts, to_watch, newest_duel, versions, set(models.Schedule.objects.values_list())
