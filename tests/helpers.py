import io
import json
import time
from contextlib import contextmanager

import pytest
from django.core.management import call_command

from duels.rules.refusals import Refusal


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code, caught.value.detail
    assert saying in caught.value.detail


def eventually(probe, seconds=60):
    """The first truthy answer. The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.05)
    return answer


def duelctl(*arguments):
    """What a command prints, run in this process. With --json, parsed."""
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()
