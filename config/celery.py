"""Celery. Beat sends the same few tasks for ever, and each finds its work in the database.

So a lost message loses nothing, a doubled one does no harm, and nothing is published while a player waits.
"""

import os
from datetime import UTC, datetime

from celery import Celery
from django.conf import settings

from duels.services.ticks import TICK_SECONDS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

# Task: (queue, seconds between looks). The sweep has its own queue, so slow pairing delays no penalty.
TICKS = {
    "duels.tasks.sweep": ("clock", 1.0),
    "duels.tasks.play_bots": ("bots", 0.5),
    "duels.tasks.examine_duels": ("outbox", 2.0),
    "tournaments.tasks.move_on": ("tournaments", 0.5),
    "tournaments.tasks.run_schedules": ("tournaments", 1.0),
    "tournaments.tasks.send_webhooks": ("outbox", 0.5),
    "tournaments.tasks.send_messages": ("outbox", 0.5),
}
QUEUES = sorted({queue for queue, _ in TICKS.values()})
BROKER_TIMEOUT_SECONDS = 5

app = Celery("duels", broker=settings.BROKER_URL, include=["duels.tasks", "tournaments.tasks"])
app.conf.update(
    # Celery prefers the environment's own CELERY_BROKER_URL to `broker`, but not to these.
    broker_read_url=settings.BROKER_URL,
    broker_write_url=settings.BROKER_URL,
    beat_schedule={
        task: {
            "task": task,
            "kwargs": {"every": seconds},
            "options": {"queue": queue},
            "schedule": TICK_SECONDS,
            "last_run_at": datetime.fromtimestamp(0, UTC),  # so that the first is sent at once
        }
        for task, (queue, seconds) in TICKS.items()
    },
    beat_scheduler="config.beat:Scheduler",
    beat_max_loop_interval=TICK_SECONDS,
    task_queues={queue: {} for queue in QUEUES},
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "polling_interval": 0.1 if settings.BROKER_IS_EMBEDDED else 1,
        # Two sites that share a Redis must not take each other's ticks.
        "global_keyprefix": f"duels:{settings.DATABASES['default']['NAME']}:",
        # Without these, a Redis that has gone silent is waited for without end.
        "socket_timeout": BROKER_TIMEOUT_SECONDS,
        "socket_connect_timeout": BROKER_TIMEOUT_SECONDS,
        "socket_keepalive": True,
    },
    # With a limit, the thread pool waits up to two seconds between tasks for its own acknowledgements.
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
