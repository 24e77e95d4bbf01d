"""Every decision in the admin, on an empty site and on a busy one: what Review said is what happens."""

from itertools import product
from typing import NamedTuple

import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from duels.admin import sentences
from duels.logbook.models import LogEntry
from duels.models import Outage
from duels.players import accounts, reserved
from duels.players.models import Player
from ledger.outbox.models import Delivery, Webhook
from ledger.verify import verify
from tests.api import Api
from tests.console.operator import about, text_of, writing_nothing
from tests.duels.cheats import a_report, a_suspicion
from tests.security.routes import NOWHERE
from tests.tournaments.evening import Evening, freeze, wait, work
from tests.tournaments.rules.hall import KNOCKOUT, SWISS
from tournaments.models import Chat, Schedule
from tournaments.services import chats, entries, rulings, schedules

DAILY = {"name": "Daily", "cron": "0 20 * * *", "opens_minutes": 120, "tournament": {"stages": [KNOCKOUT]}}
DAILY_FORM = {"name": "Daily", "timezone": "UTC", "opens_minutes": 120, "stages_0_format": KNOCKOUT["format"]}
DAILY_FORM |= {"stages_0_duels": 1}
DISCORD = f"discord://{'1' * 19}/{'t' * 64}"  # no worker runs, so nothing is sent to it
CASES = {}


@pytest.fixture(autouse=True)
def _private_webhooks(settings):
    settings.WEBHOOKS_PRIVATE = True


class Case(NamedTuple):
    """`says` are whole sentences of the review. `holds` asks the API, or the accounts, after Confirm."""

    url: str
    fields: dict
    says: list[str]
    holds: object


def case(make):
    CASES[make.__name__] = make
    return make


def statuses(cup):
    return {entry["player"]: entry["status"] for entry in cup.all("entries")}


def of_player(api, decision):
    return f"players/player/{api.player.pk}/decide/{decision}"


def of_schedule(schedule, decision):
    return f"tournaments/schedule/{schedule.id}/decide/{decision}"


def starts_of(schedule, olga):
    return sorted(t["starts_at"][11:16] for t in olga.all("/tournaments") if t["schedule"] == schedule.id)


@case
def create(olga, clock):
    return Case(
        "tournaments/tournament/add",
        {"name": "Plate", "starts_at": "2027-01-09T20:00", "stages_0_format": "swiss", "stages_0_rounds": 3},
        [
            "Plate takes entries from now, and starts on Sat 2027-01-09 20:00 UTC.",
            "Stage 1: Swiss, 3 rounds.",
        ],
        lambda: (
            [t["starts_at"] for t in olga.all("/tournaments") if t["name"] == "Plate"]
            == ["2027-01-09T20:00:00Z"]
        ),
    )


@case
def edit(olga, clock):
    cup = Evening(olga, 2, start=False)
    return Case(
        about(cup, "edit"),
        {"name": "Plate", "max_players": 8, "stages_0_format": KNOCKOUT["format"], "stages_0_reset": "on"},
        ["Name changes from “Cup” to “Plate”.", "Max players changes from the default to 8."],
        lambda: (cup.get()["name"], cup.get()["max_players"], cup.get()["players"]) == ("Plate", 8, 2),
    )


@case
def enter(olga, clock):
    cup = Evening(olga, 4, SWISS)
    return Case(
        about(cup, "enter"),
        {"player": "Zoë", "create": "on"},
        [
            "Zoë gets a new account, and a link to set its password.",
            "Zoë is entered for the next round, seeded last.",
        ],
        lambda: (
            cup.all("entries")[-1]
            == {
                "player": "Zoë",
                "seed": 5,
                "status": "entered",
                "checked_in": False,
                "group": None,
                "bot": False,
            }
        ),
    )


@case
def roster(olga, clock):
    cup = Evening(olga, 2, start=False)
    file = SimpleUploadedFile("club.csv", b"username,seed\nann,1\np2,2\ncy,5\ndi,7\n")

    def holds():
        olga.post(f"{cup.path}/start")
        return [entry["player"] for entry in cup.all("entries")] == ["ann", "p2", "cy", "di", "p1"]

    says = ["ann is seed 1.", "di is seed 4 (given as 7).", "p2 was already entered."]
    says += ["Players entered: 3. New accounts: 3."]
    return Case(about(cup, "roster"), {"file": file, "create": "on"}, says, holds)


