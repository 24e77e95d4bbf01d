import gzip

import pytest
from django.core.management import CommandError, call_command

from config.backups import saving
from duels.logbook.models import LogEntry
from duels.players import accounts, origins, reserved
from duels.services import players
from tests.api import Api
from tests.helpers import duelctl, refused
from tests.server import PASSWORD
from tests.tournaments.evening import Evening

LIST, RELEASE = "/reserved-names", "/reserved-names/release"
WHY = "Scoundrel is no name"
TAKING_AWAY = {
    "rename by API": lambda olga, console, id: olga.post(
        "/players/scoundrel/rename", {"username": "sam", "take_away": True, "reason": WHY}
    ),
    "erase by API": lambda olga, console, id: olga.post(
        "/players/scoundrel/erase", {"take_away": True, "reason": WHY}
    ),
    "rename by command": lambda *_: duelctl("player", "rename", "scoundrel", "sam", "--take-away"),
    "erase by command": lambda *_: duelctl("player", "erase", "scoundrel", "--take-away"),
    "rename in the admin": lambda olga, console, id: console.decide(
        f"players/player/{id}/decide/rename", username="sam", take_away="on", reason=WHY
    ),
    "erase in the admin": lambda olga, console, id: console.decide(
        f"players/player/{id}/decide/erase", take_away="on", reason=WHY
    ),
}


def sign_up(name, expect=201):
    Api().post("/players", {"username": name, "password": PASSWORD}, expect=expect)


def test_a_name_is_reserved_until_it_is_released(olga, ada):
    duelctl("name", "reserve", "Treasurer", "tr\u0435asurer", "ada", "admin")
    assert duelctl("name", "list", "--json") == [{"username": "Treasurer"}, {"username": "ada"}]
    assert ada.get("/me")["username"] == "ada"
    sign_up("treasurer", expect="name_taken")
    assert olga.post(f"{LIST}?preview=true", {"usernames": ["TREASURER"]})["changes"] == []
    duelctl("name", "release", "treasurer")
    sign_up("treasurer")


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        *((LIST, {"usernames": bad}, "invalid_request") for bad in ([], "ab", ["ok", "a b"], ["ab"] * 201)),
        (RELEASE, {"username": "a"}, "invalid_request"),
        (RELEASE, {"username": "nobody"}, "not_found"),
        (RELEASE, {"username": "admin"}, "forbidden"),
        ("/players/ada/rename", {"username": "\u0430da", "take_away": True}, "invalid_request"),
        ("/players/ada/rename", {"username": "ada", "take_away": True}, "invalid_request"),
    ],
)
def test_a_refusal_changes_nothing(olga, ada, path, body, code):
    olga.post(path, body, expect=code)
    assert olga.all(LIST) == []


@pytest.mark.parametrize("way", TAKING_AWAY)
def test_a_name_that_is_taken_away_is_left_nowhere_as_text(olga, console, ada, tmp_path, way):
    olga.post(LIST, {"usernames": ["scoundrel"]})
    for old, new in (("ada", "SCOUNDREL"), ("scoundrel", "ada")):  # who had it before
        olga.post(f"/players/{old}/rename", {"username": new})
    player = Api.of("bob").player
    olga.post("/players/bob/rename", {"username": "Scoundrel"})
    olga.post("/players/ada/ban", {"reason": "A friend of scoundrel"})

    TAKING_AWAY[way](olga, console, player.pk)
    saving.save(file := tmp_path / "backup.gz")
    assert b"scoundrel" not in gzip.decompress(file.read_bytes()).lower()
    assert olga.all(LIST) == [{"username": None}]
    assert LogEntry.objects.filter(what="ada becomes (a name taken away) everywhere, in past results too.")
    sign_up("sc0undrel", expect="name_taken")


def test_not_even_an_operator_can_give_it_out(olga, ada):
    players.rename(player=Api.of("Ann_Lee").player, username="sam", by=None, take_away=True)
    olga.post("/players", {"username": "ann_1ee"}, expect="name_taken")
    olga.post("/players/ada/rename", {"username": "ann_lee"}, expect="name_taken")
    roster = f"{Evening(olga, [], start=False).path}/roster?create=true"
    assert "taken away" in str(olga.post(roster, b"username\nann_lee", expect=409))
    with refused("name_taken", "taken away"):
        accounts.create_players(usernames=["eve", "ann_lee"])
    with pytest.raises(CommandError, match="taken away"):
        call_command("createsuperuser", "--noinput", "--username", "ann_lee")
    assert origins.free_usernames(["Ann_Lee", "Bob"], besides=[]) == ["Ann_Lee_2", "Bob"]


def test_it_is_released_by_typing_it(olga, console):
    reserved.take_away("scoundrel")
    olga.post(LIST, {"usernames": ["scoundrel"]})
    assert "scoundrel" not in console.get("players/reservedname/").text + duelctl("name", "list")
    assert "/reservedname/release/" in console.get("players/reservedname/").text
    console.decide("players/reservedname/release", username="Scoundrel")
    assert not LogEntry.objects.filter(what__icontains="scoundrel")
    sign_up("scoundrel")


def test_an_erased_account_has_no_name_to_take_away(olga, ada):
    erased = olga.post("/players/ada/erase")["username"]
    olga.post(f"/players/{erased}/erase", {"take_away": True}, expect="wrong_status")
