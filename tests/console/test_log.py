"""The log of what operators do, and names in their reasons."""

import json
import re

import pytest
from django.apps import apps
from django.db.models import Q

from duels.logbook.backfill import backfill
from duels.logbook.models import LogEntry
from duels.players import accounts, mentions
from ledger.verify import verify
from tests.api import Api
from tests.console.operator import about, text_of
from tests.helpers import duelctl
from tests.tournaments.evening import Evening
from tests.tournaments.rules.hall import KNOCKOUT, SWISS
from tournaments.services import moderation, rulings


def log(*arguments):
    return duelctl("log", *arguments, "--json")


def test_the_admin_the_api_and_the_command_line_share_one_log(clock, console, olga, ada):
    console.decide(f"players/player/{ada.player.pk}/decide/ban", reason="Two accounts")
    duelctl("player", "unban", "ada", "--reason", "A mistake")
    duelctl("player", "rename", "ada", "ada.l")
    duelctl("player", "link", "ada.l")
    cup = olga.post("/tournaments", {"name": "Cup", "stages": [KNOCKOUT]})["id"]
    ada.post(f"/tournaments/{cup}/enter")  # her own affair
    assert [(line["by"], line["title"], line["about"], line["reason"]) for line in log()] == [
        ("olga", "Create a tournament", f"Cup ({cup})", ""),
        (None, "Make a password link", "ada.l", ""),
        (None, "Rename a player", "ada.l", ""),
        (None, "Lift a ban", "ada.l", "A mistake"),
        ("olga", "Ban a player", "ada.l", "Two accounts"),
    ]
    printed = duelctl("log", "accounts")
    assert "2027-01-08 19:00:00 UTC, by olga. Ban a player: ada.l" in printed
    assert "Why: Two accounts" in printed


def test_a_tournaments_page_lists_extensions_and_late_entries_with_names_and_links(console, olga, ada):
    cup = Evening(olga, 4, SWISS)
    duel = cup.duel_of("p1")
    console.decide(f"duels/duel/{duel}/decide/extend", minutes=5)
    console.decide(about(cup, "enter"), player="ada")
    listed = console.get(f"tournaments/tournament/{cup.id}/change/").text.partition("Latest in the log")[2]
    assert f'The start window of <a href="/admin/duels/duel/{duel}/change/">p1 v p3</a>' in listed
    assert (
        f'<a href="/admin/players/player/{ada.player.pk}/change/">ada</a> is entered for the next' in listed
    )


def test_the_log_is_paged_and_searched_by_name_id_operator_and_word(console, olga, ada):
    cup, other = (
        Evening(olga, players, name=name) for players, name in [(2, "Cup"), ([ada, olga], "<b>Bowl")]
    )
    for number in range(30):
        rulings.pause(tournament_id=cup.id, by=None, reason=f"Alarm {number}")
        rulings.resume(tournament_id=cup.id, by=None)

    def everything(query):
        page = console.get(f"logbook/logentry/{query}")
        older = re.findall(r'href="([^"]+)">Older', page.text)
        return [line.entry.pk for line in page.context["log"]] + (
            everything(text_of(*older)) if older else []
        )

    assert everything("") == list(LogEntry.objects.order_by("-id").values_list("id", flat=True))
    queries = ["?q=ALARM", "?q=bowl", f"?q={other.id}", "?q=AD", "?q=olga", f"?tournament={cup.id}", "?q=%01"]
    assert [len(everything(query)) for query in queries] == [30, 4, 4, 2, 8, 64, 0]
    assert "<b>Bowl" not in console.get("logbook/logentry/?q=bowl").text
    newest = log("--limit", 2)
    assert [line["id"] for line in log("--before", newest[0]["id"], "--limit", 1)] == [newest[1]["id"]]
    assert f"add --before {newest[1]['id']}" in duelctl("log", "--limit", 2)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("ADA's phone; ask ada.l, not Adam.", "<ada>'s phone; ask <ada.l>, not Adam."),
        ("Zoe\u0308 and (ada).", "<Zoë> and (<ada>)."),
        ("<ada> is a player", "<ada> is a <player>"),
        ("bob saw it", "bob saw it"),
    ],
)
def test_only_whole_names_of_those_concerned_become_mentions(bob, typed, kept):
    players = accounts.create_players(usernames=["ada", "ada.l", "Zoë", "player"])
    for player in players:
        typed, kept = (text.replace(f"<{player}>", mentions.of(player.pk)) for text in (typed, kept))
    assert mentions.by_id(typed, Q(id__in=[player.pk for player in players])) == kept


