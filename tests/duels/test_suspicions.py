from datetime import timedelta
from random import Random

import pytest
from django.core.management.base import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels import tasks
from duels.services import bots as bot_turns
from duels.services import examining, seeds, suspicions
from duels.suspicions.models import Bookmark, Observation, Report, Suspicion
from ledger import feed as news_feed
from ledger.models import FeedItem
from tests.api import Api
from tests.config.test_backup import empty_the_site
from tests.console.operator import Operator, text_of
from tests.duels.cheats import feed, play_hands, quick, share_cards
from tests.helpers import duelctl
from tests.tournaments.evening import Evening, wait, work

DAY = 86_400
WHY = ("--reason", "Because")


@pytest.fixture(autouse=True)
def _seeded_deals(clock, monkeypatch):
    monkeypatch.setattr(seeds.secrets, "token_bytes", Random(1).randbytes)


def listed():
    return duelctl("player", "suspects", "--json")


def suspects():
    return [(it["kind"], it["player"], it["accomplice"]) for it in listed()]


def spare(clock, gainer, helper, times):
    for _ in range(times):
        gainer.leave(quick(gainer, helper))
        wait(clock, DAY)


def test_a_player_who_is_told_the_cards_is_suspected_but_not_punished(clock, ada, bob):
    duels = []
    for _ in range(20):
        duels.append(share_cards(ada, bob))
        clock.shift(60)
    [found] = listed()
    assert (found["kind"], found["player"], found["accomplice"]) == ("foresight", "bob", None)
    assert " ".join(found["duels"]) in " ".join(duels)
    assert "big bets" in found["evidence"]
    share_cards(ada, bob)  # he can still play

    clock.shift(60)
    duelctl("player", "dismiss", found["id"])
    assert listed() == []
    share_cards(ada, bob)
    assert listed() == []


def test_honest_play_raises_nothing(ada, bob):
    rng = Random(2)
    for _ in range(12):
        duel = quick(ada, bob)
        for api in (ada, bob):
            play_hands(api, duel, rng.choices([10, 2_500], k=5), hits_below=17)
    assert listed() == []
    assert Observation.objects.count() == 24


def test_five_thrown_duels_are_feeding(ada, bob):
    duels = feed(ada, bob, 4)
    assert listed() == []
    duels += feed(ada, bob, 1)
    [found] = listed()
    assert (found["kind"], found["player"], found["accomplice"]) == ("feeding", "ada", "bob")
    assert sorted(found["duels"]) == sorted(duels)
    assert found["evidence"].startswith("bob may be losing to ada on purpose. Of 5 quick")
    assert found["evidence"] in duelctl("player", "suspects")


def test_so_is_playing_every_hand_to_bust_it(ada, bob):
    for _ in range(8):
        ada.play(duel := quick(ada, bob))
        play_hands(bob, duel, [1_000] * 5, hits_below=21)
    assert suspects() == [("feeding", "ada", "bob")]


def test_leaving_friendly_tables_is_not(ada, bob):
    for _ in range(6):
        ada.beat(bob)
    assert listed() == []


def test_nor_is_leaving_against_everyone(bob):
    for name in ("ann", "cy", "di", "flo"):
        feed(Api.of(name), bob, 5)
    assert listed() == []


def test_nor_is_leaving_a_few_of_many_duels(ada, bob):
    for _ in range(6):
        ada.play(duel := quick(ada, bob))
        bob.play(duel)
    feed(ada, bob, 5)
    assert listed() == []


def test_three_seats_left_after_a_poor_game_are_sparing(clock, ada, bob):
    spare(clock, ada, bob, 2)
    assert listed() == []
    spare(clock, ada, bob, 1)
    assert suspects() == [("sparing", "ada", "bob")]


def test_so_they_are_in_an_arena(clock, olga, ada, bob):
    cup = Evening(olga, [ada, bob], {"format": "arena", "duration_seconds": 7_200})
    for _ in range(3):
        ada.leave(duel := ada.post(f"{cup.path}/play")["id"])
        assert bob.post(f"{cup.path}/play")["id"] == duel
        wait(clock, 601)
        bob.post(f"{cup.path}/enter")
    assert suspects() == [("sparing", "ada", "bob")]


