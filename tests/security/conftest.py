import json
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from duels.logbook.models import LogEntry
from duels.models import Outage
from duels.players import accounts
from tests.helpers import duelctl
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import KNOCKOUT


@pytest.fixture
def ids(clock, ada, bob, eve, olga, tmp_path):
    """One of everything that a path can name. Ada has started the first games of both duels."""
    cup = Evening(olga, [ada, bob])
    ada.start(duel := cup.duel_of("ada"))
    arena = Evening(olga, [ada, bob], {"format": "arena", "duration_seconds": 3_600})
    ada.start(unanswered := ada.post(f"{arena.path}/play")["id"])
    daily = {"name": "Daily", "cron": "0 9 * * *", "opens_minutes": 30, "tournament": {"stages": [KNOCKOUT]}}
    (file := tmp_path / "schedule.json").write_text(json.dumps(daily))
    yesterday = timezone.now() - timedelta(days=1)
    return {
        "cup": cup.id,
        "duel": duel,
        "arena": arena.id,
        "unanswered": unanswered,
        "open": Evening(olga, [ada, bob], start=False).id,
        "table": ada.post("/duels", {"opponent": "bob"})["id"],
        "schedule": duelctl("schedule", "add", file, "--json")["id"],
        "outage": Outage.objects.create(since=yesterday, until=yesterday, reason="A power cut").pk,
        "entry": LogEntry.objects.latest("id").pk,
        "player": ada.player.pk,
        "link": urlsplit(accounts.password_link(*accounts.create_players(usernames=["newcomer"]))).path[1:],
    }