def test_a_name_typed_in_a_reason_does_not_outlive_erasure(console, olga, anyone):
    cup = Evening(olga, [Api.of("Mallory"), Api.of("bob")])
    duel, mallory = cup.duel_of("bob"), cup["Mallory"].player
    console.decide(f"duels/duel/{duel}/decide/extend", minutes=1, reason="mallory's battery")
    console.decide(f"duels/duel/{duel}/decide/void", reason="Mallory was coached")
    console.decide(f"players/player/{mallory.pk}/decide/rename", username="Mallory2", reason="Mallory asked")
    console.decide(f"players/player/{mallory.pk}/decide/ban", reason="Mallory2 cheated")
    assert cup.duel(duel)["cancellation"]["reason"] == "Mallory2 was coached"
    erased = duelctl("player", "erase", "Mallory2", "--reason", "Mallory2 asked", "--json")
    assert erased["not_removed"] == [moderation.OUT_OF_REACH]
    public = [anyone.get(f"/duels/{duel}/ledger"), anyone.get(f"{cup.path}/ledger"), cup.duel(duel)]
    assert "mallory" not in json.dumps([public, list(LogEntry.objects.values())], default=str).lower()
    assert cup.duel(duel)["cancellation"]["reason"] == f"erased~{mallory.pk} was coached"
    assert verify().faults == []


def test_erase_says_where_the_name_must_stay(console, olga, ada):
    cup = Evening(olga, 2, name="The Ada Memorial")
    rulings.pause(tournament_id=cup.id, by=None, reason="Ada pulled the plug")  # she is not in it
    other = Evening(olga, [Api.of("cy"), Api.of("di")], name="Plate")
    rulings.extend_window(duel_id=other.duel_of("cy"), seconds=5, by=None, reason="Ada saw it")
    said = console.decide(f"players/player/{ada.player.pk}/decide/erase")
    assert "Not removed: the name in a reason in the public ledger of The Ada Memorial." in said
    assert ("ledger of cy v di." in said, "ledger of Plate" in said) == (True, False)
    assert "Not removed: the name in the title of the tournament The Ada Memorial." in said
    assert log("plug")[0]["reason"] == f"erased~{ada.player.pk} pulled the plug"


def test_a_site_that_had_no_log_gets_the_decisions_in_its_ledger(olga, ada, bob):
    cup = Evening(olga, [ada, bob], start=False)
    ada.post(f"{cup.path}/withdraw")
    ada.post(f"{cup.path}/enter")
    rulings.extend_window(duel_id=(duel := ada.open()), seconds=5, by=olga.player, reason="Late")
    rulings.cancel(tournament_id=cup.id, by=None, reason="Snow")
    LogEntry.objects.all().delete()
    backfill(apps)
    assert [(line["by"], line["about"], *line["what"], line["reason"]) for line in log()] == [
        (None, f"Cup ({cup.id})", "The tournament is cancelled.", "Snow"),
        ("olga", f"ada's table ({duel})", "The start window is extended by 5 seconds.", "Late"),
        ("olga", f"Cup ({cup.id})", "bob is entered.", ""),
        ("olga", f"Cup ({cup.id})", "ada is entered.", ""),
    ]
