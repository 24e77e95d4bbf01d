"""What the benchmarks share: a throwaway site, and a report that holds each figure against its target."""

import multiprocessing
import os
import pkgutil
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path

import django

IS_TINY = os.environ.get("BENCHMARK_SIZE") == "tiny"  # only to show that it runs, so no figure is judged


def sized(real, *, tiny):
    return tiny if IS_TINY else real


@contextmanager
def new_site():
    """A new data folder and database, which this process's own Django uses too."""
    from tests.server import Site

    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        # Only this process, which sets the scene, is free of the limits.
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="config.settings", DUELS_RATE_LIMITS="off")
        django.setup()
        from django.db import connection

        from ledger import schema

        schema.migrate()
        print(f"On {connection.display_name}, with {os.cpu_count()} cores")
        try:
            yield site
        finally:
            connection.close()


def beside(site, name):
    """Another new site, on the same kind of database."""
    other = type(site)(site.folder / name)
    other.env["DUELS_RATE_LIMITS"] = "on"  # it would inherit this process's setting
    return other


class Child:
    """An object of the class named, in a process of its own, on a new site or else on this process's."""

    def __init__(self, name, *arguments, on_new_site=True):
        processes = multiprocessing.get_context("spawn")
        self.pipe, theirs = processes.Pipe()
        self.process = processes.Process(target=_obey, args=(theirs, name, arguments, on_new_site))
        self.process.start()
        theirs.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pipe.close()
        self.process.join()

    def begin(self, method, *arguments):
        self.pipe.send((method, arguments))

    def finish(self):
        return self.pipe.recv()

    def do(self, method, *arguments):
        self.begin(method, *arguments)
        return self.finish()


def _obey(pipe, name, arguments, on_new_site):
    with redirect_stdout(None), new_site() if on_new_site else nullcontext(django.setup()):
        subject = pkgutil.resolve_name(name)(*arguments)  # imported only now that Django is set up
        while True:
            try:
                method, arguments = pipe.recv()
            except EOFError:
                return
            pipe.send(getattr(subject, method)(*arguments))


def timed(work):
    """Seconds taken, and the result."""
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def busy_seconds(process):
    """The processor time that a psutil process has used so far, without its children's."""
    times = process.cpu_times()
    return times.user + times.system


def percentile(values, percent):
    if len(values) == 1:  # a tiny run may have no more, and `quantiles` needs two
        return values[0]
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


class Report:
    def __init__(self):
        self.missed = False

    def figure(self, name, value, unit="", *, at_most=None, at_least=None):
        verdict = ""
        if not IS_TINY and (at_most is not None or at_least is not None):
            met = value <= at_most if at_most is not None else value >= at_least
            target = f"at most {at_most:,}" if at_most is not None else f"at least {at_least:,}"
            verdict = f"({target}: {'met' if met else 'MISSED'})"
            self.missed |= not met
        print(f"{name:<62}{value:>12,.{0 if abs(value) >= 100 else 2}f} {unit:<9}{verdict}", flush=True)

    def finish(self):
        sys.exit(1 if self.missed else 0)