@case
def bots(olga, clock):
    cup = Evening(olga, [], start=False, starts_at="2027-01-08T22:00Z", check_in_minutes=10)
    return Case(
        about(cup, "bots"),
        {"bots": 3},
        ["house~3 is checked in."],
        lambda: [entry["checked_in"] for entry in cup.all("entries")] == [True] * 3,
    )


@case
def links(olga, clock):
    cup = Evening(olga, 2)
    return Case(
        about(cup, "links"),
        {},
        ["You get a link that sets p1's password."],
        lambda: cup.duel(cup.duel_of("p1"))["new_credentials"] == ["p1", "p2"],
    )


@case
def reseed(olga, clock):
    cup = Evening(olga, 3, start=False)
    return Case(
        about(cup, "reseed"),
        {"players": "p3\r\np2"},
        ["p3 is seed 1.", "p2 is seed 2."],
        lambda: list(statuses(cup)) == ["p3", "p2", "p1"],
    )


@case
def check_in(olga, clock):
    cup = Evening(olga, 2, start=False, starts_at="2027-01-08T22:00Z", check_in_minutes=10)
    return Case(
        about(cup, "check-in"),
        {"player": "P2"},
        ["p2 is checked in."],
        lambda: [entry["checked_in"] for entry in cup.all("entries")] == [False, True],
    )


@case
def start(olga, clock):
    cup = Evening(olga, 5, start=False, seeding="random")
    return Case(
        about(cup, "start"), {}, ["Stage 1 opens, with 5 players."], lambda: cup.get()["status"] == "running"
    )


@case
def pause(olga, clock):
    cup = Evening(olga, 2)
    says = ["No duel opens until you resume. Open ones go on, and a no-show meanwhile is replayed."]
    return Case(about(cup, "pause"), {}, says, lambda: cup.get()["status"] == "paused")


@case
def resume(olga, clock):
    cup = Evening(olga, 2)
    rulings.pause(tournament_id=cup.id, by=None)
    says = ["The tournament goes on, and the duels that were held back open at once."]
    return Case(about(cup, "resume"), {}, says, lambda: cup.get()["status"] == "running")


@case
def cancel(olga, clock):
    cup = Evening(olga, 2)
    duel = cup.duel_of("p1")
    return Case(
        about(cup, "cancel"),
        {},
        ["Every duel of it that is not over is voided."],
        lambda: (cup.get()["status"], cup.duel(duel)["status"]) == ("cancelled", "cancelled"),
    )


@case
def withdraw(olga, clock):
    cup = Evening(olga, 4)
    cup.win("p1", then=lambda: None)  # a result that the worker has yet to record
    return Case(
        about(cup, "withdraw"),
        {"player": "p3"},
        ["p3 is withdrawn.", "p2 wins by forfeit (stage 1, winners, round 1)."],
        lambda: cup.all("matches")[-1]["players"] == ["p1", "p2"],
    )


@case
def reinstate(olga, clock):
    cup = Evening(olga, 4)
    entries.withdraw(tournament_id=cup.id, player=cup["p1"].player, by=None)
    says = ["p1 is back in the tournament.", "p4 is taken out of the next match (stage 1, winners, round 2)."]
    return Case(
        about(cup, "reinstate"),
        {"player": "p1"},
        says,
        lambda: (statuses(cup)["p1"], cup.all("matches")[0]["winner"]) == ("entered", None),
    )


@case
def disqualify_after_the_final(olga, clock):
    cup = Evening(olga, 2)
    cup.play_out()
    says = ["p1 is ranked last, and those who were below move up.", "p1 is no longer the champion."]
    says += ["The tournament stays finished, with p2 as champion."]
    return Case(about(cup, "disqualify"), {"player": "p1"}, says, lambda: cup.get()["champion"] == "p2")


@case
def disqualify(olga, clock):
    cup = Evening(olga, 2)
    cup["p1"].start(duel := cup.duel_of("p1"))
    says = [
        "The duel p1 v p2 (stage 1, winners, round 1) has begun, and runs on for the ratings alone.",
        "The tournament ends, with p2 as champion.",
    ]
    return Case(
        about(cup, "disqualify"),
        {"player": "p1"},
        says,
        lambda: (cup.get()["champion"], cup.duel(duel)["status"]) == ("p2", "active"),
    )


