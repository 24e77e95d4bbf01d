"""What the table of routes cannot show: sharing, the services' own checks, and what the admin lists."""

import re

import pytest
from django.core.management.base import CommandError

from duels.players import accounts
from duels.services import credentials, outages, players
from tests.api import Api
from tests.console.operator import Operator, about
from tests.helpers import duelctl, refused
from tests.outbox.receivers import Channel
from tests.outbox.worker import pass_time
from tests.tournaments.evening import Evening, work
from tests.tournaments.rules.hall import KNOCKOUT
from tournaments.services import entries, moderation, roles, rulings, schedules, setup, webhooks

CUP = {"name": "Cup", "stages": [KNOCKOUT]}
DAILY = {"name": "Daily", "cron": "0 9 * * *", "tournament": {"stages": [KNOCKOUT]}}


def test_the_last_operator_stays(olga, ada):
    with pytest.raises(CommandError, match="last operator"):
        duelctl("player", "role", "olga", "organiser")
    for path, body in (
        ("/players/olga/ban", {}),
        ("/players/olga/erase", {}),
        ("/me/erase", {"username": "olga"}),
    ):
        assert "last operator" in olga.post(path, body, expect=409)["detail"]
    olga.post("/players/ada/role", {"role": "operator"})
    assert olga.post("/players/olga/role", {"role": "player"})["role"] == "player"
    assert [(me["role"], me["is_staff"]) for me in (olga.get("/me"), ada.get("/me"))] == [
        ("player", False),
        ("operator", True),
    ]


@pytest.mark.parametrize("who", ["player", "organiser"])
def test_the_services_refuse_by_themselves(olga, orla, ada, bob, eve, who):
    cup, schedule = Evening(olga, [ada, bob]), olga.post("/schedules", DAILY)["id"]
    by = {"by": (eve if who == "player" else orla).player}
    on, why, them = {"tournament_id": cup.id, **by}, {"reason": "Mine now"}, {"player": ada.player}
    attempts = [
        lambda: setup.start(**on),
        lambda: setup.edit(fields={}, **on),
        lambda: rulings.cancel(**on),
        lambda: rulings.rule(match_id=cup.match_of("ada")["id"], winner=ada.player, **by, **why),
        lambda: rulings.void_duel(duel_id=cup.duel_of("ada"), **by, **why),
        lambda: rulings.extend_window(duel_id=ada.open(against=bob), seconds=5, **by, **why),
        lambda: entries.enter(players=[ada.player], **on),
        lambda: entries.withdraw(**them, **on),
        lambda: schedules.remove(schedule_id=schedule, **by),
        lambda: outages.withdraw(outage_id=1, **by),
        lambda: players.add(usernames=["nina"], staff=True, **by),
        lambda: credentials.make_link(**them, **by),
        lambda: moderation.erase(player=olga.player, **by),
        lambda: roles.set_role(player=by["by"], role="operator", **by),
        lambda: webhooks.add(url="nonsense", **by),
    ]
    for attempt in attempts:
        with refused("forbidden"):
            attempt()


def test_sharing_gives_and_takes_a_tournament_but_never_from_its_creator(orla, organiser, ada, olga):
    otto, cup = organiser("otto"), Evening(orla, 2)
    otto.post(f"{cup.path}/pause", expect="forbidden")
    orla.post(f"{cup.path}/organisers", {"player": "ada"}, expect=400)
    assert orla.post(f"{cup.path}/organisers", {"player": "otto"}) == {"organisers": ["orla", "otto"]}
    otto.post(f"{cup.path}/pause")
    otto.post(f"{cup.path}/organisers/remove", {"player": "orla"}, expect="forbidden")
    orla.post(f"{cup.path}/organisers/remove", {"player": "otto"})
    otto.post(f"{cup.path}/resume", expect="forbidden")
    for role in ("player", "organiser"):
        duelctl("player", "role", "orla", role)
    orla.post(f"{cup.path}/resume", expect="forbidden")


def test_whoever_runs_a_schedule_runs_its_tournaments(orla, organiser, clock):
    otto, schedule = organiser("otto"), orla.post("/schedules", DAILY)["id"]
    work()
    [run] = orla.all("/tournaments")
    otto.patch(path := f"/tournaments/{run['id']}", {"name": "Plate"}, expect="forbidden")
    duelctl("schedule", "share", schedule, "otto")
    otto.patch(path, {"name": "Plate"})
    orla.post(f"{path}/cancel")


def test_an_organiser_gets_the_links_of_the_accounts_that_they_made_and_no_others(orla, olga, client):
    cup = Evening(orla, [], start=False)
    made = orla.post(f"{cup.path}/roster?create=true", b"username\nolga\nnina")["accounts"]
    assert [account["username"] for account in made] == ["nina"]
    assert orla.post(f"{cup.path}/links")["results"] == made
    client.force_login(orla.player)
    assert re.findall(
        r"^(\w+),http", client.get(f"/admin/tournaments/tournament/{cup.id}/export/links/").text, re.M
    ) == ["nina"]


