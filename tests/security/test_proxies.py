"""Forwarded headers count only as far as proxies are trusted, and https needs no other setting."""

import pytest
from django.test import RequestFactory

from config import proxies
from duels.players.limits import BAD_TOKENS
from duels.web.live.views import WATCH

PEER, PUBLIC = "10.0.0.1", "https://duels.example.org"


def seen(peer=PEER, **headers):
    return proxies.client(lambda request: request)(RequestFactory().get("/", REMOTE_ADDR=peer, **headers))


@pytest.mark.parametrize(
    ("trusted", "header", "address"),
    [
        (0, "192.0.2.1", PEER),
        (1, "", PEER),
        (1, "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.66,192.0.2.1, 10.0.0.2", "192.0.2.1"),
        (2, "192.0.2.66", PEER),
        (1, "192.0.2.66, unknown\0", PEER),
        (1, "192.0.2.1:5000", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "2001:DB8:1:2:3:4:5:6", "2001:db8:1:2::"),
        (1, "[2001:db8:1:2::9]:5000", "2001:db8:1:2::"),
    ],
)
def test_the_address_is_the_one_that_the_outermost_proxy_saw(settings, trusted, header, address):
    settings.PROXIES = trusted
    assert seen(HTTP_X_FORWARDED_FOR=header).META["REMOTE_ADDR"] == address


def test_a_direct_ipv6_client_counts_as_its_network():
    assert seen("2001:db8:1:2::9").META["REMOTE_ADDR"] == "2001:db8:1:2::"


@pytest.mark.parametrize("trusted", [0, 1])
def test_only_a_trusted_proxy_can_say_https(settings, trusted):
    settings.PROXIES = trusted
    assert seen(HTTP_X_FORWARDED_PROTO="https").is_secure() == bool(trusted)


def test_streams_are_capped_by_the_forwarded_address(settings, client, ada):
    settings.PROXIES = 1
    response = client.get("/api/v1/me/live", headers=ada.headers | {"X-Forwarded-For": "192.0.2.1"})
    assert response.wsgi_request.META[WATCH].address == "192.0.2.1"


@pytest.mark.server
@pytest.mark.parametrize("trusted", ["", "1"])
def test_an_https_site_is_fit_to_deploy_and_never_loops(site, trusted):
    site.env |= {"DUELS_PUBLIC_URL": PUBLIC, "DUELS_PROXIES": trusted}
    check = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (check.returncode, "(0 silenced)" in check.stdout) == (0, True), check.stderr
    site.serve()

    def get(path, scheme=None):
        headers = {"Host": "duels.example.org"} | ({"X-Forwarded-Proto": scheme} if scheme else {})
        return site.http.get(site.url + path, headers=headers)

    for page in (get("/login", "https"), get("/login")):
        assert page.status_code == 200
        assert "max-age=" in page.headers["Strict-Transport-Security"]
        assert "Secure" in page.headers["Set-Cookie"]
    assert get("/login", "http").headers.get("Location") == (f"{PUBLIC}/login" if trusted else None)
    for path in ("/healthz", "/readyz"):
        assert get(path, "http").status_code == site.http.get(site.url + path).status_code == 200
    assert site.sign_up("nina").get("/me")["username"] == "nina"  # plain http, straight to loopback


@pytest.mark.server
def test_behind_a_proxy_each_client_has_its_own_limit_whatever_it_forges(site):
    site.serve(DUELS_PROXIES=1)

    def get(forwarded_for):
        headers = {"Authorization": "Bearer unknown", "X-Forwarded-For": forwarded_for}
        return site.http.get(f"{site.url}/api/v1/me", headers=headers).status_code

    statuses = (get(f"10.0.0.{number % 250}, 192.0.2.1") for number in range(3 * BAD_TOKENS.most))
    assert 429 in statuses
    assert get("192.0.2.2") == 401
