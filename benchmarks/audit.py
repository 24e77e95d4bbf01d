"""How fast `ledger verify` runs and in how much memory, and whether the admin stays quick on a long ledger.

python -m benchmarks.audit
"""

import json
import re
import statistics
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
from django.urls import reverse

from benchmarks.harness import Report, busy_seconds, new_site, sized, timed
from tests.server import PASSWORD

SIZES = sized((100_000, 1_000_000), tiny=(1_000, 3_000))
GROWTH = 0.01
OPENINGS = sized(5, tiny=1)
SAMPLE_SECONDS = 0.05


class Run(NamedTuple):
    seconds: float
    peak: int
    busy: float


def main():
    report = Report()
    with new_site() as site:
        from benchmarks.history import fill

        start = verify(site, 0)
        report.figure("Verifying an empty ledger, which is the command's start", start.seconds, "s")
        events, pages = 0, admin_pages()
        for size in SIZES:
            seconds, added = timed(lambda: fill(size - events))  # noqa: B023 (it is called at once)
            events += added
            report.figure(f"Writing {added:,} events of history", seconds, "s")
            measure_cores(site, events, report)
        measure_since(site, events, fill, report)
        measure_admin(site, pages, report)
    report.finish()


def measure_cores(site, events, report):
    one = verify(site, events, "--processes", 1, "--save", "checkpoint.json")
    every = verify(site, events, "--save", "checkpoint.json")
    report.figure(
        f"Verifying {events:,} events in one process", events / one.seconds, "events/s", at_least=20_000
    )
    report.figure("  for each second of its own processor time", events / one.busy, "events")
    report.figure("  peak memory", one.peak / 1e6, "MB", at_most=200)
    report.figure("On all cores", events / every.seconds, "events/s", at_least=20_000)
    report.figure("  against one process", one.seconds / every.seconds, "times")
    report.figure("  peak memory, of all its processes together", every.peak / 1e6, "MB")


def measure_since(site, events, fill, report):
    idle = verify(site, 0, "--since", "checkpoint.json")
    added = fill(round(events * GROWTH))
    since, full = verify(site, added, "--since", "checkpoint.json"), verify(site, events + added)
    report.figure("Verifying since a checkpoint, with nothing new", idle.seconds, "s")
    report.figure(f"  with {added:,} new events", since.seconds, "s")
    report.figure("  a full run on all cores instead", full.seconds, "s")
    report.figure("  against that full run", full.seconds / since.seconds, "times")
    report.figure("  peak memory", since.peak / 1e6, "MB")


def verify(site, events, *options):
    """The whole command, its start included. It must pass, and check just that many events."""
    with (site.folder / "verify.json").open("w+") as out:
        seconds, used = timed(lambda: watch(site.spawn("ledger", "verify", *options, "--json", stdout=out)))
        out.seek(0)
        found = json.load(out)
    assert (found["ok"], found["events"]) == (True, events), found
    return Run(seconds, *used)


def watch(process):
    """Its peak memory in bytes, summed with its children's, and its own processor seconds.

    Sampled, since the peak that `wait4` gives can be this process's own, inherited across the fork.
    """
    watched, peak, busy = psutil.Process(process.pid), 0, 0
    while process.poll() is None:
        with suppress(psutil.Error):
            memory = sum(each.memory_info().rss for each in (watched, *watched.children()))
            peak, busy = max(peak, memory), busy_seconds(watched)
        time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return peak, busy


def measure_admin(site, pages, report):
    from duels.models import Duel

    by_id = f"{list_of(Duel)}?q={Duel.objects.earliest('opened_at').id}"
    site.serve()
    sign_in(site)
    for name, path in (pages | {"duels searched by id": by_id}).items():
        times = [open_page(site, path) for _ in range(OPENINGS)]
        report.figure(f"Admin, {name}: slowest", max(times), "ms", at_most=300)
        report.figure("  median", statistics.median(times), "ms")


def sign_in(site):
    from duels.players.models import Player

    Player.objects.create_superuser("olga", PASSWORD)
    url = f"{site.url}/admin/login/?next=/admin/"
    form = site.http.get(url, follow_redirects=True)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)[1]
    fields = {"username": "olga", "password": PASSWORD, "csrfmiddlewaretoken": token}
    assert site.http.post(form.url, data=fields).status_code == 302


def admin_pages():
    from django.contrib import admin

    from duels.models import Duel

    return {
        "/admin/": reverse("admin:index"),
        **{list_of(model): list_of(model) for model in admin.site._registry},
        "duels filtered by status": f"{list_of(Duel)}?status__exact=finished",
        "duels searched by player": f"{list_of(Duel)}?q=veteran7",
    }


def list_of(model):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


def open_page(site, path):
    seconds, answer = timed(lambda: site.http.get(site.url + path))
    assert answer.status_code == 200, (path, answer.status_code)  # not a redirect to signing in, or an error
    return seconds * 1_000


if __name__ == "__main__":
    main()
