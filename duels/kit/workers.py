"""The processes in which a comparison runs strategies.

They are spawned on every system, so this file is imported before Django is set up, and can use no model.
"""

import io
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import django


@contextmanager
def pool(processes: int) -> Iterator[ProcessPoolExecutor]:
    os.environ["PYTHONHASHSEED"] = "0"  # or `hash` and the order of a set would differ from run to run
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _prepare) as executor:
        try:
            yield executor
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()  # the executor would finish its work first
            raise


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a strategy prints must not mix with the result
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # nor be lost if this process is killed
    django.setup()  # for the read gate. Nothing connects to a database


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
