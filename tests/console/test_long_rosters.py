"""Rosters and links that take several batches."""

import re
import sqlite3
import stat
from contextvars import Context

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import connection

from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.players import accounts, links, mentions
from duels.players.models import Player
from duels.services import batches, credentials, operations
from ledger.verify import verify
from tests.console.operator import Review, about, text_of, writing_nothing
from tests.console.test_links import LINK, link_for, works
from tests.helpers import duelctl
from tests.tournaments.evening import Evening
from tournaments.admin import uploads
from tournaments.imports import rosters
from tournaments.management.commands import tournament as tournament_command
from tournaments.services import imports

NAMES = [f"m{number}" for number in range(1, 9)]
ROSTER = "username,seed\n" + "".join(f"{name},{9 - number}\n" for number, name in enumerate(NAMES, start=1))
ENTERED = ["Players entered: 8. New accounts: 8.", "Each new account gets a link to set its password."]


class Killed(BaseException):
    pass


def kill():
    raise Killed


@pytest.fixture(autouse=True)
def _short_batches(monkeypatch):
    monkeypatch.setattr(batches, "SIZE", 3)
    monkeypatch.setattr(links, "FIRST_READ", 2)
    monkeypatch.setattr(credentials, "DUELS_PER_BATCH", 2)


@pytest.fixture
def after_batch(monkeypatch):
    """It happens as if in another request."""

    def arrange(number, happening):
        happenings = iter([*[lambda: None] * (number - 1), happening])
        monkeypatch.setattr(batches, "_give_way", lambda _: Context().run(next(happenings, lambda: None)))

    return arrange


@pytest.fixture
def cup(olga):
    return Evening(olga, [], start=False, max_players=8)


@pytest.fixture
def import_(cup, tmp_path):
    def run(text=ROSTER):
        (file := tmp_path / "roster.csv").write_text(text)
        return duelctl("tournament", "import", cup.id, file, "--create")

    return run


def review(console, cup, text=ROSTER):
    url, file = f"/admin/{about(cup, 'roster')}/", SimpleUploadedFile("club.csv", text.encode())
    return Review(console, url, {"create": "on"}, console.client.post(url, {"create": "on", "file": file}))


def field_of(cup):
    return [entry["player"] for entry in cup.all("entries")]


def latest_said():
    return duelctl("log", "--json")[0]["what"]


def test_a_long_roster_is_one_short_entry_in_the_log_which_each_player_finds(cup, import_):
    printed = import_()
    assert field_of(cup) == NAMES[::-1]
    assert [works(link) for link in re.findall(LINK, printed)] == [True] * 8
    assert latest_said() == [*ENTERED, "Players given a seed: 8."]
    assert {log.about("player", accounts.find(name).pk).get() for name in NAMES} == {log.newest()[0]}
    assert verify().faults == []


def test_a_repeat_writes_nothing(import_):
    import_()
    with writing_nothing():
        assert "New accounts: 0." in import_()


@pytest.mark.parametrize(
    ("last", "why"),
    [("House,", "row 10: .* reserved"), ("eve,", "row 10: .* banned"), ("dan,", "room for 8")],
)
def test_a_fault_in_the_last_batch_enters_nobody(import_, eve, last, why):
    duelctl("player", "ban", "eve")
    with writing_nothing(), pytest.raises(CommandError, match=why):
        import_(ROSTER + last)


@pytest.mark.slow
@pytest.mark.parametrize("batch", [1, 2, 3])
def test_after_a_kill_the_same_file_finishes_the_job(committing_db, cup, import_, after_batch, batch):
    after_batch(batch, kill)
    with pytest.raises(Killed):
        import_()
    done = min(3 * batch, 8)
    assert sorted(field_of(cup)) == NAMES[:done]
    assert latest_said()[0] == f"Players entered: {done}. New accounts: {done}."
    assert (batches.UNFINISHED in latest_said()) == (done < 8)
    assert f"duelctl tournament links {cup.id}" in import_()
    assert field_of(cup) == NAMES[::-1]
    saved = duelctl("tournament", "links", cup.id, "--json")
    assert [(row["username"], works(row["link"])) for row in saved] == [(name, True) for name in NAMES]
    assert verify().faults == []


def test_a_kill_within_a_batch_leaves_none_of_that_batch(
    committing_db, cup, import_, after_batch, monkeypatch
):
    after_batch(1, lambda: monkeypatch.setattr(log, "record", lambda *_: kill()))
    with pytest.raises(Killed):
        import_()
    assert (len(field_of(cup)), Player.objects.filter(username__in=NAMES).count()) == (3, 3)


def test_a_refusal_part_way_says_how_many_were_entered(cup, import_, after_batch, ada):
    after_batch(1, lambda: ada.post(f"{cup.path}/enter"))
    with pytest.raises(
        CommandError, match=r"(?s)room for 8 .* stays done:\nPlayers entered: 6\. New accounts: 6\."
    ):
        import_()
    assert Player.objects.filter(username__in=NAMES).count() == 6
    assert len(duelctl("tournament", "links", cup.id, "--json")) == 6


def test_a_player_banned_part_way_is_not_entered(cup, import_, after_batch):
    duelctl("player", "create", "m4")
    after_batch(1, lambda: duelctl("player", "ban", "m4"))
    with pytest.raises(CommandError, match=r"(?s)^roster.csv, row 5: 'm4' is banned.*Players entered: 3\."):
        import_()
    assert sorted(field_of(cup)) == NAMES[:3]


