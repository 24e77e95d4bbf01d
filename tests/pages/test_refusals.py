"""No refusal reaches an Italian reader in English."""

import pytest

from tests.server import PASSWORD

pytestmark = pytest.mark.django_db


def errors(client, **fields):
    fields = {"username": "nina.rossi", "password": PASSWORD} | fields
    form = client.post("/signup", fields, headers={"Accept-Language": "it"}).context["form"]
    return " ".join(error for errors in form.errors.values() for error in errors)


@pytest.mark.parametrize(
    ("password", "italian"),
    [("xq", "troppo corta"), ("nina.rossi1", "simile"), ("password", "comune"), ("8302619475", "numerica")],
)
def test_each_weakness_of_a_password(client, password, italian):
    assert italian in errors(client, password=password)


def test_closed_sign_up(client, settings):
    settings.SIGNUP_OPEN = False
    assert "sono chiuse" in errors(client)
