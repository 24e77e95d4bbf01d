"""A stream begins as an ordinary request, so it is signed in, checked and refused like any other."""

from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpResponse
from rest_framework.request import Request

from duels.web.live.sign_ins import SignIn, sign_in_of
from duels.web.live.sources import Subject

CONTENT_TYPE = "text/event-stream"
WATCH = "duels.watch"  # where in the WSGI environ the router finds it; no header can have this name


class Watch(NamedTuple):
    subjects: tuple[Subject, ...]
    signed_in: SignIn | None
    address: str


def stream(request: Request, subjects: Iterable[Subject], last_event_id: int | None = None) -> HttpResponse:
    """The start of the answer. The router in `config.asgi` sends the rest, once this thread is free."""
    if request.method == "GET":
        watch = Watch(tuple(dict.fromkeys(subjects)), sign_in_of(request), request.META["REMOTE_ADDR"])
        request.META[WATCH] = watch
    # With an id, a browser that reconnects before its first event still resumes from here.
    opening = b"retry: 1000\n%s\n" % (b"" if last_event_id is None else b"id: %d\n" % last_event_id)
    return HttpResponse(opening, CONTENT_TYPE, headers={"X-Accel-Buffering": "no"})
