"""docs/bots.md, followed from top to bottom with its own files and commands."""

import re
import shlex
from pathlib import Path

import pytest

from tests.helpers import duelctl, eventually

GUIDE = (Path(__file__).parents[3] / "docs/bots.md").read_text()


def blocks(*languages):
    return re.findall(rf"```(?:{'|'.join(languages)})\n(.*?)```", GUIDE, re.DOTALL)


@pytest.mark.server
def test_the_guide_leads_from_a_first_file_to_a_ladder(site, start_bot, write, monkeypatch):
    monkeypatch.chdir(site.folder)
    for name, text in zip(("mine.py", "aim.py", "ladder.toml"), blocks("python", "toml"), strict=True):
        write(name, text)
    lines = iter("".join(blocks("sh")).splitlines())
    blanks = {"--duels 1000": "--duels 5"}

    def next_command():
        line = next(lines)
        for blank, value in blanks.items():
            line = line.replace(blank, value)
        return shlex.split(line)

    def printed():
        done = site.run(*next_command()[1:])
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "of the decided duels (95% interval: " in duelctl(*next_command()[1:])
    assert len(re.findall(r"% to [\d.]+%\)", duelctl(*next_command()[1:]))) == 4 * 3
    assert duelctl(*next_command()[1:]).count(" scores ") == 2

    site.serve()
    ada, bob = site.duelctl(*next_command()[1:])
    schedule = site.duelctl(*next_command()[1:])["id"]
    blanks |= {"ADAS_TOKEN": ada["token"], "BOBS_TOKEN": bob["token"], "SCHEDULE_ID": schedule}
    blanks["http://127.0.0.1:8000"] = site.url
    for variable, _, *arguments in (next_command(), next_command()):
        start_bot(variable.removeprefix("DUELS_TOKEN="), *arguments)
    night, *_ = eventually(lambda: [t["id"] for t in site.anyone.all("/tournaments") if t["players"] == 2])
    blanks["TOURNAMENT_ID"] = night
    assert night in printed()
    printed()
    eventually(lambda: site.anyone.get(f"/tournaments/{night}")["status"] == "finished")

    assert re.findall(r"\w+-bot", printed()) in (["ada-bot", "bob-bot"], ["bob-bot", "ada-bot"])
    assert {bot["username"] for bot in site.anyone.all("/leaderboard?bots=true")} == {"ada-bot", "bob-bot"}
    assert "failed" not in site.log.read_text()
    assert list(lines) == []
