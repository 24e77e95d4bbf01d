"""The forms of a tournament and a schedule: what they start from, and that an edit loses nothing."""

from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import replace

from duels.logbook.models import LogEntry
from tests.console.operator import about
from tests.tournaments.evening import Evening, in_minutes
from tests.tournaments.rules.hall import SWISS
from tournaments import models, selectors
from tournaments.admin.fields import TIEBREAKS
from tournaments.imports.files import read_definition
from tournaments.rules import parsing, schedule
from tournaments.rules.definition import HIDDEN_CODE, Tiebreak
from tournaments.services import codes, schedules

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
CREATE, ADD = "tournaments/tournament/add", "tournaments/schedule/add"
TIERS = {"format": "round_robin", "groups": 3, "grouping": "tiers", "round_seconds": 604_800}
ARENA = {"format": "arena", "duration_seconds": 5_400}
EVERY_OPTION = {
    "description": "Two lines,\n\nand <b>markup</b>",
    "entry_code": "open sesame",
    "rated": False,
    "waiting_list": True,
    "min_rating": 0,
    "max_rating": 1_800,
    "max_players": 12,
    "timezone": "Asia/Tokyo",
    "rules": {"hands": 3},
    "stages": [
        ARENA | {"max_duels": 20, "tiebreaks": ["wins"], "advance": 12},
        TIERS | {"legs": 2, "tiebreaks": ["buchholz_cut", "head_to_head", "seed"], "advance": 2},
        {"format": "swiss", "rounds": 2, "break_seconds": 61, "advance": 4},
        {"format": "double_elimination", "reset": False, "final_duels": 5, "round_seconds": 90},
    ],
}
DEFINITIONS = {
    "every option": EVERY_OPTION,
    "a league with no zone": {"stages": [TIERS]},
    "a zone with no league": {"stages": [SWISS], "timezone": "Asia/Tokyo"},
    "neither": {"stages": [SWISS]},
}


@pytest.fixture(autouse=True)
def _in_rome(clock, console):
    console.client.cookies["timezone"] = "Europe/Rome"


def made():
    return selectors.state(models.Tournament.objects.get().id).definition


def example(name):
    return schedule.parse(read_definition(EXAMPLES / f"{name}.toml"))


@pytest.mark.slow
@pytest.mark.parametrize("file", [*EXAMPLES.glob("*.toml"), *EXAMPLES.glob("*.json")], ids=lambda f: f.name)
def test_every_example_parses(file):
    fields = read_definition(file)
    assert (schedule.parse if "cron" in fields else parsing.parse)(fields).name


@pytest.mark.parametrize("name", ["weekly-arena", "monthly-league"])
def test_a_schedule_from_a_preset_is_its_example(console, name):
    review = console.review(ADD, **console.form(f"{ADD}/?preset={name}"))
    assert "To check" not in review.text, "its calendar fits between two starts"
    review.confirm()
    assert models.Schedule.objects.get().timetable == example(name)


@pytest.mark.parametrize(("name", "zone"), [("weekly-arena", None), ("monthly-league", "Europe/Rome")])
def test_a_tournament_from_a_preset_is_one_run_of_its_example(console, name, zone):
    console.decide(CREATE, **console.form(f"{CREATE}/?preset={name}"))
    assert made() == replace(example(name).tournament, timezone=zone)


def test_the_club_evening_is_its_example_and_as_a_schedule_keeps_its_roster(console):
    evening = parsing.parse(read_definition(EXAMPLES / "club-evening.toml"))
    for url in (CREATE, ADD):
        console.decide(url, **console.form(f"{url}/?preset=club-evening"))
    timetable = models.Schedule.objects.get().timetable
    assert (made(), timetable.tournament, timetable.carry_over) == (evening, evening, True)


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "?preset=", "?preset=unknown"])
def test_a_blank_form_gives_the_defaults(console, query):
    console.decide(CREATE, **console.form(f"{CREATE}/{query}") | {"name": "Cup"})
    assert made() == parsing.parse({"name": "Cup", "stages": [{"format": "single_elimination"}]})


@pytest.mark.slow
@pytest.mark.parametrize("fields", DEFINITIONS.values(), ids=list(DEFINITIONS))
def test_editing_a_tournament_loses_no_field(console, olga, fields):
    cup = Evening(olga, [], start=False, starts_at=in_minutes(60), **fields)
    before, url = made(), about(cup, "edit")
    console.decide(url, **console.form(f"{url}/") | {"name": "Plate"})
    assert made() == replace(before, name="Plate")
    assert codes.is_right(cup.id, "open sesame") == ("entry_code" in fields)