@pytest.mark.slow
def test_an_organisers_admin_shows_only_their_own_and_every_link_in_it_works(
    orla, olga, ada, bob, client, clock
):
    mine, theirs = Evening(orla, [ada, bob], name="Mine"), Evening(olga, 2, name="Theirs")
    orla.post("/schedules", DAILY)
    olga.post("/schedules", DAILY | {"name": "Theirs"})
    olga.post("/players/ada/rename", {"username": "ada2", "reason": "Theirs to know"})
    olga.post(f"{mine.path}/pause", {"reason": "Fire alarm"})
    work()
    client.force_login(orla.player)
    seen, waiting = {}, ["/admin/"]
    while waiting:
        if (path := waiting.pop()) not in seen:
            page = client.get(path)
            assert page.status_code in (200, 302), path
            seen[path] = page.text if "html" in page.get("Content-Type") else ""
            waiting += re.findall(r'href="(/admin/[^"?#]*)', seen[path])
    everything = "".join(seen.values())
    assert ["Fire alarm" in everything, mine.duel_of("bob") in everything] == [True, True]
    assert not [
        word for word in ("Theirs", theirs.id, theirs.duel_of("p1"), "/outbox/") if word in everything
    ]
    Operator(client).decide(about(mine, "resume"))
    assert mine.get()["status"] == "running"


def test_an_organiser_signs_in_to_the_admin_and_a_player_does_not(orla, ada, client):
    for api, status in ((ada, 200), (orla, 302)):
        accounts.reset_password(player=api.player, password="a fresh shoe")
        assert (
            client.post("/admin/login/", {"username": api.name, "password": "a fresh shoe"}).status_code
            == status
        )


class TestHosts:
    @pytest.fixture(autouse=True)
    def _allowed(self, settings):
        settings.PLAYER_TOURNAMENTS = True

    def test_a_hosted_tournament_is_small_and_unrated_and_stays_so(self, ada):
        cup = ada.post("/tournaments", CUP)
        assert (cup["rated"], cup["max_players"]) == (False, 32)
        for fields in ({"max_players": 33}, {"entry": "staff"}, {"rated": True}):
            ada.post("/tournaments", CUP | fields, expect=400)
            ada.patch(f"/tournaments/{cup['id']}", fields, expect=400)
        assert ada.patch(f"/tournaments/{cup['id']}", {"rated": None, "max_players": None}) == cup

    def test_a_host_has_three_at_a_time(self, ada):
        first, *_ = (ada.post("/tournaments", CUP)["id"] for _ in range(3))
        ada.post("/tournaments", CUP, expect="too_many_tournaments")
        ada.post(f"/tournaments/{first}/cancel")
        ada.post("/tournaments", CUP, expect=201)

    def test_a_host_runs_their_own_but_puts_nobody_in_it(self, ada, bob, eve, settings):
        path = f"/tournaments/{ada.post('/tournaments', CUP)['id']}"
        for what, body in (
            ("enter", {"player": "bob"}),
            ("fill", {"bots": 1}),
            ("roster", b"username\nbob"),
            ("links", None),
        ):
            ada.post(f"{path}/{what}", body, expect="forbidden")
        ada.post("/schedules", DAILY, expect="forbidden")
        for api in (ada, bob, eve):
            api.post(f"{path}/enter")
        bob.post(f"{path}/start", expect="forbidden")
        ada.post(f"{path}/withdraw", {"player": "eve"})
        Api("ada", ada.post("/me/tokens", {"scope": "play"})["token"]).post(
            f"{path}/start", expect="forbidden"
        )
        assert ada.post(f"{path}/start")["players"] == 2
        settings.PLAYER_TOURNAMENTS = False
        ada.post(f"{path}/cancel", expect="forbidden")

    def test_the_form_sent_twice_makes_one(self, ada, client):
        client.force_login(ada.player)
        form = {"key": "a" * 32, "name": "Ours", "format": "swiss", "max_players": 4, "plays": "on"}
        first, again = (client.post("/host", form).url for _ in range(2))
        [cup] = ada.all("/tournaments")
        assert (first, again, cup["players"]) == (f"/tournaments/{cup['id']}", first, 1)

    def test_the_sites_chats_do_not_announce_it(self, ada, olga, clock, settings):
        settings.WEBHOOKS_PRIVATE = True
        with Channel() as channel:
            duelctl("chat", "add", channel.apprise_url)
            ada.post("/tournaments", CUP | {"name": "Spam"})
            olga.post("/tournaments", CUP)
            pass_time(clock, 10, step=5)
        assert [message[:5] for message in channel.messages] == ["♠ Cup"]
