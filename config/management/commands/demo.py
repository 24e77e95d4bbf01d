from typing import Any

from django.core.management.base import CommandError

from duels.management.base import DuelsCommand
from duels.services import bots
from ledger.verify import Report, verify_streams
from tournaments import selectors
from tournaments.exports import drawing
from tournaments.services import entries, progress, setup

PLAYERS = 8


class Command(DuelsCommand):
    help = "Play a small knockout with bots, then print its bracket and a check of its ledger."
    example = "demo"

    def run(self, **_: Any) -> None:
        fields = {"name": "Demo Cup", "entry": "staff", "stages": [{"format": "single_elimination"}]}
        tournament_id = setup.create(fields=fields, by=None)
        entries.fill_with_bots(tournament_id=tournament_id, count=PLAYERS, by=None)
        setup.start(tournament_id=tournament_id, by=None)
        while (
            selectors.tournament(tournament_id).status == "running"
        ):  # as the worker would, if there is none
            progress.step(tournament_id)
            bots.take_turns(paced=False)

        tournament, matches = (
            selectors.tournament(tournament_id),
            selectors.matches(selectors.state(tournament_id)),
        )
        report = Report()
        verify_streams([tournament_id, *(duel for match in matches for duel in match.duels)], report)
        data = {"tournament": tournament, "matches": matches, "ledger": report.as_json()}
        self.show(data, *drawing.stage(matches), f"Champion: {tournament.champion}", report.summary())
        if report.faults:
            raise CommandError(report.faults[0])
