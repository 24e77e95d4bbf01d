"""Operators looking after chats. `tournaments/messages/` announces to them."""

from django.conf import settings

from duels.logbook import references
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority
from duels.services.operations import operation
from ledger import clock, store
from ledger.outbox import chat_services
from ledger.outbox.destinations import BadDestination
from tournaments import selectors
from tournaments.models import Chat
from tournaments.selectors import outbox

MAX_CHATS = 100


def add(
    *,
    url: str,
    language: str = "en",
    schedule_id: str | None = None,
    tournament_id: str | None = None,
    by: Player | None,
    reason: str = "",
) -> Chat:
    """For the whole site, unless a schedule or a tournament is given."""
    authority.require(by, authority.OPERATOR)  # before its host is looked up
    if language not in (languages := dict(settings.LANGUAGES)):
        raise Invalid({"language": f"Must be {' or '.join(languages)}."})
    if schedule_id and tournament_id:
        raise Invalid({"tournament": "Give a schedule or a tournament, and not both."})
    try:
        chat_services.check_url(url)
    except BadDestination as error:
        raise Invalid({"url": str(error)}) from None
    service = chat_services.service_of(url).name
    chat = Chat(id=store.new_id(), url=url, service=service, language=language, free_at=clock.now())
    chat.schedule = outbox.named_schedule(schedule_id) if schedule_id else ""
    chat.tournament = outbox.named_tournament(tournament_id) if tournament_id else ""
    with operation("Add a chat", by, reason, about=references.to("chat", chat.id)) as op:
        if Chat.objects.filter(url=url, schedule=chat.schedule, tournament=chat.tournament).exists():
            raise Refusal(
                "wrong_status", "That chat is told of this already. It would hear everything twice."
            )
        if Chat.objects.count() >= MAX_CHATS:
            raise Refusal("wrong_status", f"A site has at most {MAX_CHATS} chats. Remove one.")
        op.say(f"From now on, a {chat} is told of {scope(chat)}, in {languages[language]}.")
        op.write(chat.save)
        if chat.tournament and selectors.row(chat.tournament).status == "open":  # too late for that news
            op.write(
                lambda: chat.announcements.create(tournament=chat.tournament, kind="created", at=clock.now())
            )
    return chat


def scope(chat: Chat) -> str:
    if chat.schedule:
        return f"each run of {references.to('schedule', chat.schedule)}"
    return references.to("tournament", chat.tournament) if chat.tournament else "every tournament"


def queue_test(*, chat_id: str, by: Player | None) -> None:
    chat = outbox.chat(chat_id)
    with operation("Test a chat", by, about=references.to("chat", chat.id)) as op:
        op.say("It is sent a short message.")
        op.write(lambda: chat.announcements.create(kind="test", detail=store.new_id(), at=clock.now()))
        op.write(
            lambda: Chat.objects.filter(id=chat.id).exclude(failing_since=None).update(free_at=clock.now())
        )


def remove(*, chat_id: str, by: Player | None, reason: str = "") -> None:
    chat = outbox.chat(chat_id)
    with operation("Remove a chat", by, reason) as op:
        op.say(f"The {chat} is no longer told of {scope(chat)}, and its URL is forgotten.")
        op.write(Chat.objects.filter(id=chat.id).delete)
