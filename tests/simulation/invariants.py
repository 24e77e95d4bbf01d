"""What must hold whatever happens. Each check reads the ledger, and trusts no service's word."""

from collections import Counter
from functools import partial

from django.conf import settings

from duels import selectors
from duels.models import Outage, Seed, Tally
from duels.rules import events as e
from duels.rules.game import Move
from duels.rules.refusals import Refusal
from duels.rules.span import Span
from ledger.models import FeedItem
from ledger.store import NoSuchStream
from ledger.verify import verify
from tests.simulation import arenas, leagues
from tests.simulation.downtime import MAX_SLIP
from tests.tournaments.proofs import proof_of, prove
from tournaments.models import Slot, Tournament
from tournaments.rules import events as te


def check_news(world):
    """Returns the streams that have grown since the last time."""
    history = world.history
    grown = history.catch_up(partial(_check_event, world))
    for id in grown:
        if duel := history.duels.get(id):
            _check_endings(duel, history.events[id])
            if world.maybe(0.3):  # looking is slow
                _check_first_game_is_hidden(world, duel)
                arenas.check_is_unlisted(world, duel)
    if grown:
        for t in history.tournaments.values():
            _check_matches(history, t)
            _check_entries(t)
        arenas.check_seats(history)
    return grown


def check_everything(world):
    _check_acknowledged_actions(world)
    _check_ratings(world.history)
    _check_slots(world)
    _check_feed(world.history)
    _check_full_time(world)
    _check_outages_cost_nothing(world)
    arenas.check_courses(world)
    leagues.check_closings(world)
    live = {duel.id for duel in world.history.live_duels}
    live |= {t.id for t in world.history.tournaments.values() if t.status == "open"}
    assert set(Seed.objects.values_list("duel", flat=True)) == live, "a secret seed is lost or left over"


def check_ledger():
    faults = verify().faults
    assert not faults, f"the ledger has faults: {faults}"
    for id in Tournament.objects.values_list("id", flat=True):
        proved = prove(proof_of(id))
        assert proved.decided_again == proved.last.version


def _check_event(world, before, event, at):
    arenas.check_event(world.history, before, event)
    leagues.check_event(world.history, before, event, at)
    if isinstance(event, e.ActionTaken):
        game = before.games[-1]
        deadline = min(clock.until for clock in (game.clock, game.away) if clock)
        assert at < deadline, f"an action was accepted too late in {before.id}"
        action = (before.id, event.player, game.step, Move(event.action, event.bets))
        is_bot = world.players[event.player].is_bot
        assert is_bot or action in world.sent, f"the ledger has an action that nobody sent: {action}"
    elif isinstance(event, e.GameStarted):
        is_first_in_arena = before.in_arena and not before.games
        spans = [before.window] if is_first_in_arena else filter(None, [before.window, before.closing])
        assert at < max(span.until for span in spans), f"a start was accepted too late in {before.id}"
    elif isinstance(event, e.ClockRanOut):
        assert at >= event.clock.until, f"a game was ended early in {before.id}"
    elif isinstance(event, e.StartMissed):
        assert at >= event.window.until, f"a start window was ended early in {before.id}"
    elif isinstance(event, te.DuelAssigned) and not before.stage.plan.is_arena:  # whose duels come first
        assert before.status == "running", f"a duel opened while {before.id} was {before.status}"


def _check_endings(duel, events):
    once = (e.GameEnded, e.PenaltyApplied, e.DuelFinished, e.DuelRated, e.RatingReversed, e.SeedRevealed)
    seen = Counter((type(event), getattr(event, "player", None)) for event in events if type(event) in once)
    assert set(seen.values()) <= {1}, f"something ended or was charged twice in {duel.id}: {seen}"


def _check_first_game_is_hidden(world, duel):
    if duel.is_over or not duel.games:
        return
    name = world.players[duel.first].username
    viewer = world.rng.choice([None, world.operator.pk, *(p for p in duel.players if p != duel.first)])
    look = world.rng.choice(
        [
            partial(selectors.game, username=name, viewer=viewer),
            selectors.ledger,
            selectors.replay,
            selectors.review,
        ]
    )
    try:
        leak = look(duel_id=duel.id)
    except Refusal as refusal:
        leak = refusal.code != "hidden"
    except NoSuchStream:
        leak = not duel.is_unanswered
    [shown] = selectors.duels([duel.id])
    assert not any([leak, shown.result, shown.server_seed]), f"the first game of {duel.id} shows"


def _check_matches(history, t):
    busy = Counter(player for match in t.matches.values() if match.open_duel for player in match.players)
    if busy and not t.stage.plan.is_arena:  # where a leaver's duels go on
        may_overlap = t.stage.plan.round_seconds and not t.stage.plan.is_knockout
        assert may_overlap or set(busy.values()) == {1}, f"someone is in two matches of {t.id} at once"
        assert not t.is_under_way or all(map(t.is_in, busy)), f"someone who is out of {t.id} is still playing"
    for match in t.matches.values():
        assert set(match.duels) <= history.duels.keys(), f"{t.id}-{match.key} has a duel that never opened"
        for result in match.results:
            duel = history.duels[result.duel]
            assert duel.status == "finished", f"{t.id}-{match.key} counts {duel.id}, which is {duel.status}"
            assert result.scores == tuple(map(duel.score_of, match.players)), f"{duel.id} is misrecorded"


def _check_entries(t):
    statuses = Counter(entry.status for entry in t.entries.values())
    free = t.definition.capacity - statuses["entered"]
    assert free >= 0, f"{t.id} has more players than places"
    assert not (t.status == "open" and free and statuses["waiting"]), (
        f"someone waits for a free place in {t.id}"
    )


def _check_acknowledged_actions(world):
    taken = Counter(
        (id, event.player, event.step, Move(event.action, event.bets))
        for id in world.history.duels
        for event in world.history.events[id]
        if isinstance(event, e.ActionTaken)
    )
    for action in world.acknowledged:
        assert taken[action] == 1, f"an acknowledged action is in the ledger {taken[action]} times: {action}"


def _check_ratings(history):
    mu, sigma = Counter(), Counter()
    for event in history.of_type(e.DuelRated, e.RatingReversed, e.RatingRefunded):
        for change in event.changes:
            mu[change.player] += change.mu
            sigma[change.player] += change.sigma
    stored = {tally.player_id: (tally.mu_change, tally.sigma_change) for tally in Tally.objects.all()}
    for player in stored.keys() | mu.keys():
        assert stored.get(player) == (mu[player], sigma[player]), f"the rating of {player} is not its changes"
    for duel in history.duels.values():
        assert duel.status == "finished" or not duel.rating_changes, f"{duel.id} is {duel.status} but rated"
        t = history.tournaments.get(duel.tournament)
        assert not t or t.definition.rated or not duel.rating_changes, (
            f"{duel.id} is rated, but {t.id} is not"
        )


def _check_feed(history):
    results = FeedItem.objects.filter(type="duel.finished").values_list("stream", flat=True)
    finished = [
        id for id in history.duels for event in history.events[id] if isinstance(event, e.DuelFinished)
    ]
    assert sorted(results) == sorted(finished), "a result is not in the feed exactly once"
    unanswered = [duel.id for duel in history.duels.values() if duel.is_unanswered]
    assert not FeedItem.objects.filter(stream__in=unanswered).exists(), "the feed tells of an unanswered game"


def _check_slots(world):
    created = [event for event in world.history.of_type(te.TournamentCreated) if event.schedule]
    # A slot is one row, and moves with its tournament when the schedule is edited.
    slots = Slot.objects.exclude(tournament=None).values_list("schedule_id", "tournament")
    assert sorted(slots) == sorted((e.schedule, e.tournament) for e in created), "a slot made two tournaments"


def _check_full_time(world):
    """Against the gaps that the simulation made, in case the server missed one."""
    for duel in world.history.duels.values():
        clocks = [
            (miss.player, _time_to_start(duel, miss), duel.rules.start_seconds) for miss in duel.no_shows
        ]
        for game in (game for game in duel.games if game.ran_out):
            seconds = duel.rules.game_seconds if game.end == "timeout" else settings.AWAY_SECONDS
            clocks.append((game.player, game.ran_out, seconds))
        for player, clock, seconds in [] if duel.voided else clocks:
            usable = world.downtime.usable_seconds(clock, is_bot=world.players[player].is_bot)
            assert usable >= seconds, f"{player} did not have their full time in {duel.id}: {usable} s"
    for t in world.history.tournaments.values():
        events = world.history.events[t.id]
        if any(isinstance(event, te.PlayerDropped) for event in events):
            *_, planned = (event.definition for event in events if hasattr(event, "definition"))
            opened_at = max(planned.check_in_opens_at, t.created_at)
            usable = world.downtime.usable_seconds(Span(opened_at, t.definition.starts_at))
            seconds = (planned.starts_at - opened_at).total_seconds()
            assert usable >= seconds, f"check-in did not have its full time in {t.id}: {usable} s"


def _time_to_start(duel, miss):
    """A league's no-show may be recorded with only the moment of the closing."""
    if not duel.closing:
        return miss.window
    return Span(duel.games[0].ended_at if duel.games else duel.opened_at, miss.window.until)


def _check_outages_cost_nothing(world):
    declared = Outage.objects.filter(time_given_back=False)
    outages = [Span(outage.since + MAX_SLIP, outage.until - MAX_SLIP) for outage in declared]
    for t in world.history.tournaments.values():
        for result in (result for match in t.matches.values() for result in match.results):
            clocks = world.history.duels[result.duel].clocks_run_out
            is_hit = any(outage.overlaps(clock) for outage in outages for clock in clocks)
            assert not is_hit, f"{t.id} counts {result.duel}, in which a clock ran out across an outage"
