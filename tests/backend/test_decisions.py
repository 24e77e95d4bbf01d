"""The API decides what the admin and `duelctl` do, and can say so beforehand."""

import json
from datetime import timedelta

import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from msgspec.structs import asdict

from duels.logbook.models import LogEntry
from duels.logbook.references import Reader
from ledger.outbox.models import Webhook
from ledger.verify import verify
from tests.api import PREFIX, Api
from tests.compatibility import commands
from tests.console.operator import writing_nothing
from tests.duels.cheats import a_report, a_suspicion
from tests.duels.quick import beat
from tests.helpers import duelctl
from tests.security.routes import NOWHERE
from tests.tournaments.evening import Evening, in_minutes
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats import FORMATS

CUP = {"name": "Cup", "stages": [KNOCKOUT]}
DAILY = {"name": "Daily", "cron": "0 9 * * *", "tournament": {"stages": [KNOCKOUT]}}
WHY = {"reason": "Because"}
# The admin's decision: the verb of duelctl, and a request with the title that it leaves in the log.
SAME = {
    "tournament add": ("tournament create", "POST /tournaments", CUP, "Create a tournament"),
    "tournament edit": (
        "tournament edit",
        "PATCH /tournaments/{open}",
        {"name": "Plate"},
        "Edit a tournament",
    ),
    "tournament start": ("tournament start", "POST /tournaments/{ready}/start", {}, "Start a tournament"),
    "tournament pause": ("tournament pause", "POST /tournaments/{cup}/pause", WHY, "Pause a tournament"),
    "tournament resume": (
        "tournament resume",
        "POST /tournaments/{paused}/resume",
        {},
        "Resume a tournament",
    ),
    "tournament cancel": ("tournament cancel", "POST /tournaments/{cup}/cancel", WHY, "Cancel a tournament"),
    "tournament enter": (
        "tournament enter",
        "POST /tournaments/{open}/enter",
        {"player": "eve"},
        "Enter players",
    ),
    "tournament roster": (
        "tournament import",
        "POST /tournaments/{open}/roster?create=true",
        b"name\nAnn Lee",
        "Enter players",
    ),
    "tournament bots": ("tournament fill", "POST /tournaments/{open}/fill", {"bots": 2}, "Add bots"),
    "tournament links": ("tournament links", "POST /tournaments/{open}/links", {}, "Get password links"),
    "tournament reseed": (
        "tournament reseed",
        "POST /tournaments/{open}/reseed",
        {"players": ["bob"]},
        "Reseed a tournament",
    ),
    "tournament check-in": (
        "tournament check-in",
        "POST /tournaments/{open}/check-in",
        {"player": "bob"},
        "Check a player in",
    ),
    "tournament withdraw": (
        "tournament withdraw",
        "POST /tournaments/{cup}/withdraw",
        WHY | {"player": "bob"},
        "Withdraw a player",
    ),
    "tournament disqualify": (
        "tournament disqualify",
        "POST /tournaments/{cup}/disqualify",
        WHY | {"player": "bob"},
        "Disqualify a player",
    ),
    "tournament reinstate": (
        "tournament reinstate",
        "POST /tournaments/{cup}/reinstate",
        WHY | {"player": "eve"},
        "Reinstate a player",
    ),
    "tournament rule": (
        "tournament rule",
        "POST /matches/{match}/rule",
        WHY | {"draw": True},
        "Rule on a match",
    ),
    "tournament share": (
        "tournament share",
        "POST /tournaments/{open}/organisers",
        {"player": "orla"},
        "Share a tournament",
    ),
    "tournament unshare": (
        "tournament unshare",
        "POST /tournaments/{cup}/organisers/remove",
        {"player": "orla"},
        "Stop sharing a tournament",
    ),
    "duel void": ("duel void", "POST /duels/{duel}/void", WHY, "Void a duel"),
    "duel extend": ("duel extend", "POST /duels/{duel}/extend", WHY | {"seconds": 60}, "Extend a clock"),
    "schedule add": ("schedule add", "POST /schedules", DAILY, "Add a schedule"),
    "schedule edit": ("schedule edit", "PATCH /schedules/{daily}", {"cron": "0 10 * * *"}, "Edit a schedule"),
    "schedule pause": ("schedule pause", "POST /schedules/{daily}/pause", {}, "Pause a schedule"),
    "schedule resume": ("schedule resume", "POST /schedules/{resting}/resume", {}, "Resume a schedule"),
    "schedule remove": ("schedule remove", "DELETE /schedules/{daily}", None, "Remove a schedule"),
    "schedule share": (
        "schedule share",
        "POST /schedules/{daily}/organisers",
        {"player": "orla"},
        "Share a schedule",
    ),
    "schedule unshare": (
        "schedule unshare",
        "POST /schedules/{daily}/organisers/remove",
        {"player": "olga"},
        "Stop sharing a schedule",
    ),
    "outage add": (
        "outage declare",
        "POST /outages",
        WHY | {"since": "2027-01-08T10:00:00+01:00"},
        "Declare an outage",
    ),
    "outage withdraw": ("outage withdraw", "POST /outages/{outage}/withdraw", {}, "Withdraw an outage"),
    "player add": ("player create", "POST /players", {"username": "nina"}, "Add a player for a backend"),
    "player link": ("player link", "POST /players/bob/link", {}, "Make a password link"),
    "player rename": ("player rename", "POST /players/bob/rename", {"username": "rob"}, "Rename a player"),
    "player role": ("player role", "POST /players/bob/role", {"role": "organiser"}, "Change a role"),
    "player ban": ("player ban", "POST /players/bob/ban", WHY, "Ban a player"),
    "player refund": ("player ban", "POST /players/out/ban", WHY | {"refund": True}, "Ban and refund"),
    "player unban": ("player unban", "POST /players/out/unban", {}, "Lift a ban"),
    "player erase": ("player erase", "POST /players/out/erase", {}, "Erase a player"),
    "reservedname add": ("name reserve", "POST /reserved-names", {"usernames": ["nina"]}, "Reserve names"),
    "reservedname release": (
        "name release",
        "POST /reserved-names/release",
        {"username": "treasurer"},
        "Release a name",
    ),
    "suspicion dismiss": (
        "player dismiss",
        "POST /suspicions/{suspicion}/dismiss",
        WHY,
        "Dismiss a suspicion",
    ),
    "report dismiss": ("player dismiss-report", "POST /reports/{report}/dismiss", {}, "Dismiss a report"),
    "webhook add": ("webhook add", "POST /webhooks", {"url": NOWHERE}, "Add a webhook"),
    "webhook test": ("webhook test", "POST /webhooks/{hook}/test", {}, "Test a webhook"),
    "webhook send-again": (
        "webhook send-again",
        "POST /webhooks/{hook}/deliveries/{delivery}/send-again",
        {},
        "Send a delivery again",
    ),
    "webhook enable": ("webhook enable", "POST /webhooks/{gone}/enable", {}, "Enable a webhook"),
    "webhook remove": ("webhook remove", "DELETE /webhooks/{hook}", None, "Remove a webhook"),
    "chat add": (
        "chat add",
        "POST /chats",
        {"url": "json://127.0.0.1:9/new", "language": "it"},
        "Add a chat",
    ),
    "chat test": ("chat test", "POST /chats/{chat}/test", {}, "Test a chat"),
    "chat remove": ("chat remove", "DELETE /chats/{chat}", None, "Remove a chat"),
}
ONLY_READ = {"list", "show", "export", "next", "standings", "verify", "deliveries", "suspects", "reports"}


