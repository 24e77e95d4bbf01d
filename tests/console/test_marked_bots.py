from duels.players.models import Player
from tests.tournaments.evening import Evening


def test_an_operator_adds_a_marked_bot(console):
    assert "hal is marked as a bot" in console.decide("players/player/add", usernames="hal", bot="on")
    hal = Player.objects.get(is_marked_bot=True)
    assert "marked bot" in console.get(f"players/player/{hal.pk}/change/").text
    assert list(console.get("players/player/?is_marked_bot__exact=1").context["cl"].result_list) == [hal]


def test_a_tournament_for_people_says_so_and_offers_no_bots(console, olga):
    cup = Evening(olga, 0, start=False, bots="deny")
    page = f"tournaments/tournament/{cup.id}"
    assert "It is for people only." in console.get(f"{page}/change/").text
    assert "Add bots" not in console.buttons(page)
    assert console.form(f"{page}/decide/edit/")["bots"] == ["deny"]