def test_a_duel_that_is_not_over_is_not_looked_at(ada, bob):
    feed(ada, bob, 4)
    bob.leave(duel := quick(ada, bob))
    assert listed() == []
    assert not Observation.objects.filter(duel=duel).exists()


@pytest.mark.slow
def test_bots_are_never_suspects(olga, ada):
    for _ in range(5):
        cup = Evening(olga, [ada], start=False)
        olga.post(f"{cup.path}/fill", {"bots": 1})
        olga.post(f"{cup.path}/start")

        work()
        ada.leave(cup.duel_of("ada"))
        bot_turns.take_turns(paced=False)
    assert listed() == []
    assert list(Observation.objects.values_list("player_id", flat=True)) == [ada.player.pk] * 5


@pytest.mark.parametrize("was_examined", [True, False])
def test_a_voided_duel_is_no_evidence(ada, bob, was_examined):
    duels = feed(ada, bob, 6)
    if was_examined:
        examining.examine_all()
    duelctl("duel", "void", duels.pop(), *WHY)
    assert sorted(listed()[0]["duels"]) == sorted(duels)
    duelctl("duel", "void", duels.pop(), *WHY)
    assert listed() == []


def test_a_suspicion_outlasts_later_honest_play(clock, ada, bob, monkeypatch):
    monkeypatch.setattr(suspicions, "LATEST_DUELS", 6)
    feed(ada, bob, 5)
    before = listed()
    for _ in range(7):
        clock.shift(60)
        ada.beat(bob)
    assert listed() == before != []


def test_a_dismissed_suspicion_comes_back_only_on_new_evidence(clock, olga, ada, bob, eve):
    feed(ada, bob, 5)
    feed(eve, bob, 5)
    [id] = [it["id"] for it in olga.all("/suspicions") if it["player"] == "ada"]
    olga.post(f"/suspicions/{id}/dismiss", expect=204)
    olga.post(f"/suspicions/{id}/dismiss", expect="not_found")
    clock.shift(60)
    new = feed(ada, bob, 4)
    assert suspects() == [("feeding", "eve", "bob")]
    new += feed(ada, bob, 1)
    assert sorted(listed()[0]["duels"]) == sorted(new)


@pytest.mark.parametrize("verb", ["dismiss", "dismiss-report"])
@pytest.mark.parametrize("id", [7, 10**30])
def test_dismissing_what_is_not_there_says_so(db, verb, id):
    with pytest.raises(CommandError, match="Check the id in the list"):
        duelctl("player", verb, id)


def test_it_is_settled_once_both_accounts_are_banned(ada, bob):
    feed(ada, bob, 5)
    duelctl("player", "ban", "ada")
    assert len(listed()) == 1
    duelctl("player", "ban", "bob")
    assert listed() == []


def test_duels_from_before_the_upgrade_are_examined_in_steps(ada, bob, monkeypatch):
    monkeypatch.setattr(examining, "DUELS_PER_STEP", 2)
    feed(ada, bob, 5)
    FeedItem.objects.all().delete()
    assert examining.examine_some()
    assert Observation.objects.count() == 4
    assert suspects() == [("feeding", "ada", "bob")]


def test_so_are_duels_that_the_feed_has_forgotten(clock, ada, bob):
    assert listed() == []
    feed(ada, bob, 5)
    news_feed.number_all()
    clock.shift(news_feed.KEPT + timedelta(hours=1))
    news_feed.forget_some()
    assert not FeedItem.objects.exists()
    assert suspects() == [("feeding", "ada", "bob")]


def test_a_restore_brings_back_suspicions_dismissals_and_reports(ada, bob, eve, tmp_path):
    feed(ada, bob, 5)
    duelctl("player", "dismiss", listed()[0]["id"])
    ada.post(f"/duels/{feed(eve, bob, 5)[0]}/report", {"text": "Again!"})
    reports = duelctl("player", "reports", "--json")
    duelctl("backup", file := tmp_path / "site.jsonl.gz")
    for model in (Bookmark, Observation, Suspicion):
        model.objects.all().delete()
    empty_the_site()
    assert listed() == []  # as a worker would, on the empty site
    duelctl("restore", file)
    assert suspects() == [("feeding", "eve", "bob")]
    assert duelctl("player", "reports", "--json") == reports != []


