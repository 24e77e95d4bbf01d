"""Following every subject as a poller that is told does, to catch a change that nobody announces."""

from ledger import changes, clock, projections
from tests.simulation import invariants
from tournaments.api.changes import TOURNAMENT
from tournaments.api.live import ME, duel_live


def require_them(monkeypatch):
    """In the simulations that follow. Gives a list that grows with each change that was rightly announced."""
    heard, known, announced, check_news = set(), {}, [], invariants.check_news

    def check(world):
        grown = check_news(world)
        watched = {
            ME: world.players,
            duel_live.DUEL: world.history.duels,
            TOURNAMENT: world.history.tournaments,
        }
        for source, ids in watched.items():
            for id, stamp in source.stamps(list(ids)).items():
                before = known.get((source, id), stamp)
                if stamp != before:
                    topics, until = source.interest(id, before)
                    is_told = heard & {changes.EVERYTHING, *topics} or (until and until <= clock.now())
                    assert is_told, f"nobody announced that {id} went from {before} to {stamp}"
                    announced.append(id)
                known[source, id] = stamp
        heard.clear()
        return grown

    monkeypatch.setattr(changes, "announce", heard.update)
    monkeypatch.setattr(projections, "announce", heard.update)
    monkeypatch.setattr(invariants, "check_news", check)
    return announced