@pytest.mark.slow
@pytest.mark.parametrize("cron", ["30 20 * * 1,5", "0 0 28 * *", "0 9 31 * *", "0 */2 * * *"])
def test_editing_a_schedule_loses_no_field(console, cron):
    tournament = EVERY_OPTION | {"name": "Own name", "stages": [TIERS]}
    fields = {"name": "League", "cron": cron, "carry_over": True, "promote": 2, "tournament": tournament}
    row = schedules.add(fields=fields | {"timezone": "America/Lima"})
    url = f"tournaments/schedule/{row.id}/decide/edit"
    console.decide(url, **console.form(f"{url}/") | {"opens_minutes": 5})
    assert models.Schedule.objects.get().timetable == replace(row.timetable, opens_minutes=5)
    assert codes.is_right(row.id, "open sesame")


@pytest.mark.slow
def test_an_entry_code_is_set_replaced_and_removed_but_never_shown(console):
    console.decide(CREATE, name="Cup", stages_0_format="swiss", entry_code="first secret")
    cup = models.Tournament.objects.get()
    url = about(cup, "edit")
    assert console.form(f"{url}/")["entry_code"] == [HIDDEN_CODE]

    def edit(code):
        return console.review(url, **console.form(f"{url}/") | {"entry_code": code})

    assert "Delete them all first" in edit(f"{HIDDEN_CODE}more").text
    replacing = edit("second secret")
    assert replacing.said == ["The entry code is replaced."]
    assert "secret" not in replacing.confirm().text + console.get(f"{url}/").text
    assert codes.is_right(cup.id, "second secret")
    assert "The entry code is removed." in edit("").confirm().text
    assert (made().entry_code, codes.is_right(cup.id, "second secret")) == (None, False)
    assert not LogEntry.objects.filter(what__contains="secret").exists()


def test_a_description_is_one_line_of_the_log(console, olga):
    url = about(Evening(olga, [], start=False), "edit")
    said = console.review(url, **console.form(f"{url}/") | {"description": "One\r\n<b>Two</b>"}).said
    assert "The description becomes “One <b>Two</b>”." in said


def test_tiebreaks_keep_their_order_and_suit_the_format(console):
    assert tuple(TIEBREAKS) == get_args(Tiebreak)
    form = {"name": "Cup", "stages_0_tiebreaks_0": "wins", "stages_0_tiebreaks_2": "buchholz"}
    arena = console.review(CREATE, **form, stages_0_format="arena", stages_0_duration_seconds=60)
    assert list(arena.page.context["form"].errors) == ["stages_0_tiebreaks"]
    console.decide(CREATE, **form, stages_0_format="swiss", stages_0_tiebreaks_3="wins")
    assert made().stages[0].tiebreaks == ("wins", "buchholz")


def test_an_arena_ignores_the_fields_that_it_lacks(console):
    length = {"stages_0_duration_seconds": 2, "stages_0_duration_seconds_unit": 3_600}
    console.decide(CREATE, name="Cup", stages_0_format="arena", stages_0_duels=3, **length)
    assert (made().stages[0].duration_seconds, made().stages[0].duels) == (7_200, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"day": ""}, "day"),
        ({"day": 31}, "day"),
        ({"repeats": "weekly"}, "days"),
        ({"repeats": "cron"}, "cron"),
        ({"stages_0_grouping": "snake"}, "promote"),
        ({"stages_0_round_seconds": 0}, "stages_0_round_seconds"),
        ({"stages_0_break_seconds": 5}, "stages_0_break_seconds"),
    ],
)
def test_a_refusal_is_shown_at_its_field(console, change, field):
    review = console.review(ADD, **console.form(f"{ADD}/?preset=monthly-league") | change)
    assert list(review.page.context["form"].errors) == [field]


def test_a_calendar_that_does_not_fit_between_two_starts_is_pointed_out(console):
    review = console.review(ADD, **console.form(f"{ADD}/?preset=monthly-league") | {"max_players": 18})
    assert "its calendar lasts 35 days, but two starts can be 28 days apart" in review.text
    assert review.confirm().redirect_chain
