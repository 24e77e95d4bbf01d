import pytest
from django.core.management import CommandError, call_command

from duels.players.models import Player
from tests.helpers import duelctl


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DUELS_GAME_SECONDS", "0"),
        ("DUELS_START_SECONDS", "soon"),
        ("DUELS_SIGNUP", "maybe"),
        ("DUELS_PUBLIC_URL", "example.org"),
        ("DUELS_WEBHOOKS_PRIVATE", "yes"),
        ("DUELS_EMAIL_FROM", "The club"),
        ("EMAIL_URL", "imap://user:secret@127.0.0.1"),
        ("EMAIL_URL", "smtp://user:secret@127.0.0.1:port"),
        ("DATABASE_URL", "mysql://user:secret@127.0.0.1/duels"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(site, name, value):
    done = site.run("ledger", "verify", **{name: value})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert name in done.stderr
    assert "secret" not in done.stderr


@pytest.mark.slow
def test_settings_are_read_from_a_dot_env_file(site):
    (site.folder / ".env").write_text("DUELS_PUBLIC_URL=https://duels.example.org/\r\n", encoding="utf-8-sig")
    [ada] = site.duelctl("player", "create", "ada")
    assert ada["link"].startswith("https://duels.example.org/password/")


def test_creating_players_is_all_or_nothing(db):
    with pytest.raises(CommandError, match="'ADA' is taken"):
        duelctl("player", "create", "ada", "bob", "ADA")
    assert not Player.objects.filter(username__in=["ada", "bob"]).exists()


@pytest.mark.slow
def test_the_demo_can_be_run_twice(db):
    assert "The ledger is sound" in duelctl("demo")
    again = duelctl("demo", "--json")
    assert (again["tournament"]["status"], again["ledger"]["ok"]) == ("finished", True)


def test_the_migrations_are_up_to_date(db):
    assert "No changes" in duelctl("makemigrations", "--check", "--dry-run")


def test_the_openapi_schema_is_valid_and_its_page_needs_no_cdn(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/duels/{id}/actions" in client.get("/api/v1/schema").json()["paths"]
    page = client.get("/api/v1/docs").content.decode()
    assert "/static/drf_spectacular_sidecar/" in page
    assert "//" not in page
