"""A client of one event stream, on a real server."""

import json
import threading
from contextlib import suppress

import httpx

from tests.api import PREFIX
from tests.helpers import eventually


class Listener:
    def __init__(self, api, path, headers=None):
        self.raw, self.ended, self._taken = b"", False, 0
        request = api.site.http.build_request(
            "GET", api.site.url + PREFIX + path, headers=headers or api.headers
        )
        self.response = api.site.http.send(request, stream=True)
        assert self.response.status_code == 200, self.response.read()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(httpx.TransportError):
            for chunk in self.response.iter_raw():
                self.raw += chunk
            self.ended = True  # properly, and not by a broken connection
        self.response.close()

    @property
    def blocks(self):
        """All that has come whole, but for comments and pings."""
        whole = self.raw.split(b"\n\n")[:-1]
        return [block for block in whole if not block.startswith((b":", b"event: ping"))]

    @property
    def events(self):
        fields = (block.decode().split("\n") for block in self.blocks[1:])
        return [
            (name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in fields
        ]

    def next(self, name):
        """The data of the very next event, which must have this name."""
        [(found, data)] = eventually(lambda: self.events[self._taken : self._taken + 1])
        self._taken += 1
        assert found == name, data
        return data

    def latest(self, name):
        return next((data for found, data in reversed(self.events) if found == name), None)