@case
def rule(olga, clock):
    cup = Evening(olga, 4)
    semi = cup.win("p1")
    cup.play_out()
    return Case(
        about(cup, "rule"),
        {"match": semi["id"], "winner": "p4", "cascade": "on"},
        ["p4 wins by ruling (stage 1, winners, round 1).", "p1 is no longer the champion."],
        lambda: cup.all("matches")[-1]["players"] == ["p4", "p2"],
    )


@case
def extend_a_window(olga, clock):
    cup = Evening(olga, 2, start_seconds=7 * 86_400)
    duel = cup.duel_of("p1")
    return Case(
        f"duels/duel/{duel}/decide/extend",
        {"minutes": 5},
        ["The start window of p1 v p2 runs until Fri 2027-01-15 19:05 UTC."],
        lambda: cup.duel(duel)["start_by"] == "2027-01-15T19:05:00Z",
    )


@case
def extend_a_game(olga, clock):
    cup = Evening(olga, 2)
    cup["p1"].start(duel := cup.duel_of("p1"))
    return Case(
        f"duels/duel/{duel}/decide/extend",
        {"minutes": 5},
        ["p1's game in p1 v p2 runs until Fri 2027-01-08 19:20 UTC."],
        lambda: cup["p1"].get(f"/duels/{duel}/games/p1")["seconds_left"] == 20 * 60,
    )


@case
def void_a_final(olga, clock):
    cup = Evening(olga, 2)
    [duel] = cup.win("p1")["duels"]
    return Case(
        f"duels/duel/{duel}/decide/void",
        {},
        ["Cup: p1 is no longer the champion."],
        lambda: (cup.get()["status"], olga.get("/players/p1")["rating"]) == ("running", 1_500),
    )


@case
def void_a_quick_duel(olga, clock):
    ada, bob = Api.of("ada"), Api.of("bob")
    [duel] = {player.post("/duels/quick")["id"] for player in (ada, bob)}
    ada.play(duel)
    bob.give_up(duel)
    gain = olga.get("/players/ada")["rating"] - 1_500
    return Case(
        f"duels/duel/{duel}/decide/void",
        {},
        [f"The rating change of ada v bob is reversed: ada -{gain}, bob +{gain}."],
        lambda: olga.get(f"/duels/{duel}")["cancellation"] == {"cause": "voided", "reason": "Because"},
    )


@case
def declare_an_outage(olga, clock):
    cup = Evening(olga, 4, start_seconds=60)
    cup.win("p2")
    cup["p1"].leave(cup.duel_of("p1"))
    wait(clock, 120)
    cup.win("p2")
    says = [
        "Cup: The duel p1 v p2 (stage 1, winners, round 2) is voided, with its result and any rating change.",
        "Cup: p2 is no longer the champion.",
    ]
    fields = {"since": "2027-01-08T19:00", "until": "2027-01-08T19:02", "cascade": "on"}
    return Case("duels/outage/add", fields, says, lambda: cup.get()["status"] == "running")


@case
def withdraw_an_outage(olga, clock):
    freeze(clock, 100)
    says = ["Time that was given back for it stays given, and duels that it voided or unrated stay so."]
    path = f"duels/outage/{Outage.objects.get().pk}/decide/withdraw"
    return Case(path, {}, says, lambda: not Outage.objects.exists())


@case
def add_players(olga, clock):
    return Case(
        "players/player/add",
        {"usernames": "Niccolò\r\nbob", "staff": "on"},
        ["Niccolò gets an operator's account, and a link to set its password."],
        lambda: accounts.find("NICCOLÒ").is_staff and accounts.find("bob").is_staff,
    )


@case
def link(olga, clock):
    ada = Api.of("ada")
    duel = ada.open(against=Api.of("bob"))
    return Case(
        of_player(ada, "link"),
        {},
        ["The duel ada v bob is not over, and will show that ada got new credentials."],
        lambda: olga.get(f"/duels/{duel}")["new_credentials"] == ["ada"],
    )


