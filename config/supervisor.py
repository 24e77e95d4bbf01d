"""Keeping `serve`'s processes running, and stopping them all together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from config.processes import STOP_SECONDS, SUPERVISED

RESTART_SECONDS = 1
logger = logging.getLogger(__name__)


class Child:
    def __init__(self, *arguments: str, keep_open: Sequence[int] = ()) -> None:
        self.arguments = arguments
        self._keep_open = keep_open
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        root = str(Path(__file__).resolve().parent.parent)
        python_path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            # -P: a `config` in the working folder must not be taken for ours.
            [sys.executable, "-P", "-m", "config", *self.arguments],
            env=os.environ | {SUPERVISED: "1", "PYTHONPATH": python_path},
            stdin=subprocess.PIPE,
            pass_fds=self._keep_open,
            start_new_session=True,  # Ctrl-C reaches the supervisor alone, which stops each in good order
        )

    def revive(self) -> None:
        code = self.process.poll()
        if code is not None and time.monotonic() - self._started > RESTART_SECONDS:
            logger.warning("The %s process ended with code %d. Starting it again.", self.arguments[0], code)
            assert self.process.stdin
            self.process.stdin.close()
            self._start()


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
                time.sleep(0.1)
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
