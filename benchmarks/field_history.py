"""A Swiss played by the pure rules with random results, and paused before its last round is paired.

python -m benchmarks.field_history FILE [--players 2000]

A big one takes minutes and needs no database, so it can be saved ahead for `benchmarks.field --history FILE`.
"""

import argparse
import gc
import pickle
from datetime import UTC, datetime
from functools import reduce
from pathlib import Path
from random import Random

from benchmarks.harness import Report, sized, timed
from duels.rules.events import Note
from tournaments.rules import commands, director, events
from tournaments.rules.definition import MAX_GROUP, MAX_PLAYERS
from tournaments.rules.parsing import parse
from tournaments.rules.tournament import evolve

ID = "lastround"
DAY_SECONDS = 24 * 60 * 60


def definition(format, size):
    stages = [{"format": format}]
    if format == "round_robin":
        stages = [{"format": format, "groups": -(-size // MAX_GROUP), "advance": 1}, {"format": "swiss"}]
    return {"name": "Open", "stages": stages, "max_players": size, "start_seconds": DAY_SECONDS}


def player_ids(size):
    """A new site's first account is the bystander's."""
    return tuple(range(2, 2 + size))


def play(size):
    now, rng = datetime.now(UTC), Random(1)
    history = [events.TournamentCreated(ID, now, parse(definition("swiss", size)), None, None)]
    t = evolve(None, history[0])

    def do(command):
        decided = director.decide(t, command, now)
        reduce(evolve, decided, t)
        history.extend(decided)

    def report(duel):
        return commands.DuelReport(duel, tuple(rng.randrange(9_000, 11_000, 100) for _ in range(2)))

    do(commands.Enter(player_ids(size), by_staff=True))
    do(commands.Start(player_ids(size)))
    for round in range(1, t.stage.rounds):
        duels = tuple(f"r{round:02}d{number:08}" for number in range(size // 2))
        do(commands.PairRound())
        do(commands.OpenDuels(duels))
        do(commands.Record(tuple(map(report, duels))))
    do(commands.Pause(Note("")))
    return history


def load(file, size):
    history = pickle.loads(file.read_bytes())
    assert history[0].definition.max_players == size, f"{file} is for a field of another size."
    return history


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--players", type=int, default=sized(MAX_PLAYERS, tiny=140))
    options = parser.parse_args()
    gc.disable()  # it would walk millions of events again and again
    seconds, history = timed(lambda: play(options.players))
    options.file.write_bytes(pickle.dumps(history))
    Report().figure(f"Playing {len(history):,} events", seconds, "s")


if __name__ == "__main__":
    main()
