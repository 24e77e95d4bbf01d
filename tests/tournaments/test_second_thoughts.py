"""Decisions about what is already over, through the commands, and the places that every view then shows."""

import re
from random import Random

import pytest
from django.core.management import CommandError
from django.test import Client

from ledger.rebuild import rebuild
from ledger.verify import verify
from tests.api import Api
from tests.console.operator import Operator
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, wait, work
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tests.tournaments.test_exports import rows_of
from tournaments import exports
from tournaments.services import moderation, schedules

QUICK = {"rules": {"hands": 1}}
WHY = ("--reason", "On second thoughts")


def client_of(api):
    client = Client()
    client.force_login(api.player)
    return client


def console_of(api):
    console = Operator(client_of(api))
    console.get("")  # the first request renews the session, which is a write
    return console


def agreed_places(cup):
    """Each player's place, after checking that every view gives the same."""
    places, champion = {x["player"]: x["rank"] for x in cup.all("standings")}, cup.get()["champion"]
    assert [name for name, rank in places.items() if rank == 1] == [champion] * bool(champion)
    assert {x["username"]: int(x["rank"]) for x in rows_of(exports.export(cup.id, "csv"))} == places
    text = exports.export(cup.id, "text").content.decode()
    assert {name: int(rank) for rank, name in re.findall(r"^(\d+)\. (\w+)", text, re.MULTILINE)} == places
    tables = duelctl("tournament", "show", cup.id, "--json")["stage_standings"]
    if len(tables) == 1:
        assert {x["player"]: x["rank"] for x in tables[0]} == places
    rows = re.findall(r'data-player="(\w+)">\s*<td>(\d+)</td>', Client().get(cup.path).text)
    assert {name: int(rank) for name, rank in rows} == places or len(tables) > 1
    for name, rank in places.items():
        told = "You won the tournament!" if name == champion else f"You finished in place {rank} of"
        assert told in client_of(cup[name]).get(cup.path).text
        assert f"Place {rank} of {len(places)}" in Client().get(f"/players/{name}").text
    return places


def test_a_leader_who_withdraws_has_one_place_in_every_view(olga):
    cup = Evening(olga, 4, LEAGUE, **QUICK)
    for winner in ("p1", "p2", "p1", "p2", "p1"):
        cup.win(winner)
    duelctl("tournament", "withdraw", cup.id, "p1")
    cup.play_out()
    assert agreed_places(cup) == {"p2": 1, "p1": 2, "p3": 3, "p4": 4}


def test_four_no_shows_are_not_told_that_they_came_first(olga, clock):
    cup = Evening(olga, 4)
    wait(clock, 601)
    assert agreed_places(cup) == {"p1": 4, "p2": 4, "p3": 4, "p4": 4}


@pytest.mark.slow
@pytest.mark.parametrize(
    "stages",
    [[KNOCKOUT], [DOUBLE], [LEAGUE], [SWISS], [LEAGUE | {"advance": 2}, KNOCKOUT]],
    ids=lambda stages: "+".join(stage["format"] for stage in stages),
)
def test_places_agree_after_withdrawals_no_shows_and_disqualifications(olga, clock, stages):
    rng = Random(str(stages))
    cup = Evening(olga, rng.randint(3, 5), *stages, **QUICK)
    while playing := cup.playing:
        name, luck = rng.choice(rng.choice(playing)["players"]), rng.random()
        if luck < 0.15:
            duelctl("tournament", rng.choice(["withdraw", "disqualify"]), cup.id, name, *WHY)
            work()
        elif luck < 0.35:
            wait(clock, 601)
        else:
            cup.win(name)
    cheat = next(iter(agreed_places(cup)))
    duelctl("tournament", "disqualify", cup.id, cheat, *WHY)
    assert agreed_places(cup)[cheat] == len(cup.players)