def test_a_big_import_prints_a_summary_and_its_links_go_to_a_private_file(
    cup, import_, monkeypatch, tmp_path
):
    monkeypatch.setattr(tournament_command, "MAX_LISTED", 7)
    printed = import_()
    assert ("8 of 8 players" in printed, "m1 " in printed, re.findall(LINK, printed)) == (True, False, [])
    said = duelctl("tournament", "links", cup.id, "--output", file := tmp_path / "links.csv")
    assert said == f"Wrote 8 links to {file}.\n"
    assert len(re.findall(LINK, file.read_text())) == 8
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_the_command_line_does_not_get_an_operators_links(console, cup, import_, tmp_path):
    review(console, cup).confirm()
    assert duelctl("tournament", "links", cup.id, "--json") == []
    assert "tournament links" not in import_()
    with pytest.raises(CommandError, match=r"no links.*Links for players with no password"):
        duelctl("tournament", "links", cup.id, "--output", file := tmp_path / "links.csv")
    assert not file.exists()


def test_the_admin_reviews_a_summary_and_confirms_it_once(committing_db, console, cup):
    shown = review(console, cup)
    assert (shown.said[:2], field_of(cup)) == (ENTERED, [])
    assert (
        shown.page.context["form"]["parsed"].value()
        == review(console, cup).page.context["form"]["parsed"].value()
    )
    page = shown.confirm()
    assert (latest_said(), field_of(cup)) == (shown.said, NAMES[::-1])
    assert len(re.findall(LINK, page.text)) == 8
    with writing_nothing():
        assert shown.confirm().redirect_chain == page.redirect_chain


def test_a_second_tap_during_the_import_shows_how_far_it_is(console, cup, after_batch):
    shown, pages = review(console, cup), []
    after_batch(1, lambda: pages.append(shown.confirm()))
    shown.confirm()
    assert all(said in text_of(pages[0].text) for said in ("Players entered: 3.", batches.UNFINISHED))
    assert LogEntry.objects.filter(title=imports.TITLE).count() == 1


def test_a_key_counts_once_even_if_the_same_work_is_there_to_do(cup, olga):
    def importing(names):
        rows = rosters.read("\n".join(["username", *names]).encode(), "club.csv")
        return lambda: imports.import_roster(
            tournament_id=cup.id, rows=rows, source="", create=True, by=olga.player
        )

    told = operations.preview(importing(NAMES[:4]))
    operations.confirm(importing(NAMES[:4]), told=told, key="k" * 32)
    with pytest.raises(operations.Outdated):
        operations.confirm(importing(NAMES[4:]), told=told, key="k" * 32)
    assert len(field_of(cup)) == 4


def test_nothing_is_entered_if_things_changed_since_the_review(console, cup):
    shown = review(console, cup)
    duelctl("player", "create", "m8")
    page = text_of(shown.confirm().text)
    assert ("things changed" in page, "New accounts: 7." in page, field_of(cup)) == (True, True, [])


def test_the_admin_tells_of_a_refusal_part_way(console, cup, after_batch, ada):
    after_batch(1, lambda: ada.post(f"{cup.path}/enter"))
    page = text_of(review(console, cup).confirm().text)
    assert ("Players entered: 6." in page, "Nothing was saved" in page) == (True, False)


def test_after_a_kill_the_admin_finishes_and_saves_every_link(console, cup, after_batch):
    after_batch(1, kill)
    with pytest.raises(Killed):
        review(console, cup).confirm()
    again = review(console, cup)
    assert "Already entered, and unchanged: 3." in again.said
    again.confirm()
    saved = console.review(about(cup, "links")).confirm().text
    assert [works(link) for link in re.findall(LINK, saved)] == [True] * 8


def test_a_roster_that_waited_too_long_is_asked_for_again(clock, console, cup):
    shown = review(console, cup)
    clock.shift(uploads.KEPT_FOR.total_seconds() + 1)
    assert "Choose a file." in shown.confirm().text
    assert "Choose a file." in shown.confirm(parsed="roster-unknown").text
    review(console, cup, ROSTER.upper())
    assert Session.objects.filter(pk__startswith="roster-").count() == 1


def test_links_in_batches_leave_out_an_opponent_keep_old_ones_and_mark_duels(console, olga, ada, bob, eve):
    earlier = duelctl("player", "link", "bob", "--json")[0]["link"]
    link_for(console, eve)
    cup = Evening(olga, [olga, bob, eve, ada])
    shown = console.review(about(cup, "links"))
    assert shown.said[1:] == [
        "ada is left out, since your duel is not over.",
        "Links that are new to you: 2.",
    ]
    saved = shown.confirm().text
    assert re.findall(r"^(\w+),http", saved, re.MULTILINE) == ["bob", "eve", "olga"]
    assert (re.findall(LINK, saved)[0], latest_said()) == (earlier, shown.said)
    assert cup.duel(cup.duel_of("bob"))["new_credentials"] == ["bob"]


def test_no_query_has_a_parameter_for_each_player(ada):
    ids, names = [ada.player.pk, *range(10**6, 10**6 + 70_000)], [f"n{number}" for number in range(1_500)]
    is_sqlite = connection.vendor == "sqlite"
    limit = is_sqlite and connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    try:
        assert accounts.usernames(ids) == {ada.player.pk: "ada"}
        assert mentions.named(" ".join(map(mentions.of, ids))).startswith("ada [player")
        rows = [rosters.Row(1, name, None) for name in ["ADA", *names]]
        assert imports.match_accounts(rows, "", create=True) == [ada.player, *[None] * len(names)]
        accounts.check_free(names)
    finally:
        if is_sqlite:
            connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, limit)
