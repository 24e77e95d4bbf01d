import json
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from duels.logbook.models import LogEntry
from duels.models import Outage
from duels.players import accounts, push, reserved
from ledger import signing
from ledger.outbox import destinations
from tests.api import Api
from tests.duels.cheats import a_report, a_suspicion
from tests.helpers import duelctl
from tests.security.routes import NOWHERE
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import KNOCKOUT


@pytest.fixture
def ids(clock, ada, bob, eve, olga, tmp_path, settings, monkeypatch):
    """One of everything that a path can name. Ada has started the first games of both duels."""
    settings.SENDS_MAIL = settings.WEBHOOKS_PRIVATE = True
    monkeypatch.setattr(destinations, "resolve", lambda host: ["127.0.0.1"])
    webhook = olga.post("/webhooks", {"url": NOWHERE})["id"]
    push.private_key(), signing.key()  # or each request would make others, since each is undone
    cup = Evening(olga, [ada, bob])
    ada.start(duel := cup.duel_of("ada"))
    arena = Evening(olga, [ada, bob], {"format": "arena", "duration_seconds": 3_600})
    ada.start(unanswered := ada.post(f"{arena.path}/play")["id"])
    daily = {"name": "Daily", "cron": "0 9 * * *", "opens_minutes": 30, "tournament": {"stages": [KNOCKOUT]}}
    (file := tmp_path / "schedule.json").write_text(json.dumps(daily))
    yesterday = timezone.now() - timedelta(days=1)
    reserved.keep(["treasurer"])
    return {
        "reserved": reserved.find("treasurer").pk,
        "cup": cup.id,
        "duel": duel,
        "match": cup.match_of("ada")["id"],
        "arena": arena.id,
        "unanswered": unanswered,
        "open": Evening(olga, [ada, bob], start=False).id,
        "table": ada.post("/duels", {"opponent": "bob"})["id"],
        "schedule": duelctl("schedule", "add", file, "--json")["id"],
        "outage": Outage.objects.create(since=yesterday, until=yesterday, reason="A power cut").pk,
        "entry": LogEntry.objects.latest("id").pk,
        "webhook": webhook,
        "delivery": olga.post(f"/webhooks/{webhook}/test")["id"],
        "chat": duelctl("chat", "add", NOWHERE.replace("http", "json"), "--json")["id"],
        "suspicion": a_suspicion(ada, bob),
        "report": a_report(eve, duel),
        "player": ada.player.pk,
        "link": urlsplit(accounts.password_link(*accounts.create_players(usernames=["newcomer"]))).path[1:],
    }


@pytest.fixture
def organisers(ids, olga):
    made = {name: Api.of(name) for name in ("organiser", "outsider")}
    for name in made:
        olga.post(f"/players/{name}/role", {"role": "organiser"})
    for path in ("/tournaments/{cup}", "/tournaments/{open}", "/schedules/{schedule}"):
        olga.post(f"{path.format(**ids)}/organisers", {"player": "organiser"})
    ids["entry"] = LogEntry.objects.filter(title="Change a role").latest("id").pk
    return made
