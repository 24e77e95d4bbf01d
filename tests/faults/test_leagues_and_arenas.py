"""A league and an arena on a real server, which is killed while people play."""

from collections import defaultdict
from statistics import fmean

import pytest

from tests.faults.crowd import ArenaCrowd, LeagueCrowd
from tests.faults.rig import Rig

pytestmark = pytest.mark.server
PATIENCE_SECONDS = 600
SHORT_GAMES = {"hands": 1, "game_seconds": PATIENCE_SECONDS}
LEAGUE = {
    "name": "League",
    "cron": "* * * * *",
    "opens_minutes": 1,
    "carry_over": True,
    "promote": 1,
    "tournament": {
        "stages": [{"format": "round_robin", "groups": 3, "grouping": "tiers", "round_seconds": 4}],
        "seeding": "entry",
        "entry": "staff",
        "start_seconds": PATIENCE_SECONDS,  # which outlasts a round, so nobody is a no-show
        "rules": SHORT_GAMES,
    },
}
# A minute ago, so that the first season has its players however slow this is, and is due when serving begins.
FOUND_THE_LEAGUE = """
import datetime, time_machine
from duels.players import accounts
from tournaments.services import entries, schedules
with time_machine.travel(datetime.timedelta(minutes=-1), tick=False):
    schedule = schedules.add(fields={fields!r})
    schedules.make_due_tournaments()
    players = [accounts.find(name) for name in {names!r}]
    entries.enter(tournament_id=schedule.slots.get().tournament, players=players, by=None)
"""


@pytest.fixture
def rig():
    with Rig() as rig:
        yield rig


def kill_in_mid_play(site, crowd):
    site.kill()
    since = len(crowd.failures)
    crowd.awaits(lambda: "lost" in crowd.failures[since:], PATIENCE_SECONDS)
    site.serve()


def read(rig, tournament, part):
    return rig.site.anyone.all(f"/tournaments/{tournament}/{part}")


def status(rig, tournament):
    return rig.site.anyone.get(f"/tournaments/{tournament}")["status"]


def divisions(rows):
    return [[row["player"] for row in rows if row["group"] == group] for group in (1, 2, 3)]


def play_season(rig, crowd, number, *, killing):
    """Its final table."""
    made = "SELECT tournament FROM tournaments_slot WHERE tournament IS NOT NULL ORDER BY starts_at"
    [season] = crowd.awaits(lambda: rig.query(made)[number - 1 :], PATIENCE_SECONDS)[0]
    if killing:
        crowd.awaits(lambda: any(match["winner"] for match in read(rig, season, "matches")), PATIENCE_SECONDS)
        kill_in_mid_play(rig.site, crowd)
    crowd.awaits(lambda: status(rig, season) == "finished", PATIENCE_SECONDS)
    assert [match["decided_by"] for match in read(rig, season, "matches")] == ["play"] * 18
    return read(rig, season, "standings")


def test_a_league_runs_three_seasons_unattended_with_the_right_promotions(rig):
    site, names = rig.site, [f"p{number:02}" for number in range(1, 13)]  # the weakest are seeded first
    rig.players = site.players(*names)
    founding = site.run("shell", "--command", FOUND_THE_LEAGUE.format(fields=LEAGUE, names=names))
    assert founding.returncode == 0, founding.stderr
    with rig.admit(LeagueCrowd([site.serve().url], rig.players)) as crowd:
        tables = [play_season(rig, crowd, number, killing=number < 3) for number in (1, 2, 3)]

    expected = [names[:4], names[4:8], names[8:]]
    for table in tables:
        top, middle, bottom = ranked = divisions(table)
        assert ranked == [sorted(division, reverse=True) for division in expected]
        moves = {line["player"]: line["moves"] for line in table if line["moves"]}
        assert moves == {top[-1]: "down", middle[0]: "up", middle[-1]: "down", bottom[0]: "up"}
        expected = [[*top[:-1], middle[0]], [top[-1], *middle[1:-1], bottom[0]], [middle[-1], *bottom[1:]]]
    assert tables[-1][0]["player"] == "p12"  # who began in the third division
    rig.check_ledger()


