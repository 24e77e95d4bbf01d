"""Sending notices. All that is due for one route goes in one message, and only what still holds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Literal, NamedTuple

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import translation

from duels.players import addresses, counters, mail, push
from duels.players.models import TOPICS, Contact, Notice, Subscription
from duels.services.chores import Chore
from ledger import clock
from ledger.locks import lock_name, reading, writing
from ledger.lookout import Moment
from ledger.outbox import retries
from ledger.outbox.couriers import LEASE, Couriers
from tournaments.messages import notice_texts, notices
from tournaments.messages.notice_texts import Facts

MAILS_AN_HOUR, PUSHES_AN_HOUR = 20, 60
WHILE_LOOKING = timedelta(seconds=10)
NOTICES_READ = 500
ASKED_FOR = (Notice.CONFIRM, Notice.RESET)
Outcome = Literal["sent", "again", "gone"]


class Envelope(NamedTuple):
    """A mail that a player asked for goes by itself, and then has its `kind` here."""

    player: int
    route: str
    kind: str

    @property
    def counter(self) -> str:
        return f"told:{self.player}:{self.route}"


Attempt = tuple[Sequence[Notice], Outcome]
# Two, so that push endpoints that hang, which anyone can subscribe, hold up no mail.
by_mail: Couriers[Envelope, Attempt] = Couriers("mail", 8)
by_push: Couriers[Envelope, Attempt] = Couriers("push message", 64)
_telling = Chore("notify")


def record_returned() -> None:
    _record([*by_mail.returned(), *by_push.returned()])


def ready(now: Moment) -> QuerySet[Notice]:
    return Notice.objects.filter(due_at__lte=now).order_by("due_at")


def send_due() -> None:
    for couriers, routes in ((by_mail, Q(route=Notice.EMAIL)), (by_push, ~Q(route=Notice.EMAIL))):
        if claimed := _claim(couriers, routes):
            _send(couriers, claimed)


def _envelope(notice: Notice) -> Envelope:
    return Envelope(notice.player_id, notice.route, notice.kind if notice.kind in ASKED_FOR else "")


def _claim(couriers: Couriers[Envelope, Attempt], routes: Q) -> dict[Envelope, list[Notice]]:
    busy = [envelope.player for envelope in couriers.busy]
    due = ready(clock.now()).filter(routes).exclude(player__in=busy)
    if not couriers.room or not due.exists():
        return {}
    with writing():
        lock_name("notices")
        first = list(dict.fromkeys(map(_envelope, due[:NOTICES_READ])))[: couriers.room]
        # With those in their grace, since what happened together should come together.
        soon = Notice.objects.filter(due_at__lte=clock.now() + notices.GRACE / 3)
        claimed = defaultdict(list)
        for notice in soon.filter(routes, player__in={envelope.player for envelope in first}):
            if _envelope(notice) in first:
                claimed[_envelope(notice)].append(notice)
        _put_off([notice for group in claimed.values() for notice in group], clock.now() + LEASE)
    return claimed


def _send(couriers: Couriers[Envelope, Attempt], claimed: dict[Envelope, list[Notice]]) -> None:
    with reading():
        facts = Facts([notice for group in claimed.values() for notice in group])
    contacts = Contact.objects.filter(player__is_active=True).select_related("player")
    by_player = contacts.in_bulk({envelope.player for envelope in claimed})
    by_name = {" ".join(map(str, envelope)): envelope for envelope in claimed}

    def send_one(name: str) -> None:
        envelope = by_name[name]
        contact = by_player.get(envelope.player)
        wanted = _sift(envelope, claimed[envelope], contact, facts)
        if contact and wanted:
            with translation.override(contact.language):
                errand = _errand(envelope, wanted, contact, facts)
            couriers.send(envelope, lambda: (wanted, errand()))

    _telling.do_each(by_name, send_one)


def _sift(envelope: Envelope, due: list[Notice], contact: Contact | None, facts: Facts) -> list[Notice]:
    """Those to send now. The rest are dropped, or put off."""
    if contact and any(notice.kind == Notice.WELCOME for notice in due):  # itself sent only to a device
        notices.add_warnings(envelope.player)
    now = clock.now()
    wanted = [n for n in due if contact and _is_wanted(n, contact, now) and facts.still_holds(n)]
    in_sight = [n for n in wanted if contact and _was_in_sight(n, contact, since=now)]
    _drop([notice for notice in due if notice not in wanted])
    _put_off(in_sight, now + WHILE_LOOKING)
    to_send = [notice for notice in wanted if notice not in in_sight]
    if to_send and not envelope.kind and (free_at := _held_back_until(envelope, to_send)):
        _put_off(to_send, free_at)
        return []
    return to_send


def _is_wanted(notice: Notice, contact: Contact, now: datetime) -> bool:
    if notice.kind in ("result", *ASKED_FOR) and now - notice.at > retries.GIVEN_UP_AFTER:
        return False
    if notice.kind == "result" and _was_in_sight(notice, contact, since=notice.at):
        return False
    if notice.route != Notice.EMAIL:
        is_there = Subscription.objects.filter(id=notice.route, player=notice.player_id).exists()
        return is_there and (notice.kind not in TOPICS or notice.kind in contact.by_push)
    if notice.kind == Notice.CONFIRM:
        return settings.SENDS_MAIL and addresses.is_unconfirmed(contact)
    return settings.SENDS_MAIL and bool(contact.address) and notice.kind in (Notice.RESET, *contact.by_email)


def _was_in_sight(notice: Notice, contact: Contact, *, since: datetime) -> bool:
    return contact.looking_at == notice.subject and bool(
        contact.looking_until and contact.looking_until > since
    )


def _held_back_until(envelope: Envelope, to_send: Sequence[Notice]) -> datetime | None:
    """Results alone may use half of an hour's messages, so that they crowd out no turn."""
    most = MAILS_AN_HOUR if envelope.route == Notice.EMAIL else PUSHES_AN_HOUR
    used, ends_at = counters.read(envelope.counter)
    is_over = used >= (most // 2 if all(notice.kind == "result" for notice in to_send) else most)
    return datetime.fromtimestamp(ends_at, UTC) if is_over else None


def _errand(
    envelope: Envelope, wanted: Sequence[Notice], contact: Contact, facts: Facts
) -> Callable[[], Outcome]:
    if envelope.route != Notice.EMAIL:
        to, message = (
            Subscription.objects.get(id=envelope.route),
            notice_texts.as_push(facts.lines(wanted, contact)),
        )
        return partial(_push, to, message, push.private_key())
    if envelope.kind:
        letter = notice_texts.asked_for(envelope.kind, contact)
    else:
        letter = notice_texts.as_mail(facts.lines(wanted, contact), contact)
    return lambda: "sent" if mail.send(letter) else "again"


def _push(to: Subscription, message: push.Message, key: str) -> Outcome:
    answer = push.send(to, message, key)
    return "sent" if answer.is_success else "gone" if answer.status in push.GONE else "again"


def _record(returned: Sequence[tuple[Envelope, Attempt]]) -> None:
    for envelope, (sent, outcome) in returned:
        with writing():
            now = clock.now()
            if outcome == "again" and (again_at := retries.next_try(max(notice.at for notice in sent), now)):
                _put_off(sent, again_at)
                continue
            _drop(sent)
            if outcome == "gone":
                Subscription.objects.filter(id=envelope.route).delete()
            elif not envelope.kind:
                counters.add(envelope.counter, 1, seconds=3_600)


def _put_off(some: Sequence[Notice], until: datetime) -> None:
    if some:
        with writing():
            Notice.objects.filter(id__in=[notice.pk for notice in some]).update(due_at=until)


def _drop(some: Sequence[Notice]) -> None:
    if some:
        with writing():
            Notice.objects.filter(id__in=[notice.pk for notice in some]).delete()
