import pytest
from django.test import Client

from duels.players.models import Token
from tests.api import Api
from tests.helpers import duelctl
from tests.server import PASSWORD

NEW_PASSWORD = "the dealer stands on 17"


def sign_up(name, password=PASSWORD, expect=201):
    answer = Api().post("/players", {"username": name, "password": password}, expect=expect)
    return Api(name, answer["token"]) if expect == 201 else answer


def sign_in(name, password=PASSWORD, expect=201):
    return Api(
        name, Api().post("/tokens", {"username": name, "password": password}, expect=expect).get("token")
    )


pytestmark = pytest.mark.django_db


def test_signing_up_gives_a_token_that_is_stored_only_as_a_hash():
    ada = sign_up("Ada")
    assert ada.get("/me").items() >= {"username": "Ada", "rating": 1500, "wins": 0, "to_play": []}.items()
    assert ada.token not in str(list(Token.objects.values()))


@pytest.mark.parametrize("name", ["Niccolò", "007", "a.b-c_d", "山田", "हिन्दी", "x" * 30])
def test_names_may_have_accents_and_any_script(name, anyone):
    sign_up(name)
    assert anyone.get(f"/players/{name}")["username"] == name


@pytest.mark.parametrize(
    "name", ["a", "x" * 31, "_ada", "a b", "ada\n", "<b>", "a/b", "a\0b", "ada\u3164", "", 7]
)
def test_a_bad_name_is_refused(name):
    assert "username" in sign_up(name, expect="invalid_request")["errors"]


@pytest.mark.parametrize("twin", ["NICCOLÒ", "niccolo\u0300", "\uff2eiccolò", "House"])
def test_a_name_is_unique_regardless_of_case_and_unicode_form(twin):
    sign_up("Niccolò")
    sign_up(twin, expect="name_taken")


@pytest.mark.parametrize("password", ["short", "password123", "123456789012", "lovelace1"])
def test_a_weak_password_is_refused(password):
    assert "password" in sign_up("lovelace", password, expect="invalid_request")["errors"]


def test_closed_sign_up_leaves_accounts_to_staff(settings):
    settings.SIGNUP_OPEN = False
    sign_up("ada", expect="forbidden")


def test_signing_in_ignores_the_names_case_but_not_the_password():
    sign_up("Ada")
    assert sign_in("ADA").get("/me")["username"] == "Ada"
    sign_in("Ada", "wrong", expect="unauthenticated")
    sign_in("nobody", expect="unauthenticated")


def test_a_revoked_token_is_refused_even_where_none_is_needed(ada):
    ada.delete("/tokens/current", expect=204)
    ada.get("/duels", expect="unauthenticated")


def test_changing_the_password_ends_other_tokens_and_sessions():
    ada, elsewhere, browser = sign_up("ada"), sign_in("ada"), Client()
    assert browser.login(username="ada", password=PASSWORD)
    ada.post("/me/password", {"old": "wrong", "new": NEW_PASSWORD}, expect="invalid_request")
    ada.post("/me/password", {"old": PASSWORD, "new": NEW_PASSWORD}, expect=204)
    ada.get("/me")
    elsewhere.get("/me", expect="unauthenticated")
    assert browser.get("/api/v1/me").status_code == 401
    sign_in("ada", NEW_PASSWORD)


def test_a_session_needs_the_csrf_token_to_write(ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ada.player)
    assert browser.post("/api/v1/duels", {"any": "form"}).json()["code"] == "forbidden"
    browser.cookies["csrftoken"] = secret = "a" * 32
    response = browser.post("/api/v1/duels", "", "application/json", headers={"X-CSRFToken": secret})
    assert response.status_code == 201


def test_a_link_sets_a_password_once():
    [made] = duelctl("player", "create", "ada", "--json")
    browser = Client()
    form = browser.get(made["link"], follow=True).request["PATH_INFO"]
    browser.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    sign_in("ada")
    Api("ada", made["token"]).get("/me")
    assert not Client().get(made["link"], follow=True).context["validlink"]
