"""What a tournament's live stream reads: every match that changed, and nothing that grows with the field."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels.players import accounts
from duels.services import players
from tests.tournaments.evening import Evening, work
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tournaments.api.changes import TOURNAMENT
from tournaments.services import entries, moderation, setup
from tournaments.storage.source import StoredRows

pytestmark = pytest.mark.django_db


def version(id):
    return TOURNAMENT.stamps([id])[id]


def shown(events):
    return [json.loads(event.text.partition(b"data: ")[2]) for event in events]


@pytest.mark.parametrize("stage", [KNOCKOUT, DOUBLE, LEAGUE, SWISS], ids=lambda stage: stage["format"])
def test_a_copy_that_takes_each_change_is_always_the_list_of_matches(olga, stage):
    evening, copy, seen = Evening(olga, 5, stage), {}, 0
    while True:
        before, seen = seen, version(evening.id)
        copy |= {match["id"]: match for match in shown(TOURNAMENT.parts.changed(evening.id, before, seen))}
        pages = (TOURNAMENT.parts.listed(evening.id, start, start + 4) for start in range(0, 24, 4))
        listed = [match for page in pages for match in shown(page)]
        assert list(copy.values()) == listed == evening.all("matches")
        if not (playing := evening.playing):
            break
        evening.win(playing[0]["players"][0])


def test_an_update_reads_as_much_in_a_big_field_as_in_a_small_one(monkeypatch):
    def cost(size):
        id = setup.create(fields={"name": "Open", "stages": [SWISS]}, by=None)
        field = accounts.create_players(usernames=[f"{id}{number}" for number in range(size)])
        entries.enter(tournament_id=id, players=field, by=None)
        setup.start(tournament_id=id, by=None)
        work()
        before, sources, make = version(id), [], StoredRows.__init__
        entries.withdraw(tournament_id=id, player=field[0], by=None)
        with monkeypatch.context() as patch, CaptureQueriesContext(connection) as queries:
            patch.setattr(StoredRows, "__init__", lambda self, *of: sources.append(self) or make(self, *of))
            TOURNAMENT.events({id: version(id)})
            [_forfeited] = TOURNAMENT.parts.changed(id, before, version(id))
        return len(queries), sum(len(source.loaded) for source in sources)

    assert cost(4) == cost(60)


def test_an_erased_players_matches_are_sent_with_the_tournament_for_a_while(olga, monkeypatch):
    evening = Evening(olga, 2)
    evening.play_out()

    def matches():
        return shown(TOURNAMENT.events({evening.id: 1})[evening.id][None][1:])

    assert matches() == []
    moderation.erase(player=evening["p1"].player, by=None)
    assert matches() == evening.all("matches")
    monkeypatch.setattr(players, "LATELY", 1)
    Evening(olga, [], start=False)
    assert matches() == []
