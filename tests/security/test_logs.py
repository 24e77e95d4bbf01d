"""Whatever fails, the log says where, and gives away no secret."""

import io
import logging
from unittest import mock

import pytest
from celery import Celery
from django.db import IntegrityError, connection, transaction
from django.test import Client

from duels.models import Seed
from duels.players import accounts
from duels.players.models import Player
from duels.services import games
from tests.server import PASSWORD


@pytest.fixture
def log(monkeypatch):
    """What the configured handler writes."""
    [handler] = [handler for handler in logging.getLogger().handlers if handler.name == "stderr"]
    monkeypatch.setattr(handler, "stream", written := io.StringIO())
    return written.getvalue


@pytest.fixture
def browser(db):
    return Client(raise_request_exception=False)


def fail_quoting(*arguments, **named):
    raise ValueError(arguments, named)


def test_a_failure_on_a_password_link_does_not_log_its_token(log, browser, ada):
    link = accounts.password_link(ada.player)
    with mock.patch("duels.players.links.Tokens.check_token", fail_quoting):
        assert browser.get(link).status_code == 500
    assert "Internal Server Error: /password/..." in log()
    assert link.rpartition("/")[2] not in log()


@pytest.mark.parametrize("page", ["confirm", "unsubscribe"])
def test_nor_does_one_on_a_link_in_a_mail(log, browser, db, page):
    with mock.patch("duels.players.addresses.with_key", fail_quoting):
        assert browser.get(f"/{page}/c0ffee").status_code == 500
    assert f"Internal Server Error: /{page}/..." in log()
    assert "c0ffee" not in log()


def test_an_error_that_quotes_a_password_is_logged_without_it(log, browser):
    with mock.patch.object(accounts, "sign_in", fail_quoting):
        assert browser.post("/login", {"username": "ada", "password": PASSWORD}).status_code == 500
    assert "in fail_quoting" in log()
    assert log().endswith("ValueError\n")
    assert PASSWORD not in log()


def test_an_error_that_quotes_a_hidden_game_is_logged_without_it(log, browser, ada):
    ada.start(duel := ada.open())
    game = ada.act(duel, "deal", bets=[1_230, 0, 0])
    with mock.patch.object(games, "act", side_effect=ValueError(game)):
        browser.post(
            f"/api/v1/duels/{duel}/actions", {"action": "hit"}, "application/json", headers=ada.headers
        )
    assert "ValueError" in log()
    assert "cards" in str(game)
    assert "cards" not in log()
    assert ada.token not in log()


def test_a_database_error_does_not_quote_its_row(log, ada):
    accounts.reset_password(player=ada.player, password=PASSWORD)
    seed = Seed.objects.get(duel=ada.open()).secret
    with pytest.raises(IntegrityError) as caught, transaction.atomic():
        Player.objects.update(username=None, name_key=seed)
    assert (seed[:20] in str(caught.value)) == (connection.vendor == "postgresql")
    logging.getLogger("duels").error("It failed: %s", caught.value, exc_info=caught.value)
    assert "django.db.utils.IntegrityError" in log()
    assert seed[:20] not in log()
    assert ada.player.password[:20] not in log()


def test_a_failed_task_does_not_repeat_its_error(log):
    @Celery(set_as_current=False).task(shared=False)
    def chore():
        fail_quoting(PASSWORD)

    chore.apply()
    assert "raised unexpected: ValueError" in log()
    assert PASSWORD not in log()


def test_a_fault_of_the_machine_keeps_its_message(log):
    logging.getLogger("duels").error("It failed.", exc_info=OSError("No space left on device"))
    assert "OSError: No space left on device" in log()
