"""What the admin's screens show and offer."""

import re

import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels.players.models import Player
from tests.api import Api
from tests.console.operator import about, text_of
from tests.tournaments.evening import Evening, work
from tests.tournaments.rules.hall import SWISS
from tournaments.models import Schedule
from tournaments.services import rulings

LISTS = ["/admin/", *(f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in admin.site._registry)]


@pytest.mark.slow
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


@pytest.mark.parametrize("query", ["password__startswith=md5", "last_login__isnull=True", "id__gt=1"])
def test_players_are_filtered_only_by_what_the_list_offers(console, query):
    assert console.client.get(f"/admin/players/player/?{query}").status_code == 400
    assert console.get("players/player/?is_staff__exact=1").context["cl"].result_count == 1


def test_players_and_duels_are_found_by_part_of_a_name(console, ada):
    duel = Api.of("Niccolò").open(against=ada)
    ada.open()
    assert [row.id for row in console.get("duels/duel/?q=COLÒ").context["cl"].result_list] == [duel]
    assert [row.username for row in console.get("players/player/?q=COLÒ").context["cl"].result_list] == [
        "Niccolò"
    ]


def test_a_tournament_offers_only_what_can_be_done(console, olga):
    cup = Evening(olga, [], start=False, max_players=2)
    page = f"tournaments/tournament/{cup.id}"
    entering, cancel = ["Enter a player", "Import a roster"], "Cancel the tournament"
    links = "Links for players with no password"
    assert console.buttons(page) == [*entering, "Edit", "Add bots", "Share", cancel]
    console.decide(about(cup, "bots"), bots=2)
    assert console.buttons(page) == ["Start", "Edit", "Reseed", links, "Share", cancel]
    console.decide(about(cup, "start"))
    assert console.buttons(page) == ["Pause", links, "Share", cancel]
    assert "/decide/rule/" in console.get(f"{page}/change/").text
    console.decide(about(cup, "cancel"))
    assert re.findall(r"/decide/(\w+)", console.get(f"{page}/change/").text) == ["share"]
    assert "This tournament is cancelled" in console.get(f"{about(cup, 'pause')}/").text
    assert console.buttons(f"tournaments/tournament/{Evening(olga, 4, SWISS).id}") == [
        "Pause",
        *entering,
        links,
        "Share",
        cancel,
    ]


def test_a_player_and_a_duel_offer_only_what_can_be_done(console, olga, ada, bob):
    assert console.buttons(f"players/player/{olga.player.pk}") == [
        "Make a password link",
        "Rename",
        "Change the role",
    ]
    duel = ada.open(against=olga)
    assert console.buttons(f"players/player/{ada.player.pk}") == ["Rename", "Change the role", "Ban", "Erase"]
    assert "your own account" in console.get(f"players/player/{olga.player.pk}/decide/ban/").text
    ada.start(duel)
    assert console.buttons(f"duels/duel/{duel}") == ["Extend the clock", "Void the duel"]
    rulings.void_duel(duel_id=duel, by=None, reason="Test")
    assert console.buttons(f"duels/duel/{duel}") == []


def test_holding_up_gives_whole_deadlines_and_goes_on_past_its_first_page(clock, console, olga):
    cup = Evening(olga, 16, start_seconds=7 * 86_400)
    cup["p1"].start(cup.duel_of("p1"))
    console.client.cookies["timezone"] = "Europe/Rome"
    for page in ("", f"tournaments/tournament/{cup.id}/change/"):
        first = console.get(page).text
        [following] = re.findall(r'href="(\?holding-up=2)#', first)
        both = first + console.get(page + following).text
        assert both.count("yet to start, by Fri 2027-01-15 20:00 CET") == 14
        assert both.count("playing, until Fri 2027-01-08 20:15 CET") == 1
        assert both.count("/decide/extend/") == 15
    assert console.get(f"{page}?player=p9").text.count("/decide/extend/") == 1


def test_the_edit_form_has_times_in_the_operators_zone(clock, console, olga):
    cup = Evening(olga, 3, start=False)
    console.client.cookies["timezone"] = "Europe/Rome"
    form = {"name": "Plate", "starts_at": "2027-01-08T20:10", "stages_0_format": "swiss"}
    assert "to Fri 2027-01-08 20:10 CET" in console.decide(about(cup, "edit"), **form)
    assert cup.get()["starts_at"] == "2027-01-08T19:10:00Z"
    assert 'value="2027-01-08T20:10"' in console.get(f"{about(cup, 'edit')}/").text


def test_a_roster_with_a_bad_row_is_named_in_the_preview(console, olga):
    cup = Evening(olga, [], start=False)
    roster = SimpleUploadedFile("club.csv", b"username\nada\nADA\n")
    assert "already in row 2" in console.review(about(cup, "roster"), file=roster, create="on").text
    assert not Player.objects.filter(username="ada").exists()


def test_a_schedule_keeps_its_days_and_never_advertises_a_cancelled_run(clock, console, anyone):
    form = {
        "name": "Friday",
        "days": ["5"],
        "at": "20:30",
        "timezone": "Europe/Rome",
        "stages_0_format": "swiss",
    }
    console.decide("tournaments/schedule/add", **form)
    schedule = Schedule.objects.get()
    page = f"tournaments/schedule/{schedule.id}"
    assert schedule.timetable.cron == "30 20 * * 5"
    assert console.get(f"{page}/decide/edit/").context["form"]["days"].value() == ["5"]
    work()
    assert (
        "2027-01-08" in text_of(console.get("").text).partition("Scheduled next")[2].partition("Holding")[0]
    )
    rulings.cancel(tournament_id=anyone.all("/tournaments")[0]["id"], by=None)
    assert (
        "2027-01-15" in text_of(console.get("").text).partition("Scheduled next")[2].partition("Holding")[0]
    )
    assert console.get(f"{page}/change/").context["runs"][0] == "Fri 2027-01-15 20:30 CET"
    assert "Fri 2027-01-15 20:30 CET" in console.get("tournaments/schedule/").text
    assert anyone.get(f"/schedules/{schedule.id}")["next"][0] == "2027-01-15T19:30:00Z"
