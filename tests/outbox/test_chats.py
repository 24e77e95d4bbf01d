import json
import re

import pytest
from django.core.management.base import CommandError
from hypothesis import given
from hypothesis import strategies as st

from duels.players import accounts
from ledger.outbox import chat_services
from tests.api import Api
from tests.helpers import duelctl, eventually
from tests.outbox.receivers import HANG, Channel
from tests.outbox.worker import pass_time, tick
from tests.tournaments.evening import Evening, in_minutes, wait, work
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS
from tests.tournaments.test_arenas import Arena
from tournaments.services import entries

pytestmark = pytest.mark.usefixtures("db")
NASTY = "@everyone <@123> <!channel> **b** _i_ [x](http://x.test) `c` ||s|| <b>:x: x.test"


@pytest.fixture
def chat(start):
    def add(*options, answer=200):
        channel = start(Channel(answer))
        channel.id = duelctl("chat", "add", channel.apprise_url, *options, "--json")["id"]
        return channel

    return add


@pytest.fixture
def settle(clock):
    """Long enough for a few announcements, each with its pause."""
    return lambda: pass_time(clock, 40, step=10)


def headings(channel):
    return [message.split("\n")[0].partition(": ")[2] for message in channel.messages if message[0] == "♠"]


def test_an_evening_is_announced_from_entries_to_champion(chat, olga, settle, settings):
    channel, cup = chat(), Evening(olga, 3, start=False, starts_at=in_minutes(60))
    settle()
    olga.post(f"{cup.path}/start")
    work()
    settle()
    for winner in ("p3", "p1"):
        cup.win(winner)
        settle()
    first, final = (
        "{} to {}".format(*sorted(m["scores"][0])[::-1]) for m in cup.all("matches") if m["duels"]
    )
    assert channel.messages == [
        f"♠ Cup: {text}\n{settings.PUBLIC_URL}{cup.path}"
        for text in (
            "entries are open\nStart: Fri 8 Jan, 20:00 UTC",
            "play has begun\nPlayers: 3",
            "Semi-finals, pairings\n• p1 has a bye\n• p2 v p3",
            f"Semi-finals, results\n• p1 has a bye\n• p3 beats p2 ({first})",
            "Final, pairings\n• p1 v p3",
            f"Final, results\n• p1 beats p3 ({final})",
            "p1 is the champion!\n(1) p1\n(2) p3\n(3) p2",
        )
    ]


def test_each_chat_has_its_language_and_its_tournaments(chat, olga, ada, bob, settle, tmp_path):
    daily = {"name": "Daily", "cron": "0 21 * * *", "opens_minutes": 30, "tournament": {"stages": [KNOCKOUT]}}
    (file := tmp_path / "daily.json").write_text(json.dumps(daily))
    schedule, cup = duelctl("schedule", "add", file, "--json")["id"], Evening(olga, 2, start=False)
    of_cup, of_schedule = chat("--tournament", cup.id, "--language", "it"), chat("--schedule", schedule)
    Evening(olga, [ada, bob], name="Plate")
    settle()
    file.write_text(json.dumps(daily | {"opens_minutes": 90, "timezone": "Europe/Rome"}))
    duelctl("schedule", "edit", schedule, file)
    work()
    settle()
    assert [message.split("\n")[0] for message in of_cup.messages + of_schedule.messages] == [
        "♠ Cup: le iscrizioni sono aperte",
        "♠ Daily: entries are open",
    ]
    assert "21:00 CET" in of_schedule.messages[0]


def test_a_big_round_is_three_messages_that_count_what_they_leave_out(chat, olga, settle):
    cup = Evening(olga, [], SWISS, start=False, max_players=700)
    players = accounts.create_players(usernames=[f"player{number}" for number in range(700)])
    entries.enter(tournament_id=cup.id, players=players, by=None)
    olga.post(f"{cup.path}/start")
    channel = chat()
    for _ in range(5):
        work()
    settle()
    pairings = channel.messages[-3:]
    assert "pairings" in pairings[0]
    assert headings(channel).count("Round 1, pairings") == 1
    assert max(map(len, channel.messages)) <= 2_000
    assert "".join(pairings).count("•") + int(re.search(r"And (\d+) more", pairings[-1])[1]) == 350


def test_groups_are_named_and_an_arena_has_no_rounds(chat, olga, ada, bob, settle, clock):
    channel = chat()
    Evening(olga, 4, LEAGUE | {"groups": 2, "advance": 1}, KNOCKOUT)
    settle()
    assert "• Group 1: p1 v p4" in channel.messages[-1]
    arena = Arena(olga, [ada, bob], {"format": "arena", "duration_seconds": 300})
    channel = chat("--tournament", arena.id)
    arena.offer("ada")
    arena.answer("bob")
    settle()
    pass_time(clock, 400, step=100)
    settle()
    assert headings(channel)[1:] == ["play has begun", "bob is the champion!"]


def test_no_name_or_title_pings_or_is_markup(chat, olga, settle):
    channel = chat()
    Evening(olga, [Api.of("a__b__"), Api.of("mary_ann")], name=NASTY).play_out()
    settle()
    words = "\n".join(message.rpartition("\n")[0] for message in channel.messages)
    assert "mary_ann" in words
    assert "everyone" in words
    assert not re.search(r"[@<>*`|\[\]]|__|\b_|://|:x:|\.test", words)


