import pytest
from django.test import Client

from duels.players import accounts
from duels.rules.refusals import Refusal
from tests.server import PASSWORD

pytestmark = pytest.mark.django_db
NINA = {"username": "nina", "password": PASSWORD}


def signed_in(client):
    return client.get("/api/v1/me").json().get("username")


def test_signing_up_signs_in_and_goes_on(client):
    assert client.post("/signup?next=/rules", NINA).url == "/rules"
    assert signed_in(client) == "nina"
    assert "Ready, nina?" in client.get("/").text


def test_only_a_post_signs_out(client):
    accounts.sign_up(**NINA)
    client.post("/login", NINA | {"username": " NINA "})
    assert (client.get("/logout").status_code, signed_in(client)) == (405, "nina")
    assert (client.post("/logout").url, signed_in(client)) == ("/", None)


@pytest.mark.parametrize("next", ["https://example.org/", "//example.org", "/\\example.org", "javascript:1"])
def test_next_never_leads_off_the_site(next):
    for path in ("/signup", "/login"):
        client = Client()
        assert client.post(path, NINA, query_params={"next": next}).url == "/"
        assert client.get(path, {"next": next}).url == "/"
        assert client.post("/logout", {"next": next}).url == "/"


@pytest.mark.parametrize(("page", "other"), [("/signup", "/login"), ("/login", "/signup")])
def test_the_two_forms_link_to_each_other_and_keep_next(client, page, other):
    assert f'href="{other}?next=/duels/k7"' in client.get(f"{page}?next=/duels/k7").text


@pytest.mark.parametrize(
    ("path", "change", "english"),
    [
        ("/signup", {"username": "Nina"}, "That name is taken"),
        ("/signup", {"username": "<b>"}, "start with a letter or digit"),
        ("/signup", {"username": "n\0"}, "Null characters"),
        ("/signup", {"username": "otto", "password": "xq"}, "too short"),
        ("/login", {"password": "not this one"}, "Wrong username or password"),
    ],
)
def test_a_refusal_is_explained(client, path, change, english):
    accounts.sign_up(**NINA)
    page = client.post(path, NINA | change).text
    assert english in page
    assert "<b>" not in page
    assert PASSWORD not in page
    assert signed_in(client) is None


def test_any_other_refusal_is_shown(client, monkeypatch):
    def locked_out(**_):
        raise Refusal("rate_limited", "Try again in 9 minutes.")

    monkeypatch.setattr(accounts, "sign_in", locked_out)
    response = client.post("/login", NINA)
    assert (response.status_code, "Try again in 9 minutes." in response.text) == (429, True)


def test_closed_sign_up_says_so(client, settings):
    settings.SIGNUP_OPEN = False
    assert "Sign-up is closed" in client.get("/signup").text
    assert (client.post("/signup", NINA).status_code, signed_in(client)) == (403, None)


def test_changing_a_password_keeps_only_this_session(client):
    client.post("/signup", NINA)
    (elsewhere := Client()).post("/login", NINA)
    assert "not your present password" in client.post("/password", {"old": "x", "new": "a fresh shoe"}).text
    assert (
        "is changed" in client.post("/password", {"old": PASSWORD, "new": "a fresh shoe"}, follow=True).text
    )
    assert (signed_in(client), signed_in(elsewhere)) == ("nina", None)
    assert accounts.sign_in(username="nina", password="a fresh shoe")
    assert elsewhere.get("/password").url == "/login?next=/password"


def test_a_used_password_link_says_what_to_do(client, ada):
    link = accounts.password_link(ada.player)
    assert "Welcome, ada" in client.get(link, follow=True).text
    accounts.reset_password(player=ada.player, password=PASSWORD)
    assert "no longer works" in Client().get(link, follow=True).text


def test_a_form_without_its_token_gets_our_page():
    response = Client(enforce_csrf_checks=True).post("/login", NINA)
    assert (response.status_code, "That form has expired" in response.text) == (403, True)


def test_a_refusal_is_in_the_readers_language(client):
    accounts.sign_up(**NINA)
    italian = {"Accept-Language": "it"}
    assert "già preso" in client.post("/signup", NINA, headers=italian).text
    assert "password errati" in client.post("/login", NINA | {"password": "x"}, headers=italian).text
