import signal
import sys
from contextlib import ExitStack
from subprocess import PIPE, Popen

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves a file, and gives its path. What loading a strategy does to this process is undone afterwards."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    handler = signal.getsignal(signal.SIGALRM)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    yield write
    signal.signal(signal.SIGALRM, handler)


@pytest.fixture
def start_bot(site):
    """Runs `duelctl` in the background, with none of the site's data and no database. It shares the log."""
    env = {name: value for name, value in site.env.items() if name != "DATABASE_URL"}
    env["DUELS_DATA_DIR"] = str(site.folder / "student")
    with ExitStack() as stack:

        def start(token, *arguments):
            options = {"cwd": site.folder, "stdout": PIPE, "stderr": stack.enter_context(site.log.open("a"))}
            # A test run in the background ignores Ctrl-C, and its children would inherit that.
            command = ["env", "--default-signal=INT", *site.program, *arguments]
            bot = Popen(command, env=env | {"DUELS_TOKEN": token}, text=True, **options)
            stack.enter_context(bot)
            stack.callback(bot.kill)
            return bot

        yield start
    assert not list(site.folder.glob("student/*.sqlite3"))
