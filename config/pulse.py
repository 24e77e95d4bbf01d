"""A web process showing that it can take an action, by the same loop, threads and database as one."""

import asyncio
import logging

from django.db import connection

from config import gateway, pools
from duels.services import uptime
from ledger import clock
from ledger.database import is_database_away

logger = logging.getLogger(__name__)


async def for_lifespan(receive: gateway.Receive, send: gateway.Send) -> None:
    await receive()
    clock.follow_database()
    beating = asyncio.create_task(_keep_beating())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    beating.cancel()
    await send({"type": "lifespan.shutdown.complete"})


async def _keep_beating() -> None:
    has_failed = False
    while True:
        try:
            await pools.POOLS["play"].run(_beat)
            has_failed = False
        except Exception as error:
            if not has_failed:
                problem = str(error).partition("\n")[0]
                logger.warning("Clocks may stop: no pulse. %s", problem, exc_info=not is_database_away(error))
            has_failed = True
        await asyncio.sleep(uptime.BEAT_SECONDS)


def _beat() -> None:
    try:
        uptime.beat("web")
    except Exception:
        connection.close()
        raise