@given(st.text("@<>*_~`|[]\\#:/&!\n\u202eab1 "))
def test_nothing_in_a_text_is_left_for_a_service_to_read_as_markup(text):
    assert not re.search(r"[@<>*~`|\[\]\\#\n\u202e]|\b_|_\b|__|:[^ 0-9]", chat_services.as_text(text))


def test_discord_is_asked_to_ping_nobody(chat, settle, olga, monkeypatch):
    """Apprise's own Discord client, with our receiver in place of Discord's host."""
    from apprise.plugins.discord import NotifyDiscord

    channel = chat()
    duelctl("chat", "remove", channel.id)
    monkeypatch.setattr(NotifyDiscord, "notify_url", channel.url)
    duelctl("chat", "add", f"discord://{'1' * 19}/{'t' * 64}")
    Evening(olga, 2, name=NASTY)
    settle()
    assert len(channel.items) == 3
    for body in channel.items:
        assert "allow_mentions" not in body
        assert "@" not in body["content"]


def test_the_url_is_shown_nowhere(chat, olga, client):
    channel = chat()
    client.force_login(olga.player)
    pages = ["tournaments/chat/", f"tournaments/chat/{channel.id}/change/", "logbook/logentry/"]
    shown = [client.get(f"/admin/{page}").text for page in pages]
    shown += [duelctl("chat", "list"), str(duelctl("chat", "list", "--json")), duelctl("log")]
    assert all("JSON" in text and "secret-token" not in text for text in shown)
    with pytest.raises(CommandError, match="not an Apprise URL") as refusal:
        duelctl("chat", "add", "dicsord://a-secret-token")
    assert "secret-token" not in str(refusal.value)


def test_a_short_failure_loses_nothing(chat, olga, settle):
    channel = chat(answer=500)
    Evening(olga, 2).play_out()
    settle()
    assert duelctl("chat", "list", "--json")[0]["failing_since"]
    channel.answer = 200
    for _ in range(2):
        settle()
    assert headings(channel)[1:] == [
        "play has begun",
        "Final, pairings",
        "Final, results",
        "p1 is the champion!",
    ]


def test_a_chat_that_hangs_holds_up_no_other(chat, start, olga, clock):
    hanging = start(Channel(HANG))
    duelctl("chat", "add", f"{hanging.apprise_url}?rto=600")  # Apprise's timeout
    Evening(olga, [], start=False)
    eventually(lambda: tick() or hanging.requests)
    channel = chat()
    Evening(olga, [], start=False)
    eventually(lambda: tick() or channel.messages)


def test_an_outage_ends_in_no_flood(chat, olga, ada, bob, settle, clock):
    channel = chat()
    Evening(olga, 8).play_out()
    Evening(olga, [ada, bob], start=False, name="Plate")
    wait(clock, 3_600)
    settle()
    assert headings(channel) == ["p1 is the champion!", "entries are open"]


@pytest.mark.slow
def test_a_knockouts_first_pairings_say_so_and_nothing_is_said_twice(chat, olga, settle):
    channel, cup = chat(), Evening(olga, 8)
    while cup.playing:
        settle()
        cup.win(min(cup.playing[0]["players"]))
    settle()
    assert [text for text in headings(channel) if "Semi" in text] == [
        f"Semi-finals, {what}" for what in ("the first pairings", "pairings", "results")
    ]
    assert len(set(channel.messages)) == len(channel.messages)
    assert sorted(re.findall(r"\(\d\) p\d", channel.messages[-1])) == ["(1) p1", "(2) p2", "(3) p3", "(3) p4"]


@pytest.mark.slow
def test_whatever_a_decision_changes_is_announced_again(chat, olga, settle):
    def told_after(*command):
        since = len(headings(channel))
        duelctl("tournament", *command, "--reason", "A dispute")
        work()
        settle()
        cup.play_out()
        settle()
        return headings(channel)[since:]

    channel, cup = chat(), Evening(olga, 4)
    _, semi, final = (cup.win(name) for name in ("p1", "p2", "p1"))
    settle()
    settle()
    assert told_after("rule", final["id"], "--winner", "p2") == [
        "Final, results (corrected)",
        "p2 is the champion! (corrected)",
    ]
    assert told_after("rule", semi["id"], "--winner", "p3", "--cascade") == [
        *("Semi-finals, results (corrected)", "Final, pairings"),
        *("Final, results (corrected)", "p1 is the champion! (corrected)"),
    ]
    assert told_after("disqualify", cup.id, "p1")[-1] == "p3 is the champion! (corrected)"


def test_a_match_of_several_duels_has_each_score_and_a_cancellation_its_reason(chat, olga, settle):
    channel, cup = chat(), Evening(olga, 3, KNOCKOUT | {"duels": 2})
    for _ in range(2):
        cup.win("p3")
    settle()
    assert re.search(r"p3 beats p2 \(\d+ to 5000, \d+ to 5000\)", "".join(channel.messages))
    duelctl("tournament", "cancel", cup.id, "--reason", "No @here tonight")
    settle()
    assert channel.messages[-1].startswith("♠ Cup: cancelled\n• No \uff20here tonight\n")


def test_a_chat_is_not_added_twice(chat):
    with pytest.raises(CommandError, match="told of this already"):
        duelctl("chat", "add", chat().apprise_url)
