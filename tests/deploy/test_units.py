import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from config.celery import QUEUES
from tests.deploy import shipped


def test_the_target_runs_a_worker_for_every_queue():
    commands = [shipped.arguments(service) for service in shipped.services()]
    assert sorted(words[-1] for words in commands if words[0] == "worker") == QUEUES


def test_the_target_runs_a_web_server_for_every_upstream():
    commands = [shipped.arguments(service) for service in shipped.services()]
    upstreams = re.findall(r"server 127\.0\.0\.1:(\d+);", (shipped.DEPLOY / "nginx.conf").read_text())
    assert [words[-1] for words in commands if words[0] == "web"] == upstreams


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    program = str(Path(sys.executable).with_name("duelctl"))
    for unit in shipped.UNITS.iterdir():
        (tmp_path / unit.name).write_text(unit.read_text().replace(shipped.PROGRAM, program))
    names = ["duels.target", "duels-migrate.service", *shipped.services()]
    command = ["systemd-analyze", "verify", *(tmp_path / name for name in names)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    # It only warns of a misspelt setting, and also speaks of the machine's own units.
    assert (done.returncode, [line for line in done.stderr.splitlines() if "duels" in line]) == (0, [])
