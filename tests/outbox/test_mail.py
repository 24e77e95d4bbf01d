import re

import pytest
from django.test import Client

from duels.players import accounts
from duels.players.models import Contact
from tests.helpers import duelctl
from tests.outbox.receivers import path_in
from tests.outbox.worker import pass_time, send
from tests.server import PASSWORD
from tests.tournaments.evening import Evening

pytestmark = pytest.mark.usefixtures("clock")
ADDRESS = "bob@example.org"


@pytest.fixture
def stranger():
    """As a mail program: no session, and no CSRF token."""
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def give(mailbox, bob):
    """The mail that asks to confirm."""
    bob.player.set_password(PASSWORD)
    bob.player.save()

    def give(address=ADDRESS):
        bob.post("/me/email", {"email": address, "password": PASSWORD})
        send()
        [mail] = mailbox.news()
        assert mail["To"] == address.lower()
        return mail

    return give


@pytest.fixture
def confirmed(give, stranger):
    stranger.post(path_in(give(), "confirm"))
    send()


@pytest.fixture
def invited(ada, clock, mailbox):
    def invite():
        duel = ada.post("/duels", {"opponent": "bob"})["id"]
        pass_time(clock, 5)
        ada.post(f"/duels/{duel}/cancel")
        return mailbox.news()

    return invite


def one_click(mail, client):
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = re.fullmatch(r"<https?://[^/]+(/\S+)>", mail["List-Unsubscribe"].strip())[1]
    assert path == path_in(mail, "unsubscribe")
    assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200


def status(api):
    return api.get("/me/notifications")["email"]


def test_with_no_mail_server_nothing_offers_email(bob, client):
    assert status(bob) == "unavailable"
    bob.post("/me/email", {"email": ADDRESS, "password": PASSWORD}, expect="wrong_status")
    assert client.get("/forgot").status_code == 404
    assert "/forgot" not in client.get("/login").text


def test_an_address_is_used_only_once_its_owner_has_pressed_confirm(give, bob, stranger, invited):
    link = path_in(give("Bob@Example.org"), "confirm")
    assert "bob" in stranger.get(link).text  # as a scanner of mail does
    assert (status(bob), invited()) == ("unconfirmed", [])
    for _ in range(2):
        assert "Your address is confirmed" in stranger.post(link, follow=True).text
    [mail] = invited()
    assert (status(bob), mail["To"], mail["Subject"]) == ("confirmed", ADDRESS, "ada invites you to a duel")


def test_a_link_to_confirm_lasts_a_day_and_the_old_address_stays(confirmed, give, stranger, clock, invited):
    link = path_in(give("new@example.org"), "confirm")
    clock.shift(86_400)
    assert stranger.post(link).status_code == 404
    assert [mail["To"] for mail in invited()] == [ADDRESS]


@pytest.mark.parametrize(
    "fields",
    [
        {"password": "a guess"},
        *({"email": text} for text in ("bob", "a@b.org, c@d.org", "a@b.org\nBcc: c@d.org")),
    ],
)
def test_bad_input_sends_nothing(give, bob, mailbox, fields):
    refusal = bob.post("/me/email", {"email": ADDRESS, "password": PASSWORD, **fields}, expect=400)
    send()
    assert (refusal["errors"].keys(), mailbox.news()) == (fields.keys(), [])


def test_nobody_can_fill_a_strangers_inbox(give, bob, stranger):
    *_, last = (give() for _ in range(3))
    bob.post("/me/email", {"email": ADDRESS, "password": PASSWORD}, expect=429)
    one_click(last, stranger)
    assert status(bob) == "none"


def test_one_click_ends_all_mail_but_a_forgotten_password(confirmed, invited, stranger, client, mailbox):
    [mail] = invited()
    assert "Unsubscribe" in stranger.get(path_in(mail, "unsubscribe")).text
    assert len(invited()) == 1
    one_click(mail, stranger)
    assert invited() == []
    client.post("/forgot", {"email": ADDRESS})
    send()
    assert len(mailbox.news()) == 1


def test_a_forgotten_password_needs_no_operator(confirmed, client, mailbox, anyone):
    for _ in range(2):
        client.post("/forgot", {"email": " BOB@example.org"})
        send()
    first, second = (path_in(mail, "password") for mail in mailbox.news())
    assert first == second
    form = client.get(first).url
    client.post(form, dict.fromkeys(("new_password1", "new_password2"), "a fresh shoe"))
    anyone.post("/tokens", {"username": "bob", "password": "a fresh shoe"}, expect=201)
    assert "no longer works" in Client().get(first, follow=True).text


def test_a_stranger_learns_nothing_by_asking(confirmed, give, mailbox):
    give("unconfirmed@example.org")

    def answers(address):
        pages = [Client().post("/forgot", {"email": address}, follow=True) for _ in range(5)]
        return [(page.redirect_chain, re.sub(r'"[A-Za-z0-9]{64}"', "", page.text)) for page in pages]

    assert answers(ADDRESS) == answers("nobody@example.org") == answers("unconfirmed@example.org")
    send()
    assert [mail["To"] for mail in mailbox.news()] == [ADDRESS]


def test_a_banned_player_gets_no_mail(confirmed, bob, client, mailbox):
    accounts.set_active(player=bob.player, active=False)
    client.post("/forgot", {"email": ADDRESS})
    send()
    assert mailbox.news() == []


def test_the_address_is_never_shown_and_erasure_removes_it(confirmed, bob, olga, client):
    shown = [str(bob.get(path)) for path in ("/me", "/me/notifications", "/players/bob")]
    for api, path in ((bob, "/notifications"), (olga, f"/admin/players/player/{bob.player.pk}/change/")):
        client.force_login(api.player)
        shown.append(client.get(path).text)
    assert not [text for text in shown if "example.org" in text]
    duelctl("player", "erase", "bob")
    assert not Contact.objects.exists()


def test_a_title_stays_text_in_a_mail(confirmed, ada, bob, olga, clock, mailbox):
    cup = Evening(olga, [bob, ada], name="<b>Coppa</b> dei caffè")
    pass_time(clock, 5)
    [mail] = mailbox.news()
    assert mail.get_content_type() == "text/plain"
    assert "<b>Coppa</b> dei caffè" in mail.get_content()
    assert path_in(mail, "duels") == f"/duels/{cup.duel_of('bob')}"


@pytest.mark.parametrize(("answer", "count"), [("451 Try later", 1), ("550 No such user", 0)])
def test_only_a_passing_refusal_is_tried_again(confirmed, ada, mailbox, clock, answer, count):
    mailbox.answer = answer
    ada.post("/duels", {"opponent": "bob"})
    pass_time(clock, 10, step=5)
    mailbox.answer = "250 OK"
    pass_time(clock, 60, step=20)
    assert len(mailbox.news()) == count
