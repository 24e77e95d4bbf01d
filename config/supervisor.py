"""Keeping `serve`'s processes running, and stopping them all together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from config.processes import STOP_SECONDS, SUPERVISED, WAKE_SECONDS

RESTART_SECONDS = 1
MAX_RESTART_SECONDS = 8
FROZEN_SECONDS = 5
logger = logging.getLogger(__name__)


class Child:
    def __init__(self, *arguments: str, keep_open: Sequence[int] = (), env: Mapping[str, str] = {}) -> None:
        self.arguments = arguments
        self._keep_open = keep_open
        self._env = env
        self._restart_seconds = RESTART_SECONDS
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        self._frozen_since: float | None = None
        root = str(Path(__file__).resolve().parent.parent)
        python_path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            # -P: a `config` in the working folder must not be taken for ours.
            [sys.executable, "-P", "-m", "config", *self.arguments],
            env={**os.environ, **self._env, SUPERVISED: "1", "PYTHONPATH": python_path},
            stdin=subprocess.PIPE,
            pass_fds=self._keep_open,
            start_new_session=True,  # Ctrl-C reaches the supervisor alone, which stops each in good order
        )

    def revive(self) -> None:
        if self.process.returncode is None:
            self._look()
        elif (seconds := time.monotonic() - self._started) > self._restart_seconds:
            # One that keeps crashing is started less and less often, which leaves the cores to the rest.
            was_steady = seconds > MAX_RESTART_SECONDS + RESTART_SECONDS
            longer = min(2 * self._restart_seconds, MAX_RESTART_SECONDS)
            self._restart_seconds = RESTART_SECONDS if was_steady else longer
            self._restart()

    def _look(self) -> None:
        """As `poll`, which cannot see that a process is frozen, perhaps with a lock that the rest need."""
        changed, status = os.waitpid(self.process.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
        if changed and (os.WIFEXITED(status) or os.WIFSIGNALED(status)):
            self.process.returncode = os.waitstatus_to_exitcode(status)
        elif changed:
            self._frozen_since = time.monotonic() if os.WIFSTOPPED(status) else None
        elif self._frozen_since and time.monotonic() - self._frozen_since > FROZEN_SECONDS:
            logger.warning("The %s process is frozen. Killing it.", self.arguments[0])
            self._frozen_since = None
            self.process.kill()

    def _restart(self) -> None:
        name, code = self.arguments[0], self.process.returncode
        logger.warning("The %s process ended with code %d. Starting it again.", name, code)
        assert self.process.stdin
        self.process.stdin.close()
        try:
            self._start()
        except OSError as error:  # such as no memory, which is no reason to stop those that run
            logger.error("Cannot start the %s process: %s", name, error)


class Supervisor:
    def __init__(self) -> None:
        self.children: list[Child] = []
        self._stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respects nohup
                signal.signal(number, lambda *_: self._stopping.set())

    def run(self) -> None:
        try:
            while not self._stopping.is_set():
                time.sleep(WAKE_SECONDS)
                for child in self.children:
                    child.revive()
        finally:
            self._stop()

    def _stop(self) -> None:
        for child in self.children:
            child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self.children:
            try:
                child.process.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.process.kill()
                child.process.wait()
