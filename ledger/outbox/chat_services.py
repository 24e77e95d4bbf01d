"""Chat services, through Apprise. It is imported only when needed, since it takes 30 MB."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ledger.outbox import destinations
from ledger.outbox.destinations import BadDestination

LONGEST_MESSAGE = 1_900  # Discord takes 2,000 characters, and the others more
# No escape works on every service, so these become characters that only look like them.
_LOOK_ALIKES = str.maketrans(
    "@<>*_~`|[]\\#:.", "\uff20\u2039\u203a\u2217\uff3f\u223c\u02cb\u2223\uff3b\uff3d\uff3c\uff03\u2236\u2024"
)
_HARMLESS = re.compile(r"((?<=[A-Za-z0-9])_(?=[A-Za-z0-9])|(?<=[0-9]):(?=[0-9])|:(?= )|\.(?![^\W\d]))")


class Service(NamedTuple):
    name: str
    longest_message: int


def as_text(words: str) -> str:
    """A name or a title, so that it can ping nobody, and is neither markup nor a link."""
    pieces = _HARMLESS.split("".join(filter(str.isprintable, " ".join(words.split()))))
    return "".join(piece if n % 2 else piece.translate(_LOOK_ALIKES) for n, piece in enumerate(pieces))


def service_of(url: str) -> Service:
    plugin = _plugin(url)
    return Service(str(plugin.service_name), min(LONGEST_MESSAGE, plugin.body_maxlen))


def check_url(url: str) -> None:
    _check_host(_plugin(url))


def send(url: str, messages: Sequence[str]) -> int:
    """How many of them were taken, in order."""
    import apprise

    sender = apprise.Apprise()
    try:
        _check_host(plugin := _plugin(url))
    except BadDestination:
        return 0
    plugin.redirects = False
    sender.add(plugin)
    for sent, message in enumerate(messages):
        if not sender.notify(body=message, body_format=apprise.NotifyFormat.TEXT):
            return sent
    return len(messages)


def _plugin(url: str) -> Any:
    import apprise

    is_plain = len(url) <= destinations.MAX_URL_LENGTH and url.isprintable()
    plugin = apprise.Apprise.instantiate(url) if is_plain else None
    if not plugin:
        raise BadDestination("This is not an Apprise URL of a chat service, such as discord://ID/TOKEN.")
    return plugin


def _check_host(plugin: Any) -> None:
    """Most services have a fixed host. One that the URL names passes the same guard as a webhook's."""
    if "host" in plugin.template_tokens and plugin.host:
        destinations.addresses_of(plugin.host.strip("[]"))
