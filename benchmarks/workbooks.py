"""The time and memory that it takes to read or refuse a workbook of an odd shape, and a real one of 50,000.

python -m benchmarks.workbooks
"""

import os
import time
import tracemalloc

import django

from benchmarks.harness import Report, sized
from tests.tournaments import odd_workbooks

FIELD = sized(50_000, tiny=50)
VALIDATIONS = sized(99_000, tiny=99)


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from tests.tournaments.sheets import xlsx

    report = Report()
    shapes = {shape: make for shape, (make, _) in odd_workbooks.REFUSED.items()} | odd_workbooks.READ
    for shape in sized(shapes, tiny=["many parts", "the largest dimensions"]):
        measure(report, shape, shapes[shape](), seconds=2, megabytes=100)
    rules = '<dataValidation sqref="C1"/>' * VALIDATIONS
    measure(
        report,
        "just within the limits",
        odd_workbooks.book(after=f"<dataValidations>{rules}</dataValidations>"),
    )
    players = ((f"player{n}", n, f"player{n}@example.org") for n in range(1, FIELD + 1))
    measure(report, f"{FIELD:,} players", xlsx([("username", "seed", "email"), *players]))
    report.finish()


def measure(report, shape, content, *, seconds=None, megabytes=None):
    began = time.process_time()
    outcome = read(content)
    report.figure(
        f"{shape} ({len(content) / 1e3:,.0f} kB): {outcome}",
        time.process_time() - began,
        "s",
        at_most=seconds,
    )
    tracemalloc.start()  # in a second reading, since tracing slows it
    read(content)
    report.figure("  peak memory", tracemalloc.get_traced_memory()[1] / 1e6, "MB", at_most=megabytes)
    tracemalloc.stop()


def read(content):
    from duels.rules.refusals import Refusal
    from tournaments.imports import rosters

    try:
        rosters.read(content, "roster.xlsx")
    except Refusal:
        return "refused"
    return "read"


if __name__ == "__main__":
    main()