def test_a_step_reads_only_what_is_new(ada, bob, eve):
    def queries_after_a_duel():
        ada.beat(bob)
        with CaptureQueriesContext(connection) as queries:
            examining.examine_some()
        return len(queries)

    examining.examine_all()
    first = queries_after_a_duel()
    for number in range(5):
        eve.beat(Api.of(f"p{number}"))
    examining.examine_all()
    assert queries_after_a_duel() == first


def test_the_admin_tells_of_a_suspicion_and_links_to_its_players_and_duels(client, olga, ada, bob):
    client.force_login(olga.player)
    console = Operator(client)
    duels = feed(ada, bob, 6)
    assert "to look at" not in console.get("").text
    assert "yet to examine" in console.get("suspicions/suspicion/").text
    tasks.examine_duels()
    assert "to look at" in console.get("").text
    page = console.get("suspicions/suspicion/").text
    assert "yet to examine" not in page
    assert "Feeding: bob may be losing to ada on purpose." in text_of(page)
    assert all(f"/admin/players/player/{api.player.pk}/change/" in page for api in (ada, bob))
    whole = f"suspicions/suspicion/{Suspicion.objects.get().pk}"
    assert f"/admin/{whole}/change/" in page
    assert all(f"/admin/duels/duel/{duel}/change/" in console.get(f"{whole}/change/").text for duel in duels)
    console.decide(f"{whole}/decide/dismiss")
    assert "to look at" not in console.get("").text


def test_an_organiser_is_not_told(client, ada, bob):
    ada.post(f"/duels/{ada.beat(bob)}/report")
    duelctl("player", "role", "bob", "organiser")
    client.force_login(bob.player)
    assert "suspicion" not in client.get("/admin/").text


def test_a_report_is_made_once_and_stays_text(client, olga, ada, bob):
    duel, text = ada.beat(bob), f"<script>alert(1)</script> [player {olga.player.pk}] [red]"
    first = bob.post(f"/duels/{duel}/report", {"text": text}, expect=201)
    assert bob.post(f"/duels/{duel}/report", {"text": "Again"}, expect=200) == first | {"is_new": False}
    assert [(it["duel"], it["reporter"], it["text"]) for it in olga.all("/reports")] == [(duel, "bob", text)]
    assert bob.get("/me/data")["reports"] == olga.all("/reports")
    assert text in duelctl("player", "reports")
    client.force_login(olga.player)
    assert "to look at" in client.get("/admin/").text
    page = client.get("/admin/suspicions/suspicion/").text
    assert "<script>alert" not in page
    assert text in text_of(page)

    duelctl("player", "dismiss-report", Report.objects.get().pk)
    bob.post(f"/duels/{duel}/report", expect=200)
    assert olga.all("/reports") == []


@pytest.mark.parametrize("text", ["x" * 501, "a\x00b", "a\x1b[2J", 7])
def test_a_report_is_short_plain_text(ada, bob, text):
    assert "text" in bob.post(f"/duels/{ada.beat(bob)}/report", {"text": text}, expect=400)["errors"]


def test_only_a_duel_that_is_over_can_be_reported(ada, bob):
    bob.post(f"/duels/{ada.open(against=bob)}/report", expect="hidden")
    bob.post("/duels/nothing/report", expect="not_found")


def test_reports_are_limited(rate_limits, ada, bob):
    duels = [ada.post(f"/duels/{ada.open()}/cancel")["id"] for _ in range(11)]
    for duel in duels[:10]:
        bob.post(f"/duels/{duel}/report", expect=201)
    bob.post(f"/duels/{duels[0]}/report", expect=200)
    bob.post(f"/duels/{duels[10]}/report", expect="rate_limited")


def test_an_erasure_removes_their_text_and_their_name_from_reports(olga, ada, bob):
    duel = ada.beat(bob)
    ada.post(f"/duels/{duel}/report", {"text": "Bob left on purpose."})
    bob.post(f"/duels/{duel}/report", {"text": "I live at number 9."})
    duelctl("player", "erase", "bob")
    assert [it["text"] for it in olga.all("/reports")] == ["", f"[player {bob.player.pk}] left on purpose."]
