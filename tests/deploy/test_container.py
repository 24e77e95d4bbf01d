"""The Dockerfile and the compose file, held to the product. `.ci/check-image` builds and runs them."""

import os
import re
import shlex
import tomllib
from urllib.parse import urlsplit

import pytest
from django.core.management import get_commands, load_command_class

from config import environment
from config.processes import STOP_SECONDS
from tests.deploy import container
from tests.deploy.shipped import DEPLOY

REPOSITORY = DEPLOY.parent
GUIDE = (REPOSITORY / "docs" / "containers.md").read_text()
PASSWORDS = {"POSTGRES_PASSWORD": "p@ss/word", "REDIS_PASSWORD": "5ec2e7"}


@pytest.fixture(scope="module")
def compose(tmp_path_factory):
    if not container.find_compose() and not os.environ.get("CI"):
        pytest.skip("Docker Compose is not installed")
    return lambda **settings: container.compose(tmp_path_factory.mktemp("compose"), **settings)


@pytest.fixture(scope="module")
def services(compose):
    return compose(**PASSWORDS)["services"]


def parsed(words):
    program, name, *arguments = words
    assert program == "duelctl"
    return load_command_class(get_commands()[name], name).create_parser(program, name).parse_args(arguments)


def steps(keyword):
    return [rest for found, rest in container.instructions() if found == keyword]


def test_the_image_runs_as_the_user_that_it_makes_who_is_not_root():
    uid = container.last("USER").partition(":")[0]
    assert int(uid) > 0
    assert f"useradd --uid {uid} " in " ".join(steps("RUN"))


def test_the_image_is_given_all_that_the_package_is_built_from():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    copied = {source for step in steps("COPY") for source in step.split()[:-1]}
    assert copied == {"pyproject.toml", "requirements.txt", project["project"]["readme"], *packages}


def test_the_image_keeps_its_data_in_its_volume():
    assert f"DUELS_DATA_DIR={container.last('VOLUME')}" in container.last("ENV").split()


def test_the_image_listens_where_it_is_exposed_and_checked():
    options, checked = parsed(container.command()), urlsplit(container.health_check()[-1])
    assert options.host == "0.0.0.0"
    assert options.port == checked.port == int(container.last("EXPOSE"))


@pytest.mark.django_db
def test_the_health_check_passes_on_a_site_behind_https(client, settings):
    settings.PROXIES, settings.SECURE_SSL_REDIRECT = 1, True
    checked = urlsplit(container.health_check()[-1])
    assert client.get(checked.path, headers={"Host": checked.netloc}).json() == {"status": "ok"}


def test_every_setting_that_is_named_exists():
    shipped = GUIDE + (DEPLOY / "Dockerfile").read_text() + (DEPLOY / "compose.yaml").read_text()
    read = "".join((REPOSITORY / "config" / name).read_text() for name in ("settings.py", "environment.py"))
    named = set(re.findall(r"\bDUELS_\w+|\b[A-Z_]+_URL\b", shipped))
    assert named
    assert named <= set(re.findall(r'"([A-Z_]+)"', read))


@pytest.mark.parametrize("line", re.findall(r"(?<= )duelctl [^'<`#\n]+", GUIDE))
def test_the_guides_commands_parse(line):
    assert callable(parsed(shlex.split(line)).handler)


@pytest.mark.parametrize("missing", PASSWORDS)
def test_compose_has_no_default_password(compose, missing):
    with pytest.raises(ValueError, match=f"{missing} is missing a value: set it in deploy/.env"):
        compose(**PASSWORDS | {missing: ""})


def test_compose_gives_the_site_its_own_postgresql_and_redis(services, monkeypatch, tmp_path):
    given, postgres = services["duels"]["environment"], services["postgres"]["environment"]
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    database, broker = environment.database(tmp_path, 1), urlsplit(environment.broker_url())
    assert (database["HOST"], broker.hostname) == ("postgres", "redis")
    assert (database["NAME"], database["USER"]) == (postgres["POSTGRES_DB"], postgres["POSTGRES_USER"])
    assert given["PGPASSWORD"] == postgres["POSTGRES_PASSWORD"] == PASSWORDS["POSTGRES_PASSWORD"]
    assert services["redis"]["command"][-2:] == ["--requirepass", broker.password]


def test_compose_publishes_only_the_site_and_only_on_loopback(services):
    [port] = [port for service in services.values() for port in service.get("ports", [])]
    assert (port["host_ip"], port["target"]) == ("127.0.0.1", parsed(container.command()).port)
    assert int(port["published"]) == port["target"]  # or the default public URL would be wrong


def test_compose_takes_the_guides_settings(compose):
    settings = dict(re.findall(r"^([A-Z_]+)=(\S+)$", GUIDE, re.MULTILINE))
    site = compose(**PASSWORDS, **settings)["services"]["duels"]
    assert site["environment"]["DUELS_PUBLIC_URL"] == settings["DUELS_PUBLIC_URL"]
    assert "server {host_ip}:{published};".format(**site["ports"][0]) in (DEPLOY / "nginx.conf").read_text()


def test_compose_keeps_the_images_volume_and_lets_it_stop_in_good_order(services):
    site = services["duels"]
    assert [volume["target"] for volume in site["volumes"]] == [container.last("VOLUME")]
    assert int(site["stop_grace_period"].removesuffix("s")) > STOP_SECONDS
