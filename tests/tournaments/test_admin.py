import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels.players.models import Player
from ledger.models import Event
from ledger.verify import verify
from tests.api import Api
from tests.tournaments.evening import Evening, wait, work
from tournaments.models import Schedule

LISTS = ["/admin/", *(f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in admin.site._registry)]


class Console:
    def __init__(self, client):
        self.client = client

    def review(self, url, **fields):
        """The page that asks for confirmation. Nothing has changed yet."""
        events = Event.objects.count()
        page = self.client.post(f"/admin/{url}/", {"reason": "Because", **fields})
        assert (page.status_code, Event.objects.count()) == (200, events)
        return page

    def decide(self, url, **fields):
        page = self.review(url, **fields)
        assert "fingerprint" in page.context, page.context["form"].errors
        sent = {"reason": "Because", "confirmed": page.context["fingerprint"], **fields}
        done = self.client.post(f"/admin/{url}/", sent, follow=True)
        assert "form" not in done.context, done.context["form"].errors
        return " ".join(page.context["consequences"])


@pytest.fixture
def console(client, olga):
    client.force_login(olga.player)
    return Console(client)


def about(cup, decision):
    return f"tournaments/tournament/{cup.id}/decide/{decision}"


def test_lists_make_the_same_queries_however_long_they_are(console, olga):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert all(console.client.get(url).status_code == 200 for url in LISTS)
        return len(captured)

    Evening(olga, 4).win("p1")
    few = queries()
    Evening(olga, [Api.of(f"q{number}") for number in range(12)]).play_out()
    assert queries() == few


def test_nothing_can_be_edited_or_deleted_and_only_staff_get_in(console, olga, ada):
    cup = Evening(olga, 2)
    subjects = [
        f"tournaments/tournament/{cup.id}",
        f"duels/duel/{cup.duel_of('p1')}",
        f"players/player/{ada.player.pk}",
    ]
    for subject in subjects:
        assert console.client.get(f"/admin/{subject}/change/").status_code == 200
        assert console.client.post(f"/admin/{subject}/change/", {"status": "finished"}).status_code == 403
        assert console.client.post(f"/admin/{subject}/delete/", {"post": "yes"}).status_code == 403
    assert console.client.get("/admin/duels/duel/?due_at__lt=2030-01-01").status_code == 400
    console.client.force_login(ada.player)
    for url in [*LISTS, f"/admin/{about(cup, 'cancel')}/", f"/admin/{subjects[0]}/export/links/"]:
        assert console.client.get(url).url.startswith("/admin/login/")


def test_a_decision_needs_a_reason_and_is_asked_again_if_its_consequences_changed(console, olga):
    cup = Evening(olga, 4)
    assert "reason" in console.review(about(cup, "withdraw"), player="p1", reason=" ").context["form"].errors
    seen = console.review(about(cup, "withdraw"), player="p1").context["fingerprint"]
    cup.win("p1")
    console.review(about(cup, "withdraw"), player="p1", confirmed=seen)


def test_a_ruling_says_what_it_undoes_and_is_refused_by_name_without_cascade(console, olga):
    cup = Evening(olga, 4)
    semi, _ = cup.win("p1"), cup.win("p2")
    final = cup.match_of("p1")
    cup["p2"].start(final["duels"][0])
    assert final["id"] in console.review(about(cup, "rule"), match=semi["id"], winner="p4").text
    said = console.decide(about(cup, "rule"), match=semi["id"], winner="p4", cascade="on")
    assert f"Duel {final['duels'][0]} (stage 1, winners, round 2) is voided." in said
    [ruled] = [event["data"] for event in cup.all("ledger") if event["type"] == "match_ruled"]
    assert ruled["note"] == {"reason": "Because", "by": olga.player.pk}


