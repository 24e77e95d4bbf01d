"""Just enough WebDriver for the distribution's own Firefox and WebKit, which Playwright cannot drive."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.helpers import eventually

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the standard's key for a reference to an element
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # so that it reaches nothing but the server, which has no name
}


class Page:
    """`send` takes a command's name in Marionette, its path in WebDriver's HTTP, and its parameters."""

    def __init__(self, send):
        self._send = send

    def goto(self, url):
        self._send("Navigate", "url", url=url)

    def evaluate(self, function):
        return self._send("ExecuteScript", "execute/sync", script=f"return ({function})()", args=[])

    def find(self, selector):
        """Waits until it is there, enabled, and under nothing else."""
        return eventually(
            lambda: self.evaluate(f"""() => {{
              const node = document.querySelector({json.dumps(selector)});
              node?.scrollIntoView({{ block: "nearest" }});
              const box = node?.getBoundingClientRect();
              const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
              return node?.contains(top) && !node.disabled ? node : null;
            }}""")
        )[ELEMENT]

    def click(self, selector):
        id = self.find(selector)
        self._send("ElementClick", f"element/{id}/click", id=id)

    def type(self, selector, text):
        id = self.find(selector)
        self._send("ElementSendKeys", f"element/{id}/value", id=id, text=text)


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path and not os.environ.get("CI"):
        pytest.skip(f"Install {names[0]} to run this test.")
    assert path, f"{names[0]} is not installed."
    return path


@contextmanager
def _running(*command, home, env=None, **options):
    """In a process group of its own, so that its children end with it."""
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **(env or {})}
    with subprocess.Popen(command, env=env, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def firefox(home):
    """Debian has no geckodriver, so this speaks Marionette, the protocol that geckodriver translates to."""
    program = _program("firefox-esr", "firefox")
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(to)});" for name, to in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("\n".join(lines))
    port_file = home / "MarionetteActivePort"
    with _running(program, "--headless", "--marionette", "--no-remote", "--profile", home, home=home):
        port = int(eventually(lambda: port_file.exists() and port_file.read_text(), seconds=120))
        with socket.create_connection(("127.0.0.1", port), 120) as link, link.makefile("rb") as answers:

            def receive():
                length = b"".join(iter(lambda: answers.read(1) or b":", b":"))
                return json.loads(answers.read(int(length)))

            def send(name, _path, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()  # its greeting
            send("NewSession", None)
            yield Page(send)


@contextmanager
def webkit(home):
    """WebKitGTK's MiniBrowser, which has no headless mode, on a screen that Xvfb makes up."""
    driver, xvfb = _program("WebKitWebDriver"), _program("Xvfb")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    screen = (xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24")
    with (
        _running(*screen, home=home, stdout=subprocess.PIPE, text=True) as x,
        _running(driver, f"--port={port}", home=home, env={"DISPLAY": f":{x.stdout.readline().strip()}"}),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as http,
    ):

        def is_listening():
            with suppress(httpx.ConnectError):
                return http.get("/status")

        def post(path, **parameters):
            answer = http.post(path, json=parameters)
            assert answer.is_success, answer.text
            return answer.json()["value"]

        eventually(is_listening)
        session = post("/session", capabilities={})["sessionId"]
        yield Page(lambda _name, path, **parameters: post(f"/session/{session}/{path}", **parameters))
