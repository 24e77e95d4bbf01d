"""Calling a server's API, patiently: every call that a bot makes is safe to send again."""

import math
import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import requests
from django.utils.http import parse_http_date_safe

from duels.kit.errors import KitError

PREFIX = "/api/v1"
FIRST_ANSWER_SECONDS = 15  # after that, a server that has never answered is taken for a wrong address
_TIMEOUTS = (5, 35)  # to connect, and of silence: a live stream has a ping every 15 seconds
_BUSY = (408, 429, 502, 503, 504)


class Refused(Exception):
    """The server answered with an error that waiting a moment would not cure."""

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem["detail"])
        self.code: str = problem["code"]
        self.game: dict[str, Any] | None = problem.get("game")


class Client:
    """For one thread."""

    def __init__(self, url: str, token: str, say: Callable[[str], None]) -> None:
        self.url, self._token, self._say = _site(url), token, say
        self._session = requests.Session()
        self._session.auth = self._sign  # as a plain header, a .netrc file would replace it
        self._give_up_at = math.inf

    def sign_in(self) -> str:
        """The bot's username."""
        self._give_up_at = time.monotonic() + FIRST_ANSWER_SECONDS
        try:
            return str(self.get("/me")["username"])
        except (Refused, LookupError, TypeError) as error:
            why = f" {error}" if isinstance(error, Refused) else ""
            raise KitError(f"{self.url} does not answer as a duels server. Check --url.{why}") from None

    def get(self, path: str) -> Any:
        return _body(self._send("GET", path))

    def post(self, path: str, body: dict[str, Any] | None = None) -> Any:
        return _body(self._send("POST", path, json=body))

    def get_all(self, path: str) -> Iterator[Any]:
        page = self.get(path)
        yield from page["results"]
        if page["next"]:
            yield from self.get_all(page["next"].partition(PREFIX)[2])

    def events(self, path: str) -> Iterator[str]:
        """The name of each event of a live stream, which is opened again whenever it ends."""
        while True:
            with suppress(requests.RequestException, Refused), self._send("GET", path, stream=True) as stream:
                for line in stream.iter_lines(chunk_size=None):
                    if line.startswith(b"event:"):
                        yield line.removeprefix(b"event:").strip().decode()
            time.sleep(_pause())

    def _send(self, method: str, path: str, **options: Any) -> requests.Response:
        last_trouble = None
        while True:
            try:
                response = self._session.request(
                    method, self.url + PREFIX + path, timeout=_TIMEOUTS, allow_redirects=False, **options
                )
            except requests.RequestException as error:
                trouble, seconds = f"Cannot reach {self.url}: {_root_cause(error)}.", _pause()
                if time.monotonic() > self._give_up_at:
                    raise KitError(f"{trouble} Check --url, and that the server is running.") from None
            else:
                self._give_up_at = math.inf
                if response.status_code not in _BUSY:
                    if last_trouble:
                        self._say("The server answers again.")
                    return self._accepted(response)
                trouble, seconds = f"The server is busy ({response.status_code}).", _retry_after(response)
                response.close()
            if trouble != last_trouble:
                self._say(f"{trouble} Trying again in {seconds:.0f} s.")
            last_trouble = trouble
            time.sleep(seconds)

    def _accepted(self, response: requests.Response) -> requests.Response:
        if response.status_code == 401:
            raise KitError(f"{self.url} refuses the token in DUELS_TOKEN. It is wrong, or no longer valid.")
        if response.is_redirect:
            raise KitError(f"{self.url} redirects to {response.headers['Location']}. Check --url.")
        if not response.ok:
            is_problem = response.headers.get("Content-Type") == "application/problem+json"
            raise Refused(_body(response)) if is_problem else _not_the_api(response)
        return response

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def _site(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.query:
            return url.rstrip("/").removesuffix(PREFIX)
    raise KitError(f"--url must be a server's address, such as http://127.0.0.1:8000, not {url!r}.")


def _body(response: requests.Response) -> Any:
    try:
        return response.json()
    except requests.JSONDecodeError:
        raise _not_the_api(response) from None


def _not_the_api(response: requests.Response) -> Refused:
    detail = f"The answer, with status {response.status_code}, is not the API's."
    return Refused({"code": "server_error", "detail": detail})


def _retry_after(response: requests.Response) -> float:
    """The server sends seconds. A proxy may send a date, or nothing."""
    given = response.headers.get("Retry-After", "")
    seconds = int(given) if given.isdecimal() else (parse_http_date_safe(given) or 0) - time.time()
    return max(seconds, _pause())


def _pause() -> float:
    """Uneven, so that a class of bots does not come back all at once."""
    return 1 + random.SystemRandom().random() / 2


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error).rstrip(".")
