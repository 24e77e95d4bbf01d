"""Between Review and Confirm."""

import pytest
from django.test import Client

from duels.logbook.models import LogEntry
from duels.services import operations
from tests.console.operator import Operator, about, text_of
from tests.helpers import refused
from tests.races.racing import race
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import LEAGUE, SWISS
from tournaments.services import entries

NEW = {"name": "Plate", "stages_0_format": "swiss"}


def test_a_public_decision_needs_a_reason(console, olga):
    review = console.review(about(Evening(olga, 4), "withdraw"), player="p1", reason=" ")
    assert (review.ticket, list(review.page.context["form"].errors)) == (None, ["reason"])


def test_if_things_changed_nothing_is_done_and_the_page_says_so(console, olga):
    cup = Evening(olga, 4)
    review = console.review(about(cup, "withdraw"), player="p1")
    cup.win("p1")
    page = review.confirm()
    assert "things changed while you were looking" in page.text
    assert [text_of(sentence) for sentence in page.context["consequences"]] == ["p1 is withdrawn."]
    assert cup.all("entries")[0]["status"] == "entered"


def test_a_change_in_the_last_instant_undoes_the_whole_operation(olga):
    cup = Evening(olga, 4)

    def withdraw():
        entries.withdraw(tournament_id=cup.id, player=cup["p1"].player, by=olga.player)

    told = operations.preview(withdraw)
    cup.win("p1")
    with refused("wrong_status", "Things have changed"):
        operations.confirm(withdraw, told=told, key="a key")
    assert cup.all("entries")[0]["status"] == "entered"


def test_a_field_changed_before_confirm_saves_nothing_and_the_page_says_so(console, olga):
    page = console.review("tournaments/tournament/add", **NEW).confirm(name="Bowl")
    assert "because you changed the form" in page.text
    assert page.context["consequences"][0].startswith("Bowl takes entries")
    assert olga.all("/tournaments") == []


def test_going_back_and_changing_the_form_is_a_new_decision(console, olga):
    review = console.review("tournaments/tournament/add", **NEW)
    review.confirm()
    assert "Bowl takes entries" in review.confirm(name="Bowl").text


@pytest.mark.parametrize(
    ("url", "fields", "why"),
    [
        ("tournaments/tournament/add", NEW | {"starts_at": "2027-01-08T18:00"}, "This time has passed"),
        (
            "duels/outage/add",
            {"since": "2027-01-08T18:30", "until": "2027-01-08T18:00"},
            "must end after it began",
        ),
        ("players/player/add", {"usernames": "ada\nADA"}, "is taken"),
        ("players/player/add", {"usernames": "OLGA"}, "is taken"),
    ],
)
def test_review_refuses_what_confirm_would(clock, console, url, fields, why):
    review = console.review(url, **fields)
    assert (review.ticket, why in review.text) == (None, True)


def test_review_refuses_too_small_a_field_and_too_many_bots(clock, console, olga):
    cup = Evening(olga, 2, start=False, starts_at="2027-01-08T19:05Z", check_in_minutes=10, max_players=3)
    assert "at least two players checked in" in console.get(f"{about(cup, 'start')}/").text
    assert "room for 3 players" in console.review(about(cup, "bots"), bots=2).text


def test_entering_someone_who_is_in_offers_nothing_to_confirm(console, olga):
    review = console.review(about(Evening(olga, 4, SWISS), "enter"), player="p1")
    assert (review.ticket, "already entered" in review.text) == (None, True)


def test_a_ruling_is_refused_by_name_without_cascade(console, olga):
    cup = Evening(olga, 4)
    semi, _ = cup.win("p1"), cup.win("p2")
    final = cup.match_of("p1")
    cup["p2"].start(final["duels"][0])
    assert final["id"] in console.review(about(cup, "rule"), match=semi["id"], winner="p4").text
    console.decide(about(cup, "rule"), match=semi["id"], winner="p4", cascade="on")
    [ruled] = [event["data"] for event in cup.all("ledger") if event["type"] == "match_ruled"]
    assert ruled["note"] == {"reason": "Because", "by": olga.player.pk}


def test_a_random_draw_is_the_same_at_every_review_and_differs_between_tournaments(console, olga):
    first = Evening(olga, 17, start=False, seeding="random")
    second = Evening(olga, list(first.players.values()), start=False, seeding="random")
    said = [console.review(about(cup, "start")).said for cup in (first, first, second)]
    assert said[0] == said[1] != said[2]


@pytest.mark.parametrize(
    ("url", "fields"), [("tournaments/tournament/add", NEW), ("players/player/add", {"usernames": "ada"})]
)
def test_taps_that_race_do_it_once_and_all_get_the_same_page(committing_db, olga, url, fields):
    operators = [Operator(Client()) for _ in range(4)]
    for operator in operators:
        operator.client.force_login(olga.player)
        operator.get("")
    sent = fields | {"confirmed": operators[0].review(url, **fields).ticket}
    places = []

    def tap(operator):
        return lambda: places.append(operator.client.post(f"/admin/{url}/", sent).url)

    assert race(*map(tap, operators)) == {"ok": 4}
    assert (len(set(places)), LogEntry.objects.count()) == (1, 1)


def test_a_form_opened_before_another_edit_does_not_undo_it(console, olga):
    cup = Evening(olga, 2, start=False)
    opened_as = console.get(f"{about(cup, 'edit')}/").context["form"]["opened_as"].value()
    assert console.review(about(cup, "edit"), **NEW, opened_as=opened_as).ticket
    olga.patch(cup.path, {"max_players": 8})
    review = console.review(about(cup, "edit"), **NEW, opened_as=opened_as)
    assert (review.ticket, "edited after you opened the form" in review.text) == (None, True)


def test_the_review_of_start_has_the_groups_and_says_who_plays_without_checking_in(clock, console, olga):
    early = {"starts_at": "2027-01-08T22:00Z", "check_in_minutes": 10}
    cup = Evening(olga, 4, LEAGUE | {"groups": 2}, start=False, **early)
    said = " ".join(console.review(about(cup, "start")).said)
    assert "Group 1: p1, p4. Group 2: p2, p3." in said
    assert "those who have not checked in play too" in said
