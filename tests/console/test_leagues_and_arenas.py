"""What the admin shows and offers for arenas, divisions, waiting lists and runs that wait."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.console.operator import about, text_of
from tests.tournaments.evening import Evening, in_minutes, wait
from tests.tournaments.test_carry_over import TIERS, Ladder

ARENA = {"format": "arena", "duration_seconds": 3_600}


def page_of(cup):
    return f"tournaments/tournament/{cup.id}"


def row_of(console, cup, name):
    table = console.get(f"{page_of(cup)}/change/").text.partition('<table id="entries">')[2]
    [row] = [row for row in re.findall(r"<tr>.*?</tr>", table, re.DOTALL) if f">{name}<" in row]
    return " ".join(text_of(row.replace("<", " <")).split())


def test_an_arena_starts_empty_and_takes_players_until_its_end(clock, console, olga, ada):
    cup = Evening(olga, [], ARENA, start=False)
    assert "Start" in console.buttons(page_of(cup))
    console.decide(about(cup, "start"))
    assert "End of the arena: Fri 2027-01-08 20:00 UTC" in console.get(f"{page_of(cup)}/change/").text
    assert console.decide(about(cup, "enter"), player="ada") == "ada is entered."
    console.decide(about(cup, "bots"), bots=2)
    assert cup.get()["players"] == 3
    wait(clock, 3_600)
    assert not {"Enter a player", "Add bots"} & set(console.buttons(page_of(cup)))


def test_a_full_tournament_takes_entries_onto_its_waiting_list(clock, console, olga, ada):
    fields = {"max_players": 2, "waiting_list": True, "starts_at": in_minutes(60), "check_in_minutes": 5}
    cup = Evening(olga, 2, start=False, **fields)
    assert console.decide(about(cup, "enter"), player="ada") == "ada goes on the waiting list."
    file = SimpleUploadedFile("club.csv", b"username\nada\nbo\n")
    review = console.review(about(cup, "roster"), file=file, create="on")
    assert review.said[0] == "Players entered: 0. Put on the waiting list: 1. New accounts: 1."
    assert "ada was already on the waiting list." in review.said
    review.confirm()
    assert "2 on the waiting list" in console.get(f"{page_of(cup)}/change/").text
    assert row_of(console, cup, "ada") == "ada waiting list Check in Withdraw Disqualify"
    assert "\nbo," in console.get(f"{page_of(cup)}/export/links/").text
    console.decide(about(cup, "check-in"), player="bo")
    console.decide(about(cup, "withdraw"), player="ada")
    assert row_of(console, cup, "bo") == "bo waiting list, checked in Withdraw Disqualify"


def test_given_divisions_are_previewed_and_listed(console, olga):
    cup = Evening(olga, [], TIERS, start=False)
    file = SimpleUploadedFile("club.csv", b"username,division\nann,B\nbo,A\n")
    assert "ann is put in division 2." in console.decide(about(cup, "roster"), file=file, create="on")
    assert row_of(console, cup, "ann") == "ann 2 entered Withdraw Disqualify"


def test_a_run_that_waits_for_the_last_says_so_and_cannot_be_started(clock, console, olga):
    league = Ladder(olga, clock, 4, TIERS, promote=1)
    league.half_hours(1)
    page = console.get(f"{page_of(league.latest)}/change/").text
    assert f'{league.first.id}/change/">the last run</a>' in page
    assert "the last run, which is not over" in console.get(f"{about(league.latest, 'start')}/").text
    schedule = console.get(f"tournaments/schedule/{league.id}/change/").text
    assert ("1 goes up" in schedule, "waits for the last run" in schedule) == (True, True)


def test_a_league_holds_up_nothing_and_its_matches_are_extended_whole(clock, console, olga):
    cup = Evening(olga, 2, {"format": "round_robin", "round_seconds": 86_400, "duels": 2})
    duels = cup.all("matches")[0]["duels"]
    assert not console.get("").context["holding_up"]
    assert console.get(f"{page_of(cup)}/change/").text.count(f"duel {duels[1]}") == 2
    said = console.decide(f"duels/duel/{duels[0]}/decide/extend", minutes=1_440, whole_match="on")
    assert said.count("runs until Sun 2027-01-10 19:00 UTC") == 2


def test_a_ruling_on_a_finished_season_says_that_the_next_stays_as_it_is(clock, console, olga):
    season = Ladder(olga, clock, 4, TIERS, promote=1).first
    season.play_out()
    review = console.review(about(season, "disqualify"), player="p3")
    assert "keeps them as they are" in review.said[-1]
    assert review.confirm().redirect_chain
