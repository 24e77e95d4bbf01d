"""Every benchmark runs to its end at a tiny size, so that none rots. No figure is judged."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from duels.strategy.equilibrium import FILE as SOLUTION

pytestmark = pytest.mark.benchmark

ROOT = Path(__file__).parents[1]
PROGRAMS = sorted(file.stem for file in ROOT.glob("benchmarks/*.py") if '"__main__"' in file.read_text())
ARGUMENTS = {"field_history": ["history.pickle"]}
FIGURE = re.compile(r"^.{62,}  -?\d[\d,.]* ", re.MULTILINE)  # as `Report.figure` prints one
PATIENCE_SECONDS = 600


def run(folder, name, *arguments):
    """In a folder of its own, so that the user's .env is not read."""
    env = os.environ | {"BENCHMARK_SIZE": "tiny", "PYTHONPATH": str(ROOT)}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    command, log = [sys.executable, "-m", f"benchmarks.{name}", *arguments], folder / "printed.txt"
    with log.open("w") as out:
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=out, start_new_session=True)
    try:
        status = process.wait(PATIENCE_SECONDS)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # with any server that it left behind
        print(printed := log.read_text())  # pytest shows it for a test that failed
    assert status == 0
    assert FIGURE.search(printed), "It printed no figure."


def test_programs_are_told_from_their_parts():
    assert "field" in PROGRAMS
    assert "field_scene" not in PROGRAMS


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_benchmark_prints_figures_and_leaves_the_masters_solution_alone(name, tmp_path):
    solution = SOLUTION.read_bytes()
    run(tmp_path, name, *ARGUMENTS.get(name, []))
    assert SOLUTION.read_bytes() == solution


def test_a_part_of_the_field_runs_on_a_saved_history(tmp_path):
    run(tmp_path, "field_history", "history.pickle")
    run(tmp_path, "field", "--part", "swiss", "--history", "history.pickle")
