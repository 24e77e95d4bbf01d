"""What the ticks cost a site with nothing to do, and that each still finds its work there."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.sql.compiler import SQLCompiler
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from config.celery import TICKS, app
from duels import tasks as duel_tasks
from duels.models import Pulse
from duels.players.models import Notice
from duels.services import clocks, uptime
from duels.suspicions.models import Observation
from ledger import feed
from ledger.models import FeedItem
from ledger.outbox import webhooks
from ledger.outbox.models import Delivery, Webhook
from tests.tournaments.evening import Evening, in_minutes
from tournaments import news, tasks
from tournaments.messages import sending
from tournaments.models import Announcement, Chat, Slot

SWISS = {"stages": [{"format": "swiss"}]}
STATEMENTS = {
    "duels.tasks.sweep": 4,  # its heartbeat, the pulses, deadlines and gaps
    "duels.tasks.play_bots": 3,  # reading and moving its pulse, and turns
}


@pytest.fixture(autouse=True)
def cup(clock, olga, ada, bob):
    """A site at rest, with a past. Its tournament starts in an hour, and its schedule opens the next day."""
    ada.beat(bob)
    cup = Evening(olga, [ada, bob], start=False, starts_at=in_minutes(60), check_in_minutes=10)
    olga.post("/schedules", {"name": "Weekly", "cron": "0 20 * * 0", "tournament": SWISS})
    uptime.beat("web")
    for task in [*TICKS, *TICKS]:
        app.tasks[task]()
    clocks.give_back_some()
    return cup


def pass_time(clock, **length):
    """With every process up, but no task run."""
    clock.shift(timedelta(**length))
    Pulse.objects.update(at=timezone.now())


def statements_of(work, monkeypatch):
    with monkeypatch.context() as patch, CaptureQueriesContext(connection) as captured:
        patch.setattr(SQLCompiler, "pre_sql_setup", lambda *_, **__: pytest.fail("The ORM built a query."))
        work()
    return [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]


def test_an_idle_look_builds_no_query_and_runs_few(clock, monkeypatch):
    clock.shift(uptime.BEAT_SECONDS)
    counts = {task: len(statements_of(app.tasks[task], monkeypatch)) for task in TICKS}
    assert counts == dict.fromkeys(TICKS, 1) | STATEMENTS
    assert len(statements_of(lambda: uptime.beat("web"), monkeypatch)) == 2
    assert len(statements_of(clocks.give_back_some, monkeypatch)) == 1


def test_the_sweep_finds_a_deadline(clock, ada):
    ada.start(duel := ada.open())
    pass_time(clock, hours=1)
    duel_tasks.sweep()
    assert ada.get(f"/duels/{duel}/games/ada")["end"] == "timeout"


def test_the_house_finds_its_turn(ada):
    ada.play(duel := ada.post("/duels", {"opponent": "house"})["id"])
    duel_tasks.play_bots()
    assert ada.get(f"/duels/{duel}/games/house")["step"] > 0


@pytest.mark.parametrize("is_numbered", [False, True])
def test_a_finished_duel_is_examined_and_gathered(ada, bob, is_numbered):
    for task, progress in (
        (duel_tasks.examine_duels, Observation.objects.count),
        (tasks.send_messages, lambda: feed.mark(sending.MARK)),
    ):
        before = progress()
        ada.beat(bob)
        if is_numbered:
            feed.number_all()
        task()
        assert progress() > before


def test_a_start_and_then_a_result_move_a_tournament(clock, cup):
    pass_time(clock, minutes=55)
    for player in cup.players.values():
        player.post(f"{cup.path}/check-in")
    pass_time(clock, minutes=5)
    tasks.move_on()
    cup.win("ada", then=tasks.move_on)
    assert cup.get()["champion"] == "ada"


def test_a_gap_in_check_in_is_given_back_before_the_start_is_due(clock, cup):
    starts_at = cup.get()["starts_at"]
    pass_time(clock, minutes=51)
    clock.shift(30)
    uptime.beat("web")
    tasks.move_on()
    assert cup.get()["starts_at"] > starts_at


def test_a_schedule_is_found_when_its_slot_opens(clock):
    pass_time(clock, days=1, hours=1)
    tasks.run_schedules()
    assert Slot.objects.get().tournament


def test_the_opening_of_check_in_is_reported(clock, cup):
    pass_time(clock, minutes=50)
    tasks.send_messages()
    assert FeedItem.objects.get(type=news.CHECK_IN).stream == cup.id


def test_a_notice_that_falls_due_is_dealt_with(clock, ada):
    now = timezone.now()
    Notice.objects.create(
        player=ada.player, route="gone", kind="turn", at=now, due_at=now + timedelta(seconds=3)
    )
    pass_time(clock, seconds=3)
    tasks.send_messages()
    assert not Notice.objects.exists()  # she has no such route


def test_an_announcement_that_waits_is_dealt_with(cup):
    chat = Chat.objects.create(id="chat", url="json://127.0.0.1:9/", free_at=timezone.now())
    cup.operator.post(f"{cup.path}/cancel")
    feed.number_all()
    feed.move_mark(sending.MARK, feed.mark(feed.LAST))
    chat.announcements.create(tournament=cup.id, kind="check_in", at=timezone.now())
    tasks.send_messages()
    assert Announcement.objects.get().is_done  # and unsent, as it no longer holds


def test_a_webhook_is_moved_along_the_feed(ada, bob):
    hook = Webhook.objects.create(id="hook", topic="none", position=0, free_at=timezone.now())
    for _ in range(2):  # behind the last position, and then behind news that has none yet
        tasks.send_webhooks()
        hook.refresh_from_db()
        assert not FeedItem.objects.filter(position=None).exists()
        assert hook.position == feed.mark(feed.LAST) > 0
        ada.beat(bob)


def test_old_deliveries_and_then_old_news_are_forgotten(clock):
    hook = Webhook.objects.create(id="hook", enabled=False, position=0, free_at=timezone.now())
    hook.deliveries.create(made_at=timezone.now())
    clock.shift(webhooks.KEPT + timedelta(minutes=2))
    tasks.send_webhooks()
    assert (Delivery.objects.exists(), FeedItem.objects.exists()) == (False, True)
    clock.shift(feed.KEPT)
    tasks.send_webhooks()
    assert not FeedItem.objects.exists()
