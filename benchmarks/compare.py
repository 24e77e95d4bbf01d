"""`duelctl bot compare` on two simple strategies, from the command's start to its end."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Report, sized, timed
from tests.duels.kit.strategies import flat

DUELS = sized(10_000, tiny=20)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processes", type=int, default=2)
    processes, report = parser.parse_args().processes, Report()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"flat-{bet}.py") for bet in (500, 100)]
        for file, bet in zip(files, (500, 100), strict=True):
            file.write_text(flat(bet))
        options = f"--duels {DUELS} --seed 1 --processes {processes} --json".split()
        command = [sys.executable, "-m", "config", "bot", "compare", *files, *options]
        env = os.environ | {"DUELS_DATA_DIR": folder}
        seconds, printed = timed(lambda: subprocess.check_output(command, env=env))
    played = sum(json.loads(printed)[outcome] for outcome in ("wins", "draws", "losses"))
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    report.figure(f"{played:,} duels in {processes} processes", seconds, "s", at_most=30)
    report.figure("  processor time", used.ru_utime + used.ru_stime, "s")
    report.finish()


if __name__ == "__main__":
    main()