@pytest.fixture
def ids(clock, olga, orla, ada, bob, eve, settings):
    settings.WEBHOOKS_PRIVATE = True
    cup, paused = Evening(olga, [ada, bob, eve, Api.of("dan")], LEAGUE), Evening(olga, 2)
    olga.post(f"{cup.path}/withdraw", {"player": "eve"})
    olga.post(f"{cup.path}/organisers", {"player": "orla"})
    olga.post(f"{paused.path}/pause")
    beat(Api.of("out"), eve)
    olga.post("/players/out/ban")
    olga.post("/reserved-names", {"usernames": ["treasurer"]})
    hook, gone = (olga.post("/webhooks", {"url": NOWHERE})["id"] for _ in range(2))
    Webhook.objects.filter(id=gone).update(enabled=False)
    since, until = ((timezone.now() - timedelta(days=days)).isoformat() for days in (3, 2))
    return {
        "cup": cup.id,
        "paused": paused.id,
        "match": cup.match_of("ada")["id"],
        "duel": cup.duel_of("ada"),
        "open": Evening(olga, [ada, bob], start=False, starts_at=in_minutes(5), check_in_minutes=10).id,
        "ready": Evening(olga, [ada, bob], start=False).id,
        "daily": olga.post("/schedules", DAILY)["id"],
        "resting": olga.post(f"/schedules/{olga.post('/schedules', DAILY)['id']}/pause")["id"],
        "outage": olga.post("/outages", WHY | {"since": since, "until": until})["id"],
        "suspicion": a_suspicion(ada, bob),
        "report": a_report(eve, cup.duel_of("ada")),
        "hook": hook,
        "gone": gone,
        "delivery": olga.post(f"/webhooks/{hook}/test")["id"],
        "chat": olga.post("/chats", {"url": "json://127.0.0.1:9/"})["id"],
    }


