"""The worker's two tasks for all that leaves the server. Neither ever waits for a receiver."""

from duels import news as duel_news
from duels.services.chores import Chore
from ledger import feed, feed_queries
from ledger.lookout import Lookout
from ledger.outbox import webhooks
from ledger.outbox.models import Delivery, Webhook
from tournaments import news
from tournaments.messages import announcements, announcing, notices, notifying
from tournaments.models import Announcement
from tournaments.selectors.feed import shown

MARK = "messages"  # up to where the feed has been turned into announcements and notices
ALL_TYPES = (*news.PUBLIC, duel_news.TURN, duel_news.INVITATION, news.PLACE, news.CHECK_IN)

hooks = webhooks.Sender(shown, news.PUBLIC)
_hooking = Chore("send to webhook")
_for_webhooks = Lookout(
    lambda now: [
        feed_queries.unnumbered(),
        webhooks.ready(now),
        webhooks.expired(now),
        feed_queries.expired(now),
    ]
)
_for_messages = Lookout(
    lambda now: [
        notices.unreported_check_ins(now),
        feed_queries.unnumbered(),
        feed_queries.unread_by(MARK),
        announcing.ready(now),
        notifying.ready(now),
    ]
)


def send_webhooks() -> None:
    hooks.record_returned()
    if not _for_webhooks.sees_any():
        return
    feed.number_all()
    _hooking.do_each(hooks.with_work(), hooks.send)
    webhooks.forget_some()
    feed.forget_some()


def send_messages() -> None:
    """It catches up before it sends, so that a backlog is seen whole and makes few messages."""
    announcing.record_returned()
    notifying.record_returned()
    if not _for_messages.sees_any():
        return
    notices.report_check_ins()
    feed.number_all()
    while _gather_some():
        pass
    announcing.send_due()
    notifying.send_due()


def skip_the_past() -> None:
    """For a restored site. The lost one may have sent anything that the backup holds, waiting or not."""
    last = feed.jump_ahead()
    feed.move_mark(MARK, last)
    Webhook.objects.update(position=last)
    Delivery.objects.update(due_at=None)
    Announcement.objects.update(is_done=True)


def _gather_some() -> bool:
    """Gathering twice adds nothing, so a kill before the mark moves does no harm."""
    after = feed.mark(MARK)
    page = feed.read(after, feed.ITEMS_PER_STEP, types=ALL_TYPES)
    if page.reached > after:
        announcements.gather(page.items)
        notices.gather(page.items)
        feed.move_mark(MARK, page.reached)
    return page.has_more