def test_disqualifying_the_champion_moves_the_others_up_in_the_season_too(olga, clock):
    definition = {"seeding": "entry", "stages": [KNOCKOUT], **QUICK}
    fields = {"name": "Hourly", "cron": "0 * * * *", "opens_minutes": 60, "tournament": definition}
    schedule = schedules.add(fields=fields).id
    work()
    cup = Evening.of(olga, olga.all("/tournaments")[-1]["id"], [Api.of(f"p{seed}") for seed in range(1, 5)])
    duelctl("tournament", "start", cup.id)
    work()
    cup.play_out()
    assert "Champion: p2" in duelctl("tournament", "disqualify", cup.id, "p1", *WHY)
    assert (verify().faults, rebuild().faults) == ([], [])
    assert agreed_places(cup) == {"p2": 1, "p3": 2, "p4": 2, "p1": 4}
    season = [(x["player"], x["points"], x["titles"]) for x in olga.all(f"/schedules/{schedule}/standings")]
    assert season == [("p2", 4, 1), ("p3", 2, 0), ("p4", 2, 0)]
    assert cup.all("standings")[-1]["status"] == "disqualified"
    assert "disqualified" in Client().get("/players/p1").text
    assert "You were disqualified." in client_of(cup["p1"]).get(cup.path).text


@pytest.mark.parametrize("shut_out", [moderation.ban, moderation.erase])
def test_a_void_that_reopens_a_tournament_forfeits_a_closed_account(olga, shut_out):
    cup = Evening(olga, 2, **QUICK)
    [duel] = cup.win("p1")["duels"]
    shut_out(player=cup["p1"].player, by=None)
    assert cup.all("entries")[0]["status"] == "entered"
    duelctl("duel", "void", duel, *WHY)
    work()
    [final] = cup.all("matches")
    assert (final["duels"], final["decided_by"], cup.get()["champion"]) == ([duel], "forfeit", "p2")
    assert cup.all("entries")[0]["status"] == "withdrawn"


def test_a_ruling_does_not_deal_a_banned_player_back_in(olga):
    cup = Evening(olga, 4, **QUICK)
    semi = cup.win("p1")
    cup.play_out()
    moderation.ban(player=cup["p2"].player, by=None)
    url = f"tournaments/tournament/{cup.id}/decide/rule"
    said = console_of(olga).decide(url, match=semi["id"], winner="p4", cascade="on")
    assert ("p2 is withdrawn." in said, cup.get()["champion"]) == (True, "p4")


def test_reinstating_is_checked_logged_and_not_for_the_banned(olga):
    cup = Evening(olga, 4, **QUICK)
    duelctl("tournament", "withdraw", cup.id, "p1")
    cup.win("p2")
    cup["p2"].start(final := cup.duel_of("p2"))
    with pytest.raises(CommandError, match="Play has begun"):
        duelctl("tournament", "reinstate", cup.id, "p1")
    duelctl("tournament", "reinstate", cup.id, "p1", "--cascade", *WHY)
    work()
    assert (cup.duel(final)["status"], cup.match_of("p1")["players"]) == ("cancelled", ["p1", "p4"])
    assert cup.id in cup["p1"].get("/me")["tournaments"]
    [entry] = duelctl("log", "Reinstate a player", "--json")
    assert entry["reason"] == WHY[1]
    moderation.ban(player=cup["p1"].player, by=None)
    with pytest.raises(CommandError, match="can no longer play"):
        duelctl("tournament", "reinstate", cup.id, "p1")


def test_a_cancelled_tournaments_matches_are_not_playing(olga):
    cup = Evening(olga, 4, **QUICK)
    cup.win("p1")
    duelctl("tournament", "cancel", cup.id)
    expected = ["finished", "cancelled", "cancelled"]
    assert [match["status"] for match in cup.all("matches")] == expected
    assert [row["status"] for row in rows_of(exports.export(cup.id, "csv", "matches"))] == expected
    assert "Playing now" not in exports.export(cup.id, "text").content.decode()


@pytest.mark.parametrize("was_over", [True, False])
def test_the_review_of_a_void_says_that_a_ruling_stands(olga, was_over):
    cup = Evening(olga, 2, **QUICK)
    match = cup.match_of("p1")
    cup.win("p1") if was_over else cup["p1"].start(match["duels"][0])
    duelctl("tournament", "rule", match["id"], "--winner", "p2", *WHY)
    said = console_of(olga).decide(f"duels/duel/{match['duels'][0]}/decide/void")
    assert "The ruling on the match p1 v p2 (stage 1, winners, round 1) stands" in said
    assert cup.get()["champion"] == "p2"
