"""Where the server may connect. Someone else's URL must not lead it into its own network."""

import ipaddress
import socket
from urllib.parse import urlsplit

from django.conf import settings

MAX_URL_LENGTH = 2_000
# These carry an IPv4 address in their last 32 bits: mapped, and translated by NAT64.
_CARRYING_IPV4 = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96")))
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")


class BadDestination(ValueError):
    """It never repeats more of the URL than its host, since the rest may be a secret."""


def check_url(url: str) -> None:
    host = host_of(url)
    if not settings.WEBHOOKS_PRIVATE:
        addresses_of(host)


def host_of(url: str) -> str:
    if len(url) > MAX_URL_LENGTH:
        raise BadDestination(f"A URL has at most {MAX_URL_LENGTH:,} characters.")
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("https", "http") and parts.port != 0
    except ValueError:
        is_sound = False
    if not (is_sound and parts.hostname and url.isascii() and url.isprintable() and " " not in url):
        raise BadDestination("Give a URL that begins with https:// or http://, in ASCII and with no spaces.")
    if parts.username is not None:
        raise BadDestination("The URL cannot hold a username or a password.")
    return parts.hostname


def addresses_of(host: str) -> list[str]:
    """Connect to one of these, and not to the name, which could resolve differently a moment later."""
    try:
        found = list(dict.fromkeys(resolve(host)))
    except (OSError, UnicodeError):
        raise BadDestination(f"The host {host} cannot be found.") from None
    if not settings.WEBHOOKS_PRIVATE and not all(map(is_public, found)):
        why = f"The host {host} has an address that is not public."
        raise BadDestination(f"{why} The server's operator can allow that with DUELS_WEBHOOKS_PRIVATE=on.")
    return found


def resolve(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _CARRYING_IPV4):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast
