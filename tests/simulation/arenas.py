"""What must hold in every arena, read from the ledger."""

from collections import Counter, defaultdict
from datetime import timedelta

from duels import selectors
from duels.pages.rows import past_duels
from duels.rules import events as e
from tournaments import selectors as tournaments
from tournaments.rules import events as te

MAX_UNANSWERED = 3


def check_event(history, before, event):
    """A duel's news is read before its tournament's, so that is still as the seat found it."""
    if isinstance(event, e.ClosingSet) and event.in_arena:
        t = history.tournaments[before.tournament]
        assert t.stage.arena == "open", f"a first game opened after the end of {t.id}"
        _check_may_sit(t, before.players[0])
    elif isinstance(event, e.ArenaSeatGiven):
        assert event.player not in before.players, f"someone answers their own game in {before.id}"
        assert [game.score is not None for game in before.games] == [True], f"{before.id} is answered early"
        _check_may_sit(history.tournaments[before.tournament], event.player)
    elif isinstance(event, te.DuelAssigned) and before.stage.plan.is_arena:
        players = before.matches[event.match].players
        assert history.duels[event.duel].players == players, f"{before.id} tells of an unanswered duel"


def _check_may_sit(t, player):
    assert t.status == "running", f"a seat was given while {t.id} was {t.status}"
    assert t.is_in(player), f"a seat in {t.id} was given to someone who is not entered"


def check_seats(history):
    seats = defaultdict(list)
    for duel in history.duels.values():
        for player in duel.players if duel.in_arena and duel.status != "cancelled" else ():
            seats[duel.tournament, player].append(duel)
    for (id, player), duels in seats.items():
        unanswered = sum(len(duel.players) == 1 for duel in duels)
        assert unanswered <= MAX_UNANSWERED, f"{player} has too many unanswered first games in {id}"
        most = history.tournaments[id].definition.stages[0].max_duels
        assert len(duels) <= (most or len(duels)), f"{player} has more duels than {id} allows"
        to_play = sum(duel.seat_status(player) in ("waiting", "playing") for duel in duels)
        assert to_play <= 1, f"{player} has two games to play in {id}"


def check_is_unlisted(world, duel):
    if duel.in_arena and len(duel.players) == 1:
        player = world.players[duel.players[0]]
        searches = [{}, {"status": duel.status}, {"player": player}]
        is_listed = any(selectors.search(**search).filter(id=duel.id).exists() for search in searches)
        assert not is_listed, f"the unanswered duel {duel.id} is listed"
        assert duel.id not in past_duels(player), f"the unanswered duel {duel.id} is listed"


def check_courses(world):
    history = world.history
    for t in history.tournaments.values():
        if t.stages and t.stages[0].arena:
            duels = [duel for duel in history.duels.values() if duel.in_arena and duel.tournament == t.id]
            _check_matches(t, duels, told=repr(history.events[t.id]))
            if t.stages[0].arena != "open" and t.status != "cancelled":
                _check_end(world, t, duels)
            if t.stages[0].is_closed:
                _check_table(t, duels)


def _check_matches(t, duels, told):
    matches = Counter(duel for match in t.matches.values() if match.stage == 1 for duel in match.duels)
    for duel in duels:
        if len(duel.players) == 1:
            assert duel.id not in told, f"{t.id} tells of an unanswered duel"
            assert duel.is_over or t.stages[0].arena != "cleared", f"{duel.id} has outlived its arena"
        else:
            may_have_none = duel.voided or t.stages[0].arena != "cleared"
            assert matches[duel.id] == 1 or (may_have_none and not matches[duel.id]), (
                f"the answered duel {duel.id} has {matches[duel.id]} matches"
            )


def _check_end(world, t, duels):
    ends_at = t.stages[0].ends_at
    assert not world.downtime.covers(ends_at), f"{t.id} ended in a gap"
    for duel in duels:
        assert duel.opened_at < ends_at, f"a first game opened after the end of {t.id}"
        if duel.status == "cancelled" and duel.games and not duel.voided:
            owed = max(ends_at, duel.games[0].ended_at) + timedelta(seconds=duel.rules.start_seconds)
            assert duel.ended_at >= owed, f"the first game of {duel.id} lapsed early"


def _check_table(t, duels):
    """The stored table, against the duels' own results. Only a ruling is taken from the tournament."""
    ruled = {
        match.duels[0]: match
        for match in t.matches.values()
        if match.decided_by == "ruling" and match.stage == 1
    }
    results, scores = Counter(), defaultdict(list)
    for duel in duels:
        ruling = ruled.get(duel.id)
        winner = (ruling or duel).winner
        for player in duel.players if ruling or duel.status == "finished" else ():
            results[player, "wins" if winner == player else "losses" if winner else "draws"] += 1
            if (not ruling or ruling.results) and (score := duel.score_of(player)) is not None:
                scores[player].append(score)
    for line in tournaments.state(t.id).stages[0].table:
        own = scores[line.player]
        expected = [*(results[line.player, name] for name in ("wins", "draws", "losses")), sum(own), len(own)]
        found = [line.wins, line.draws, line.losses, line.score_sum, line.scores]
        assert found == expected, (
            f"the table of {t.id} has {found} for {line.player}, and its duels {expected}"
        )
