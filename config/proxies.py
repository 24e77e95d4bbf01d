"""Who a request is from, and whether it came by https. Settled once, before anything else looks."""

import functools
import ipaddress
import re
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")
_LONGEST = 64


def client(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        peer = meta.get("REMOTE_ADDR", "")
        meta["REMOTE_ADDR"] = _forwarded_for(meta.get("HTTP_X_FORWARDED_FOR", "")) or _address(peer) or peer
        meta["wsgi.url_scheme"] = _scheme(meta.get("HTTP_X_FORWARDED_PROTO", ""))
        return get_response(request)

    return middleware


def _forwarded_for(header: str) -> str | None:
    """Each proxy appends whom it heard from. Anything further left is the client's own invention."""
    hops = header.split(",")
    return _address(hops[-settings.PROXIES].strip()[:_LONGEST]) if 0 < settings.PROXIES <= len(hops) else None


@functools.lru_cache(maxsize=4_096)
def _address(text: str) -> str | None:
    """An IPv6 address stands for its /64, since one subscriber has the whole of it."""
    if match := _WITH_PORT.fullmatch(text):
        text = match[1] or match[2]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
    return str(address)


def _scheme(header: str) -> str:
    """We never see TLS ourselves. Unless a proxy says, trust the public URL, or redirects would loop."""
    said = header.partition(",")[0].strip().lower()
    if settings.PROXIES and said in ("http", "https"):
        return said
    return "https" if settings.IS_HTTPS else "http"