def test_before_the_start_an_operator_edits_reseeds_and_checks_in(clock, console, olga):
    cup = Evening(olga, 3, start=False)
    console.client.cookies["timezone"] = "Europe/Rome"
    form = {
        "name": "Plate",
        "starts_at": "2027-01-08T20:10",
        "check_in_minutes": 15,
        "stages_0_format": "swiss",
    }
    assert "at most" in console.decide(about(cup, "edit"), **form)
    assert (cup.get()["starts_at"], cup.get()["players"]) == ("2027-01-08T19:10:00Z", 3)
    assert 'value="2027-01-08T20:10"' in console.client.get(f"/admin/{about(cup, 'edit')}/").text
    console.decide(about(cup, "reseed"), players="p3\r\np2")
    for name in ("p2", "p3"):
        console.decide(about(cup, "check-in"), player=name)
    assert "p1 has not checked in" in console.decide(about(cup, "start"))
    assert [entry["player"] for entry in cup.all("entries")] == ["p3", "p2"]


def test_during_play_an_operator_pauses_extends_voids_disqualifies_and_cancels(clock, console, olga):
    cup = Evening(olga, 4)
    duel = cup.duel_of("p1")
    console.decide(about(cup, "pause"))
    console.decide(about(cup, "resume"))
    assert "19:15" in console.decide(f"duels/duel/{duel}/decide/extend", minutes=5)
    console.decide(f"duels/duel/{duel}/decide/void")
    assert "p2 wins by forfeit" in console.decide(about(cup, "disqualify"), player="p3")
    console.decide(about(cup, "cancel"))
    assert (cup.get()["status"], cup.duel(duel)["status"], verify().faults) == ("cancelled", "cancelled", [])


def test_declaring_an_outage_names_the_duels_that_it_voids(clock, console, olga):
    cup = Evening(olga, 2, start_seconds=60)
    wait(clock, 120)
    said = console.decide("duels/outage/add", since="2027-01-08T19:00", until="2027-01-08T19:02")
    work()
    assert ("p1 v p2 is voided" in said, cup.get()["status"]) == (True, "running")


def test_a_roster_with_a_bad_row_is_named_in_the_preview(console, olga):
    cup = Evening(olga, [], start=False)
    roster = SimpleUploadedFile("club.csv", b"username\nada\nADA\n")
    assert "already in row 2" in console.review(about(cup, "roster"), file=roster, create="on").text
    assert not Player.objects.filter(username="ada").exists()


def test_a_schedule_is_made_from_days_and_a_time_and_shows_its_next_runs(clock, console):
    form = {
        "name": "Friday",
        "days": ["5"],
        "at": "20:30",
        "timezone": "Europe/Rome",
        "stages_0_format": "swiss",
    }
    assert "Fri 2027-01-15 20:30 CET" in console.decide("tournaments/schedule/add", **form)
    schedule = Schedule.objects.get()
    assert schedule.timetable.cron == "30 20 * * 5"
    base = f"/admin/tournaments/schedule/{schedule.id}"
    assert console.client.get(f"{base}/decide/edit/").context["form"]["days"].value() == ["5"]
    assert "Season table" in console.client.get(f"{base}/change/").text
    for decision, fields in [("edit", form | {"at": "21:00"}), ("pause", {}), ("resume", {}), ("remove", {})]:
        console.decide(f"tournaments/schedule/{schedule.id}/decide/{decision}", **fields)
    assert not Schedule.objects.exists()


def test_players_are_added_found_renamed_banned_and_erased(console, olga):
    console.decide("players/player/add", usernames="Niccolò\r\nbob")
    [player] = console.client.get("/admin/players/player/?q=COLÒ").context["cl"].result_list
    base = f"players/player/{player.pk}/decide"
    assert "is taken" in console.review(f"{base}/rename", username="BOB").text
    for decision, fields in [("rename", {"username": "Nico"}), ("link", {}), ("ban", {}), ("unban", {})]:
        console.decide(f"{base}/{decision}", **fields)
    olga.get("/players/nico")
    console.decide(f"{base}/erase")
    olga.get("/players/nico", expect="not_found")
    assert "your own account" in console.review(f"players/player/{olga.player.pk}/decide/ban").text
