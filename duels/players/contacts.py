"""What a player wants to be told of, how, and whether they are looking already."""

from collections.abc import Collection
from datetime import timedelta

from duels.players.models import TOPICS, Contact, Notice, Player, Subscription
from ledger import clock
from ledger.locks import writing

LOOKING = timedelta(seconds=45)  # a table in sight says so every 20 seconds


def of(player: Player) -> Contact:
    """With the defaults, if they have none stored."""
    return Contact.objects.filter(player=player).first() or _new(player)


def locked(player: Player) -> Contact:
    Contact.objects.bulk_create([_new(player)], ignore_conflicts=True)
    return Contact.objects.select_for_update().get(player=player)


def _new(player: Player) -> Contact:
    return Contact(player=player, by_push=list(TOPICS), by_email=[t for t in TOPICS if t != "result"])


def choose(
    *,
    player: Player,
    by_push: Collection[str] | None = None,
    by_email: Collection[str] | None = None,
    language: str | None = None,
    timezone: str | None = None,
) -> None:
    """What is not given stays as it is."""
    with writing():
        contact = locked(player)
        if by_push is not None:
            contact.by_push = [topic for topic in TOPICS if topic in by_push]
        if by_email is not None:
            contact.by_email = [topic for topic in TOPICS if topic in by_email]
        contact.language, contact.timezone = language or contact.language, timezone or contact.timezone
        contact.save()


def tell_soon(player: int, route: str, kind: str) -> None:
    now = clock.now()
    Notice.objects.filter(player=player, route=route, kind=kind).delete()
    notice = Notice(player_id=player, route=route, kind=kind, at=now, due_at=now)
    Notice.objects.bulk_create([notice], ignore_conflicts=True)


def exists(player: int | None) -> bool:
    return bool(player) and Contact.objects.filter(player=player).exists()


def look_at(*, player: Player, duel_id: str) -> None:
    if exists(player.pk):
        with writing():
            Contact.objects.filter(player=player).update(
                looking_at=duel_id, looking_until=clock.now() + LOOKING
            )


def look_away(*, player: Player, duel_id: str) -> None:
    looking = Contact.objects.filter(player=player, looking_at=duel_id, looking_until__gt=clock.now())
    if looking.exists():
        with writing():
            looking.update(looking_until=clock.now())


def erase(player: Player) -> None:
    for model in (Notice, Subscription, Contact):
        model.objects.filter(player=player).delete()
