"""A web process showing that it can take an action, by the same loop, threads and database as one."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from django.db import connection

from config import gateway, pools
from duels.services import clocks, uptime
from ledger import clock
from ledger.database import is_database_away

logger = logging.getLogger(__name__)


async def for_lifespan(receive: gateway.Receive, send: gateway.Send) -> None:
    await receive()
    clock.follow_database()
    chores = [
        asyncio.create_task(_repeat(partial(uptime.beat, "web"), "There is no pulse, so clocks may stop.")),
        # The worker does this too, but may still be down, and a stale deadline would mislead a player.
        asyncio.create_task(_repeat(clocks.give_back_some, "Cannot give back the time of a gap.")),
    ]
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for chore in chores:
        chore.cancel()
    await send({"type": "lifespan.shutdown.complete"})


async def _repeat(work: Callable[[], object], complaint: str) -> None:
    has_failed = False
    while True:
        try:
            await pools.POOLS["play"].run(partial(_closing_on_error, work))
            has_failed = False
        except Exception as error:
            if not has_failed:
                problem = str(error).partition("\n")[0]
                logger.warning("%s %s", complaint, problem, exc_info=not is_database_away(error))
            has_failed = True
        await asyncio.sleep(uptime.BEAT_SECONDS)


def _closing_on_error(work: Callable[[], object]) -> None:
    """Or the thread's next action would inherit a broken connection."""
    try:
        work()
    except Exception:
        connection.close()
        raise
