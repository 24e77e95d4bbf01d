"""How a view asks to be served: by which pool of threads, and with how large a body. `config.asgi` obeys."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, Literal, NamedTuple

from django.conf import settings
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

Pool = Literal["play", "table", "passwords", "reviews", "downloads", "general"]


class Serving(NamedTuple):
    """A class of view sets it as its `serving`. A function takes it from `served`."""

    pool: Pool = "general"
    max_body_bytes: int = settings.MAX_BODY_BYTES
    too_large: str = ""  # for a person who uploads a file, in place of the API's problem


GENERAL = Serving()
PLAY = Serving("play")  # a move, for which a clock is running
TABLE = Serving("table")  # what it takes to get back to a table: its page, its files and its streams
PASSWORDS = Serving("passwords")  # a POST hashes one, which takes a third of a second
PROVIDER = Serving("passwords", max_body_bytes=0)  # a GET waits for the sign-in provider
REVIEWS = Serving("reviews")


class Download(StreamingHttpResponse):
    """A file of any size. Each chunk is made once the client has taken the last, and holds no transaction."""

    def __init__(self, chunks: Iterator[bytes], content_type: str, *, filename: str) -> None:
        disposition = content_disposition_header(True, filename) or ""
        # The second keeps nginx from fetching it all, for a client who may never take it.
        headers = {"Content-Disposition": disposition, "X-Accel-Buffering": "no"}
        super().__init__(chunks, content_type, headers=headers)


def served(serving: Serving) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(view: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(view)
        def declared(*args: Any, **kwargs: Any) -> Any:
            return view(*args, **kwargs)

        vars(declared)["serving"] = serving
        return declared

    return decorate


def serving_of(view: Callable[..., Any], method: str) -> Serving:
    declared: Serving = getattr(
        view, "serving", getattr(getattr(view, "view_class", None), "serving", GENERAL)
    )
    return GENERAL if declared == PASSWORDS and method != "POST" else declared
