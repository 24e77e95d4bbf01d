"""A club's evening of forty, run by an organiser who never opens a terminal."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.helpers import eventually
from tests.server import RemoteApi

pytestmark = [pytest.mark.browser, pytest.mark.server]
MEMBERS = ["Niccolò", "007", *(f"member{number}" for number in range(3, 41))]


def click(page, name):
    page.get_by_role("link", name=name, exact=True).or_(page.get_by_role("button", name=name)).first.click()


@pytest.mark.both_databases
def test_an_evening_through_the_admin_alone(site, browsers, picture, tmp_path):
    # Players would use browsers of their own. Here all but the first two have accounts already, and tokens.
    players = {player.name: player for player in site.players(*MEMBERS[2:])}
    site.serve()
    page = browsers.operator()
    expect(page.get_by_text("Deadlines are being enforced")).to_be_visible()

    click(page, "Create a tournament")
    page.get_by_label("Name").fill("=Club <b>evening</b>")
    page.get_by_label("Most players").fill("48")
    page.get_by_label("Who enters players").select_option("staff")
    page.get_by_label("Seeding").select_option("entry")
    page.locator("[name=stages_0_format]").select_option("swiss")
    page.locator("[name=stages_0_rounds]").fill("2")
    expect(page.locator("[name=stages_0_groups]")).to_be_hidden()
    page.locator("[name=stages_1_format]").select_option("single_elimination")
    page.get_by_label("Seconds for a game").fill("300")
    click(page, "Review")
    expect(page.locator("[data-name=stages_0_advance]")).to_contain_text(
        "Required on every stage but the last"
    )
    page.locator("[name=stages_0_advance]").fill("4")
    click(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("it lasts at most 5 h")
    picture(page, "admin-create")
    click(page, "Confirm")
    expect(page.get_by_role("heading", name="=Club <b>evening</b>")).to_be_visible()
    tournament_page = page.url

    roster = tmp_path / "members.csv"
    roster.write_text(
        "Club members\r\n\r\nUser Name;Phone\r\n" + "".join(f"{m};555\r\n" for m in MEMBERS), "cp1252"
    )
    click(page, "Import a roster")
    page.get_by_label("File").set_input_files(roster)
    click(page, "Review")
    expect(page.get_by_role("alert")).to_contain_text("row 4: 'Niccolò' has no account")
    page.get_by_label("Create accounts").check()
    click(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("007 gets a new account")
    picture(page, "admin-roster")
    click(page, "Confirm")
    expect(page.locator("code")).to_have_count(2)
    picture(page, "admin-links")
    click(page, "Done")
    click(page, "Start")
    expect(page.locator(".consequences")).to_contain_text("Stage 1 opens, with 40 players.")
    click(page, "Confirm")

    click(page, "Enter a player")
    page.get_by_label("Player").fill("latecomer")
    page.get_by_label("Create accounts").check()
    click(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("latecomer is entered for the next round")
    click(page, "Confirm")
    for name in ("Niccolò", "007", "latecomer"):
        [made] = site.duelctl("player", "link", name)
        players[name] = RemoteApi(site, name, made["token"])

    path = "/tournaments/" + re.search(r"tournament/(\w+)/", tournament_page)[1]
    order = [*MEMBERS, "latecomer"]

    def play_round():
        playing = [match for match in site.anyone.all(f"{path}/matches") if match["status"] == "playing"]
        for match in playing:
            better, worse = sorted(match["players"], key=order.index)
            players[better].play(match["duels"][-1])
            players[worse].leave(match["duels"][-1])
        return playing

    [disputed, *_] = eventually(play_round)
    eventually(lambda: players["member3"].get("/me")["to_play"])
    click(page, "Home")
    expect(page.get_by_text("yet to start").first).to_be_visible()
    picture(page, "admin-front-page")

    page.goto(tournament_page)
    picture(page, "admin-tournament")
    match = page.locator(f"[data-match={disputed['id']!r}]")
    match.get_by_role("link", name="Duel").click()
    expect(page.get_by_text("every card and score follows from the seed")).to_be_visible()
    picture(page, "admin-duel", whole=False)
    page.go_back()
    match.get_by_role("link", name="Rule").click()
    page.get_by_label("member21").check()
    page.get_by_label("Reason").fill("Niccolò was coached")
    click(page, "Review")
    expect(page.locator(".consequences")).to_contain_text("member21 wins by ruling (stage 1, round 1).")
    picture(page, "admin-ruling")
    click(page, "Confirm")
    expect(page.locator(".log li").first).to_contain_text(
        re.compile("olga.*wins by ruling.*Niccolò was coached", re.DOTALL)
    )

    def champion():
        # A duel that has just been played is still listed as playing until the worker records it.
        eventually(
            lambda: all(
                site.anyone.get(f"/duels/{m['duels'][-1]}")["status"] == "active"
                for m in site.anyone.all(f"{path}/matches")
                if m["status"] == "playing"
            )
        )
        play_round()
        return site.anyone.get(path)["champion"]

    winner = eventually(champion, seconds=240)
    page.reload()
    expect(page.get_by_text(f"Champion: {winner}")).to_be_visible()
    picture(page, "admin-finished", whole=False)
    with page.expect_download() as download:
        click(page, "Standings CSV")
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["username"]) == (41, winner)
    assert site.duelctl("ledger", "verify")["ok"]

    click(page, "Home")
    click(page, "Add a schedule")
    page.get_by_label("Name").fill("Friday Open")
    page.get_by_label("Fri", exact=True).check()
    page.get_by_label("At", exact=True).fill("20:00")
    click(page, "Review")
    expect(page.locator(".consequences")).to_contain_text(re.compile("next runs: Fri .* 20:00 CES?T"))
    picture(page, "admin-schedule-form")
    click(page, "Confirm")
    picture(page, "admin-schedule")