def test_the_admin_the_command_line_and_the_api_offer_the_same_decisions():
    in_admin = {
        f"{model._meta.model_name} {slug}"
        for model, screens in admin.site._registry.items()
        for slug in [*["add"] * bool(screens.creation), *(decision.slug for decision in screens.decisions)]
    }
    nouns = {name.split()[0] for name in (*in_admin, *(verb for verb, *_ in SAME.values()))}
    verbs = [words for words in map(str.split, commands.listed()) if len(words) == 2 and words[0] in nouns]
    deciding = {" ".join(words) for words in verbs if words[1] not in ONLY_READ and words[1][0] != "-"}
    assert (set(SAME), {verb for verb, *_ in SAME.values()}) == (in_admin, deciding)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAME)
def test_a_preview_changes_nothing_and_says_what_then_happens(ids, olga, name):
    _, request, body, title = SAME[name]
    method, path = request.format(**ids).split()
    with writing_nothing():
        told = olga.call(method, f"{path}{'&' if '?' in path else '?'}preview=true", body, expect=200)[
            "changes"
        ]
    olga.call(method, path, body)
    entry = LogEntry.objects.latest("id")
    assert (entry.title, entry.by) == (title, olga.player)
    if name != "player erase":  # whose entry no longer has the name
        said = entry.what.split("\n")
        assert told == list(map(Reader(said).plain, said))
    assert verify().faults == []


@pytest.mark.parametrize(
    "query",
    ["preview=yes", "preview=", "preview=1", "preview=true&preview=false", "previw=true", "dry_run=1"],
)
def test_a_misspelt_preview_is_not_carried_out(olga, query):
    cup = Evening(olga, 2)
    olga.post(f"{cup.path}/cancel?{query}", expect="invalid_request")
    assert cup.get()["status"] == "running"


@pytest.mark.parametrize("format", FORMATS)
def test_a_stage_may_spell_out_the_defaults_of_every_format(olga, format):
    stage = asdict(StagePlan(format, duration_seconds=60 if format == "arena" else None))
    olga.post("/tournaments", CUP | {"stages": [stage]}, expect=201)


def test_a_route_that_has_no_preview_refuses_to_be_asked_for_one(ada):
    ada.post("/duels?preview=true", expect="invalid_request")
    assert ada.all("/duels") == []


@pytest.mark.parametrize(
    "fields", [{}, {"draw": False}, {"winner": "p1", "draw": True}, {"winner": "nobody"}]
)
def test_a_ruling_takes_a_winner_or_a_draw(olga, fields):
    match = Evening(olga, 2).match_of("p1")["id"]
    assert "winner" in olga.post(f"/matches/{match}/rule", WHY | fields, expect=400)["errors"]
    assert olga.post(f"/matches/{match}/rule", WHY | {"winner": "p2"})["winner"] == "p2"


def test_an_export_is_the_commands_file(olga):
    cup = Evening(olga, 2)
    answer = olga.send("GET", f"{PREFIX}{cup.path}/export?format=json", b"")
    assert json.loads(answer.content) == duelctl("tournament", "export", cup.id, "--json")
    assert answer["Content-Disposition"].endswith('.json"')


def test_a_roster_may_come_as_a_form_and_its_refusals_name_parameters(olga, client):
    path = f"{PREFIX}{Evening(olga, [], start=False).path}/roster"

    def upload(query, files=1):
        form = {"file": [SimpleUploadedFile("club.csv", b"username\nann\n") for _ in range(files)]}
        return client.post(path + query, form, headers=olga.headers).json()

    assert "(?create=true)" in upload("")["detail"]
    assert "one file" in upload("?create=true", files=2)["detail"]
    assert [account["username"] for account in upload("?create=true")["accounts"]] == ["ann"]


@pytest.mark.server
def test_a_roster_may_be_large_but_only_from_someone_who_may_import(site):
    [olga], [ada] = site.serve().players("olga", staff=True), site.players("ada")
    path = f"/tournaments/{olga.post('/tournaments', CUP)['id']}/roster?create=true"
    roster = ("username,notes\n" + "".join(f"player{n},{'x' * 1_000}\n" for n in range(300))).encode()
    ada.post(path, roster, expect=403)
    assert len(olga.post(path, roster)["accounts"]) == 300


def test_duels_are_found_by_tournament_opponent_and_time(clock, ada, bob, eve, olga):
    first = ada.beat(bob)
    clock.shift(60)
    second, cup = ada.beat(eve), Evening(olga, [bob, eve])
    queries = {
        "player=ada&opponent=bob": [first],
        f"tournament={cup.id}": [cup.duel_of("bob")],
        "player=ada&since=2027-01-08T20:01:00+01:00": [second],
        "until=2027-01-08T19:01:00Z": [first],
    }
    assert {query: [duel["id"] for duel in ada.all(f"/duels?{query}")] for query in queries} == queries
    ended = [ada.get(f"/duels/{duel}")["finished_at"] for duel in (second, cup.duel_of("bob"))]
    assert ended == ["2027-01-08T19:01:00Z", None]
    ada.get("/duels?since=2027-01-08T19:00:00", expect="invalid_request")
