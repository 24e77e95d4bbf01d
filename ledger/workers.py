"""Sharing work among processes, each with its own connection to the database.

They are spawned on every system, so this file is imported before Django is set up, and can use no model.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from math import ceil
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

import django
from django.db import Error as DatabaseError
from django.db import connection

Job = TypeVar("Job")
Result = TypeVar("Result")
NICENESS = 10  # so that a server on the same machine goes first
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


class WorkerLost(Exception):
    pass


def cores() -> int:
    """Those that this process may run on, or fewer if its container has a quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # with no quota, the file says "max"
        quota, period = map(int, CPU_QUOTA.read_text().split())
        return min(count, ceil(quota / period))
    return count


def results(work: Callable[[Job], Result], jobs: Iterable[Job], processes: int) -> Iterator[Result]:
    """In the order of the jobs. A process is given its next job only when it has finished one."""
    with ExitStack() as stack:
        with _interrupts_held():
            idle = [stack.enter_context(closing(_Worker())) for _ in range(processes)]
        numbered, due = enumerate(jobs), 0
        busy: dict[_Worker, int] = {}
        done: dict[int, Result] = {}
        while True:
            while idle and (job := next(numbered, None)):
                worker = idle.pop()
                busy[worker] = job[0]
                worker.begin(work, job[1])
            if not busy:
                return
            ready = wait([worker.pipe for worker in busy])
            for worker in [worker for worker in busy if worker.pipe in ready]:
                done[busy.pop(worker)] = worker.finish()
                idle.append(worker)
            while due in done:
                yield done.pop(due)
                due += 1


class _Worker:
    """It shares no queue or lock with the others, so nothing is left waiting when it is killed."""

    def __init__(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.pipe, theirs = spawn.Pipe()
        self.process = spawn.Process(target=_serve, args=(theirs, connection.settings_dict), daemon=True)
        with theirs:
            self.process.start()

    def begin(self, work: Callable[[Job], Any], job: Job) -> None:
        with self._noticing_loss():
            self.pipe.send((work, job))

    def finish(self) -> Any:
        with self._noticing_loss():
            result = self.pipe.recv()
        if isinstance(result, DatabaseError):
            raise result
        return result

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    @contextmanager
    def _noticing_loss(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError):
            self.process.join()
            code = self.process.exitcode or 0
            how = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
            raise WorkerLost(f"A worker process {how}.") from None


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts meanwhile inherits this for good, so Ctrl-C reaches only its parent."""
    resource_tracker.ensure_running()  # the first spawn would start it, and that lets interrupts through
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, database: Mapping[str, Any]) -> None:
    django.setup()
    connection.settings_dict.update(database)
    os.nice(NICENESS)
    with suppress(EOFError, ConnectionError):  # the parent is gone
        while True:
            work, job = pipe.recv()
            try:
                pipe.send(work(job))
            except DatabaseError as error:
                pipe.send(error)
