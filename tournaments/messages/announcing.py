"""Sending announcements to chats: in order, one at a time for each, and at least once."""

from datetime import timedelta
from functools import partial
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from duels.services.chores import Chore
from ledger import clock
from ledger.locks import writing
from ledger.lookout import Moment
from ledger.outbox import chat_services, retries
from ledger.outbox.couriers import LEASE, Couriers
from tournaments.messages import announcement_texts, announcements
from tournaments.models import Announcement, Chat
from tournaments.services.chats import MAX_CHATS

PAUSE = timedelta(seconds=3)  # for each message. Telegram, the strictest, takes 20 a minute in a group
REMEMBERED = timedelta(days=90)
SKIPPED_AT_A_TIME = 50


class Attempt(NamedTuple):
    announcement: Announcement
    said: str
    wanted: int
    sent: int


couriers: Couriers[str, Attempt] = Couriers("chat message", MAX_CHATS)
_announcing = Chore("announce to chat")


def record_returned() -> None:
    for chat_id, attempt in couriers.returned():
        _record(chat_id, attempt)


def ready(now: Moment) -> QuerySet[Chat]:
    has_news = Exists(Announcement.objects.filter(chat=OuterRef("id"), is_done=False))
    return Chat.objects.filter(has_news, free_at__lte=now)


def send_due() -> None:
    free = ready(clock.now()).exclude(id__in=couriers.busy)
    _announcing.do_each(free.values_list("id", flat=True), _send_next)


def _send_next(chat_id: str) -> None:
    with writing():
        now = clock.now()
        if not Chat.objects.filter(id=chat_id, free_at__lte=now).update(free_at=now + LEASE):
            return  # another worker has it
        chat = Chat.objects.get(id=chat_id)
    longest = chat_services.service_of(chat.url).longest_message
    waiting = chat.announcements.filter(is_done=False).order_by("position", "id")
    for announcement in waiting[:SKIPPED_AT_A_TIME]:
        is_wanted = announcements.is_worth_sending(announcement)
        said, messages = announcement_texts.in_words(announcement, longest) if is_wanted else ("", [])
        if said != announcement.said and (left := messages[announcement.messages_sent :]):
            couriers.send(chat.id, partial(_attempt, chat.url, announcement, said, left))
            return
        with writing():
            Announcement.objects.filter(id=announcement.pk).update(is_done=True, messages_sent=0)
    with writing():
        Chat.objects.filter(id=chat_id).update(free_at=now)


def _attempt(url: str, announcement: Announcement, said: str, messages: list[str]) -> Attempt:
    return Attempt(announcement, said, len(messages), chat_services.send(url, messages))


def _record(chat_id: str, attempt: Attempt) -> None:
    announcement, is_done = attempt.announcement, attempt.sent == attempt.wanted
    with writing():
        now, chat = clock.now(), Chat.objects.select_for_update().filter(id=chat_id).first()
        if not chat:
            return
        row = chat.announcements.filter(id=announcement.pk)
        if is_done:
            # One that can be corrected is looked at once more, since that may have happened meanwhile.
            is_final = announcement.kind not in announcements.CORRECTABLE
            row.update(messages_sent=0, said=attempt.said, is_done=is_final)
            chat.sent_at, chat.failing_since, chat.free_at = now, None, now + attempt.sent * PAUSE
        else:
            row.update(messages_sent=announcement.messages_sent + attempt.sent)
            chat.failing_since = chat.failing_since or now
            chat.free_at = retries.next_try(chat.failing_since, now) or now + retries.LONGEST
        chat.save()
        old = Announcement.objects.filter(at__lt=now - REMEMBERED).values_list("id", flat=True)
        Announcement.objects.filter(id__in=list(old[:SKIPPED_AT_A_TIME])).delete()
