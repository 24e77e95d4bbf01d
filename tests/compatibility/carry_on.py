"""Plays on a site that an earlier release saved, from the moment it was saved. A process of its own.

python -m tests.compatibility.carry_on SITE_JSON
"""

import json
import os
import sys
from datetime import datetime
from pathlib import Path

import django
import time_machine


def carry_on(site, clock):
    # Late, since these need Django set up.
    from tests.api import Api
    from tests.tournaments.evening import Evening, wait, work
    from tournaments.models import Slot

    players = {name: Api(name, token) for name, token in site["tokens"].items()}
    Api().post("/tokens", site["password"])
    work()
    cup = Evening.of(players["olga"], site["tournament"], [])
    cup.players = players
    if cup.duel(site["duel"])["status"] != "cancelled":
        players["bob"].play(site["duel"])
    champion = cup.play_out()["champion"]
    slots = Slot.objects.count()
    wait(clock, 86_400)
    return {
        "duel": cup.duel(site["duel"])["status"],
        "champion": champion,
        "slots": Slot.objects.count() - slots,
    }


def main():
    os.environ |= {"DJANGO_SETTINGS_MODULE": "config.settings", "DUELS_PUBLIC_URL": "http://testserver"}
    django.setup()
    site = json.loads(Path(sys.argv[1]).read_text())
    with time_machine.travel(datetime.fromisoformat(site["now"]), tick=False) as clock:
        print(json.dumps(carry_on(site, clock)))


if __name__ == "__main__":
    main()