def hold_arena(rig, operator, seconds):
    """Checks how it ends, and says whether it lasted until all who came and went had done so."""
    stage = {"format": "arena", "duration_seconds": seconds}
    fields = {"name": "Arena", "stages": [stage], "start_seconds": seconds // 5, "rules": SHORT_GAMES}
    arena = operator.post("/tournaments", fields)["id"]
    ada, bob, cy, di, ed, flo = rig.players

    def tell(route, *players):
        path = f"/api/v1/tournaments/{arena}/{route}"
        statuses = {player.send("POST", path, b"").status_code for player in players}
        assert statuses <= {200, 409}
        return statuses == {200}

    def play_on(*players):
        """Until each has had a new seat."""
        before, names = crowd.seats.copy(), {player.name for player in players}

        def have_sat():
            return names <= {name for _, name in crowd.seats - before}

        crowd.awaits(lambda: have_sat() or status(rig, arena) == "finished", PATIENCE_SECONDS)
        return have_sat()

    with rig.admit(ArenaCrowd([rig.site.url], rig.players, arena)) as crowd:
        operator.post(f"/tournaments/{arena}/start")
        in_time = [tell("enter", ada, bob, cy, di), play_on(ada, bob, cy, di), play_on(ada, bob)]
        in_time += [tell("enter", ed), tell("withdraw", ada, bob), play_on(cy, di, ed)]
        kill_in_mid_play(rig.site, crowd)
        in_time += [tell("enter", bob, flo), play_on(bob, cy, di, ed, flo)]  # bob comes back
        crowd.awaits(lambda: status(rig, arena) == "finished", PATIENCE_SECONDS + seconds)
    matches = check_table(rig, arena, crowd.seats)
    if lasted := all(in_time) and matches:
        statuses = {line["player"]: line["status"] for line in read(rig, arena, "standings")}
        assert statuses == {player.name: "entered" for player in rig.players} | {"ada": "withdrawn"}
    return lasted


def check_table(rig, arena, seats_told):
    """Works it out afresh from the duels, and returns how many of them were answered."""
    rows = rig.query(f"SELECT id, status FROM duels_duel WHERE tournament = '{arena}'")
    assert {status for _, status in rows} <= {"finished", "unlisted"}
    duels = [rig.site.anyone.get(f"/duels/{id}") for id, status in rows if status == "finished"]
    matches = {(*match["duels"], *match["players"], match["winner"]) for match in read(rig, arena, "matches")}
    assert matches == {(duel["id"], *duel["players"], duel["result"]["winner"]) for duel in duels}
    seated = {duel["id"]: duel["players"] for duel in duels}
    assert {duel for duel, _ in seats_told} <= dict(rows).keys()
    assert all(name in seated[duel] for duel, name in seats_told if duel in seated)

    points, scores = defaultdict(list), defaultdict(list)
    for result in (duel["result"] for duel in duels):
        for name, score in result["scores"].items():
            points[name].append({name: 1, None: 0.5}.get(result["winner"], 0))
            scores[name] += [] if score is None else [score]
    table = read(rig, arena, "standings")
    assert points.keys() <= {line["player"] for line in table}
    order = []
    for line in table:
        own, average = points[line["player"]], fmean(scores[line["player"]] or [0])
        assert [line["wins"], line["draws"], line["losses"]] == [own.count(each) for each in (1, 0.5, 0)]
        assert line["match_points"] == sum(own)
        assert (line["tiebreaks"]["average_score"] or 0) == pytest.approx(average, abs=0.5)
        order.append((sum(own), average))
    assert order == sorted(order, reverse=True)
    return len(duels)


def test_an_arena_with_latecomers_and_leavers_ends_with_a_table_that_agrees_with_its_duels(rig):
    [operator] = rig.site.players("olga", staff=True)
    rig.site.serve()
    # On a slow machine it may end before all have come. Its table must still hold, and a longer one follows.
    assert any(hold_arena(rig, operator, seconds) for seconds in (25, 75, 225))
    rig.check_ledger()