@case
def rename(olga, clock):
    ada = Api.of("ada")
    says = ["ada becomes Ada.L everywhere, in past results too."]
    return Case(
        of_player(ada, "rename"), {"username": "Ada.L"}, says, lambda: ada.get("/me")["username"] == "Ada.L"
    )


@case
def reserve_names(olga, clock):
    return Case(
        "players/reservedname/add",
        {"usernames": "treasurer\r\nZoë"},
        ["Nobody can sign up as Zoë or as anything that looks like it."],
        lambda: olga.all("/reserved-names") == [{"username": "treasurer"}, {"username": "Zoë"}],
    )


@case
def release_a_name(olga, clock):
    reserved.take_away("rude")
    return Case(
        f"players/reservedname/{reserved.find('rude').pk}/decide/release",
        {"username": "Rude"},
        ["A name that was taken away is released, with all that look like it."],
        lambda: olga.all("/reserved-names") == [],
    )


@case
def ban(olga, clock):
    cup = Evening(olga, 2)
    table = cup["p1"].open()
    return Case(
        of_player(cup["p1"], "ban"),
        {},
        ["Cup: The tournament ends, with p2 as champion.", "p1's table is cancelled."],
        lambda: cup["p1"].get("/me", expect=401) and cup.duel(table)["status"] == "cancelled",
    )


@case
def refund_after_a_ban(olga, clock):
    cup = Evening(olga, 2)
    cup.win("p1")
    accounts.set_active(player=cup["p1"].player, active=False)
    return Case(
        of_player(cup["p1"], "refund"),
        {},
        ["p2 gets back the 13.1 rating points lost in p1 v p2.", "p1 played in Cup, whose results stand."],
        lambda: cup["p2"].get("/me")["rating"] == 1_500,
    )


@case
def unban(olga, clock):
    ada = Api.of("ada")
    accounts.set_active(player=ada.player, active=False)
    says = ["ada can sign in and play again, but is not entered again in anything."]
    return Case(of_player(ada, "unban"), {}, says, lambda: ada.get("/me"))


@case
def erase(olga, clock):
    cup = Evening(olga, 3, start=False)
    return Case(
        of_player(cup["p1"], "erase"),
        {},
        ["Cup: p1 is withdrawn."],
        lambda: olga.get("/players/p1", expect="not_found") and list(statuses(cup)) == ["p2", "p3"],
    )


@case
def add_a_schedule(olga, clock):
    def holds():
        [made] = [schedule for schedule in olga.all("/schedules") if schedule["name"] == "Daily"]
        return made["next"][0] == "2027-01-08T19:30:00Z"

    runs = "; ".join(f"Fri 2027-{day} 20:30 CET" for day in ("01-08", "01-15", "01-22", "01-29", "02-05"))
    fields = DAILY_FORM | {"days": ["5"], "at": "20:30", "timezone": "Europe/Rome"}
    return Case("tournaments/schedule/add", fields, [f"The next runs: {runs}."], holds)


@case
def edit_a_schedule(olga, clock):
    schedule = schedules.add(fields=DAILY)
    work()
    return Case(
        of_schedule(schedule, "edit"),
        DAILY_FORM | {"cron": "0 21 * * *"},
        ["Daily: Starts at changes from Fri 2027-01-08 20:00 UTC to Fri 2027-01-08 21:00 UTC."],
        lambda: work() or starts_of(schedule, olga) == ["21:00"],
    )


@case
def pause_a_schedule(olga, clock):
    schedule = schedules.add(fields=DAILY)
    work()
    return Case(
        of_schedule(schedule, "pause"),
        {},
        ["Daily is already open. It stays as it is, and starts on Fri 2027-01-08 20:00 UTC."],
        lambda: olga.get(f"/schedules/{schedule.id}")["next"] == ["2027-01-08T20:00:00Z"],
    )


@case
def resume_a_schedule(olga, clock):
    schedule = schedules.set_paused(schedule_id=schedules.add(fields=DAILY).id, paused=True)
    says = ["It makes tournaments again."]
    return Case(
        of_schedule(schedule, "resume"), {}, says, lambda: work() or starts_of(schedule, olga) == ["20:00"]
    )


@case
def remove_a_schedule(olga, clock):
    schedule = schedules.add(fields=DAILY)
    says = ["The schedule Daily and its season table go. The tournaments that it made stay."]
    return Case(
        of_schedule(schedule, "remove"), {}, says, lambda: not Schedule.objects.filter(id=schedule.id)
    )


@case
def role(olga, clock):
    ada = Api.of("ada")
    says = ["ada is an organiser, who creates tournaments and schedules, and runs their own."]
    return Case(
        of_player(ada, "role"), {"role": "organiser"}, says, lambda: ada.get("/me")["role"] == "organiser"
    )


def sharing(olga, kind, slug):
    olga.post(f"/players/{Api.of('orla').name}/role", {"role": "organiser"})
    id = Evening(olga, 2).id if kind == "tournament" else olga.post("/schedules", DAILY)["id"]
    path, is_ending = f"/{kind}s/{id}/organisers", slug == "unshare"
    if is_ending:
        olga.post(path, {"player": "orla"})
    return Case(
        f"tournaments/{kind}/{id}/decide/{slug}",
        {"player": "orla"},
        ["It is no longer shared with orla." if is_ending else "orla can run it too."],
        lambda: ("orla" in olga.get(path)["organisers"]) != is_ending,
    )


for kind, slug in product(("tournament", "schedule"), ("share", "unshare")):
    CASES[f"{slug}_{kind}"] = lambda olga, clock, kind=kind, slug=slug: sharing(olga, kind, slug)


def a_webhook(olga):
    hook = olga.post("/webhooks", {"url": NOWHERE})["id"]
    return f"outbox/webhook/{hook}/decide", f"/webhooks/{hook}"


def a_chat():
    return chats.add(url=DISCORD, by=None)


@case
def add_webhook(olga, clock):
    return Case(
        "outbox/webhook/add",
        {"url": NOWHERE, "types": ["duel.finished"]},
        ["From now on, 127.0.0.1 is sent duel.finished from the feed."],
        lambda: [hook["types"] for hook in olga.all("/webhooks")] == [["duel.finished"]],
    )


@case
def send_webhook_a_test(olga, clock):
    url, path = a_webhook(olga)
    says = ["It is sent an item of the type webhook.test, once."]
    return Case(f"{url}/test", {}, says, lambda: len(olga.all(f"{path}/deliveries")) == 1)


@case
def send_again(olga, clock):
    url, path = a_webhook(olga)
    id = olga.post(f"{path}/test")["id"]
    Delivery.objects.update(due_at=None)
    says = [f"Delivery {id}, of webhook.test, is sent again."]
    return Case(f"{url}/send-again", {"delivery": id}, says, lambda: Delivery.objects.get().due_at)


@case
def enable_webhook(olga, clock):
    url, path = a_webhook(olga)
    Webhook.objects.update(enabled=False)
    return Case(
        f"{url}/enable", {}, ["It is sent what happens from now on."], lambda: olga.get(path)["enabled"]
    )


@case
def remove_webhook(olga, clock):
    says = ["The webhook to 127.0.0.1 goes, with its list of deliveries."]
    return Case(f"{a_webhook(olga)[0]}/remove", {}, says, lambda: olga.all("/webhooks") == [])


@case
def add_chat(olga, clock):
    return Case(
        "tournaments/chat/add",
        {"url": DISCORD, "language": "it", "tournament": Evening(olga, 2, start=False).id},
        ["From now on, a Discord chat is told of Cup, in Italiano."],
        lambda: Chat.objects.get().announcements.get().kind == "created",
    )


@case
def send_chat_a_test(olga, clock):
    chat = a_chat()
    return Case(
        f"tournaments/chat/{chat.id}/decide/test", {}, ["It is sent a short message."], chat.announcements.get
    )


@case
def remove_chat(olga, clock):
    says = ["The Discord chat is no longer told of every tournament, and its URL is forgotten."]
    return Case(f"tournaments/chat/{a_chat().id}/decide/remove", {}, says, lambda: not Chat.objects.exists())


@case
def dismiss_suspicion(olga, clock):
    url = f"suspicions/suspicion/{a_suspicion(Api.of('ann'), Api.of('cy'))}/decide/dismiss"
    says = ["This suspicion is dismissed: cy may be losing to ann on purpose."]
    return Case(url, {}, says, lambda: olga.all("/suspicions") == [])


@case
def dismiss_report(olga, clock):
    ann = Api.of("ann")
    url = f"suspicions/report/{a_report(ann, ann.beat(Api.of('cy')))}/decide/dismiss"
    says = ["ann's report of ann v cy is dismissed, and its text is removed."]
    return Case(url, {}, says, lambda: olga.all("/reports") == [])


def busy_site(olga):
    """Returns what goes on there between Review and Confirm."""
    others = Evening(olga, [Api.of(f"q{n}") for n in range(8)], name="Other", start_seconds=3_600)
    others.win("q0")
    others["q1"].start(others.duel_of("q1"))
    entries.fill_with_bots(tournament_id=Evening(olga, [], start=False).id, count=2, by=None)
    schedules.add(fields=DAILY | {"name": "Nightly"})
    others["q7"].post("/duels", {"opponent": "house"})
    return lambda: others.win("q2", then=lambda: None)


def public_facts(olga):
    """Each fact, with words that a review must have if it changes it."""
    facts = {}
    for duel in olga.all("/duels"):
        if duel["status"] == "cancelled":
            facts["cancelled", duel["id"]] = (f"/duel/{duel['id']}/", "Every duel of it")
    for player in Player.objects.all():
        facts["account", player.pk, player.username, player.is_active] = (
            f"/player/{player.pk}/",
            player.username,
        )
    for t in olga.all("/tournaments"):
        if t["champion"]:
            facts["champion", t["id"], t["champion"]] = (
                f"{t['champion']}</a> as champion",
                "no longer the champ",
            )
        for entry in olga.all(f"/tournaments/{t['id']}/entries"):
            facts["entry", t["id"], entry["player"], entry["status"]] = (entry["player"],)
        for match in olga.all(f"/tournaments/{t['id']}/matches"):
            if match["round"] == 1 and all(match["players"]) and not match["group"]:
                first, second = (
                    f'/player/{accounts.find(name).pk}/change/">{name}</a>' for name in match["players"]
                )
                facts["pair", match["id"]] = (f'{first} meets <a href="/admin/players{second}',)
            if match["winner"] and match["decided_by"] != "play":
                won = f"{match['winner']}</a> " + ("has a bye" if match["decided_by"] == "bye" else "wins by")
                facts["won", match["id"], match["winner"]] = (won, "is open again")
    return facts


@pytest.mark.slow
@pytest.mark.parametrize("site_is", ["empty", "busy"])
@pytest.mark.parametrize("name", CASES)
def test_what_review_said_is_what_happens(committing_db, clock, console, olga, name, site_is):
    meanwhile = busy_site(olga) if site_is == "busy" else lambda: None
    url, fields, says, holds = CASES[name](olga, clock)
    review = console.review(url, **fields)
    assert set(says) <= set(review.said), review.said or review.text
    meanwhile()

    before, entries_before = public_facts(olga), LogEntry.objects.count()
    done = review.confirm()
    assert done.redirect_chain, text_of(done.text)
    after = public_facts(olga)
    changed = {fact: (before | after)[fact] for fact in before.keys() ^ after.keys()}
    assert [fact for fact, words in changed.items() if not any(w in review.markup for w in words)] == []

    with writing_nothing():
        assert review.confirm().redirect_chain == done.redirect_chain  # a double tap
    entry = LogEntry.objects.latest("id")
    assert (LogEntry.objects.count() - entries_before, entry.by) == (1, olga.player)
    if name != "erase":  # whose entry no longer has the name
        assert [text_of(sentence) for sentence in sentences.linked(entry.what.split("\n"))] == review.said
    assert holds()
    assert verify().faults == []


def test_every_decision_has_a_case(clock, olga):
    wanted = {
        (model._meta.model_name, slug)
        for model, model_admin in admin.site._registry.items()
        for slug in [*["add"] * bool(model_admin.creation), *(d.slug for d in model_admin.decisions)]
    }
    covered = set()
    for make in CASES.values():
        with transaction.atomic():
            _, model, *_, slug = make(olga, clock).url.split("/")
            transaction.set_rollback(True)
        covered.add((model, slug))
    assert covered == wanted
