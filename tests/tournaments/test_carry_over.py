"""A schedule that hands its players on from run to run."""

import pytest

from ledger.verify import verify
from tests.api import Api
from tests.helpers import refused
from tests.tournaments.evening import Evening, wait, work
from tests.tournaments.proofs import proof_of, prove
from tournaments import selectors
from tournaments.models import Slot
from tournaments.rules.ladder import CARRIED_OVER
from tournaments.services import entries, moderation, rulings, schedules

HOUR = 3_600
TIERS = {"format": "round_robin", "groups": 2, "grouping": "tiers"}
PATIENT = {"seeding": "entry", "start_seconds": 100 * HOUR}


class Ladder:
    """Its runs start on the hour, from 20:00, and open half an hour before."""

    def __init__(self, olga, clock, players, stage, promote=0, **fields):
        self.olga, self.clock = olga, clock
        self.players = [Api.of(f"p{seed}") for seed in range(1, players + 1)]
        timetable = {"name": "Ladder", "cron": "0 * * * *", "opens_minutes": 30, "carry_over": True}
        definition = {"stages": [stage], **PATIENT, **fields}
        self.id = schedules.add(fields=timetable | {"promote": promote, "tournament": definition}).id
        self.half_hours(1)
        self.first = Evening.of(olga, self.runs[0], self.players)
        self.half_hours(1)

    @property
    def runs(self):
        made = Slot.objects.exclude(tournament=None).order_by("starts_at")
        return list(made.values_list("tournament", flat=True))

    @property
    def latest(self):
        run = Evening.of(self.olga, self.runs[-1], [])
        run.players = {player.name: player for player in self.players}
        return run

    def half_hours(self, count):
        for _ in range(count):
            wait(self.clock, HOUR / 2)


@pytest.fixture
def ladder(olga, clock):
    yield lambda *arguments, **fields: Ladder(olga, clock, *arguments, **fields)
    assert verify().faults == []


def entered(run):
    return [(entry["player"], entry["group"]) for entry in run.all("entries") if entry["status"] == "entered"]


def test_a_staff_entry_ladder_keeps_its_roster_less_those_who_left(ladder):
    nightly = ladder(4, {"format": "round_robin"}, entry="staff")
    nightly.first.win("p4")
    nightly.first["p2"].post(f"{nightly.first.path}/withdraw")
    nightly.first.play_out()
    moderation.ban(player=nightly.first["p3"].player, by=None)
    nightly.half_hours(2)
    assert (nightly.latest.get()["status"], entered(nightly.latest)) == ("running", [("p4", 1), ("p1", 1)])


def test_divisions_swap_players_and_a_newcomer_joins_at_the_bottom(ladder):
    league = ladder(4, TIERS, promote=1)
    league.half_hours(1)
    Api.of("new").post(f"{league.latest.path}/enter")
    league.first.play_out()
    assert [line["moves"] for line in league.first.all("standings")] == [None, "down", "up", None]
    league.half_hours(1)
    assert entered(league.latest) == [("p1", 1), ("p3", 1), ("p2", 2), ("p4", 2), ("new", 2)]


def test_a_run_waits_for_the_last_and_no_more_pile_up_behind_it(ladder, olga):
    league = ladder(2, {"format": "round_robin"})
    league.half_hours(8)
    waiting = league.latest
    assert (len(league.runs), waiting.get()["status"], waiting.get()["waits_for"]) == (
        2,
        "open",
        league.first.id,
    )
    assert "not over" in olga.post(f"{waiting.path}/start", expect="wrong_status")["detail"]
    league.first.play_out()
    assert (waiting.get()["status"], waiting.get()["players"], waiting.get()["waits_for"]) == (
        "running",
        2,
        None,
    )


def test_those_who_return_have_first_call_on_a_place(ladder):
    league = ladder(2, {"format": "round_robin"}, max_players=2)
    league.half_hours(1)
    Api.of("new").post(f"{league.latest.path}/enter")
    league.first.play_out()
    found = [(entry["player"], entry["status"]) for entry in league.latest.all("entries")]
    assert found == [("p1", "entered"), ("p2", "entered"), ("new", "waiting")]


@pytest.mark.parametrize(("leaver", "entered", "waiting"), [(None, [], ["p4", "p5"]), ("p2", ["p4"], ["p5"])])
def test_the_waiting_list_keeps_its_turn_ahead_of_newcomers(ladder, leaver, entered, waiting):
    league = ladder(6, {"format": "round_robin"}, max_players=3, waiting_list=True)
    moderation.ban(player=league.first["p6"].player, by=None)
    league.half_hours(1)
    for api in (Api.of("new"), league.first["p5"]):
        api.post(f"{league.latest.path}/enter")
    if leaver:
        league.first[leaver].post(f"{league.first.path}/withdraw")
        work()
    league.first.play_out()
    returning = [name for name in ("p1", "p2", "p3") if name != leaver]
    assert [(entry["player"], entry["status"]) for entry in league.latest.all("entries")] == [
        *((name, "entered") for name in returning + entered),
        *((name, "waiting") for name in [*waiting, "new"]),
    ]


def test_someone_who_has_left_is_not_marked_to_go_down(ladder):
    league = ladder(4, TIERS, promote=1)
    league.first["p2"].post(f"{league.first.path}/withdraw")
    moves = {line["player"]: line["moves"] for line in league.first.all("standings")}
    assert moves == {"p1": None, "p2": None, "p3": "up", "p4": None}


def test_a_cancelled_run_loses_nobody(ladder):
    league = ladder(4, TIERS, promote=1)
    league.half_hours(1)
    rulings.cancel(tournament_id=league.latest.id, by=None)
    league.first.play_out()
    league.half_hours(2)
    rulings.cancel(tournament_id=league.latest.id, by=None)
    league.half_hours(3)
    assert entered(league.latest) == [("p1", 1), ("p3", 1), ("p2", 2), ("p4", 2)]


def test_players_who_come_after_check_in_has_opened_get_all_of_it(ladder, olga):
    league = ladder(2, {"format": "round_robin"})
    league.half_hours(1)
    olga.patch(league.latest.path, {"check_in_minutes": 10})
    league.half_hours(1)
    league.first.play_out()
    assert (league.latest.get()["status"], league.latest.get()["starts_at"]) == (
        "open",
        "2027-01-08T21:10:00Z",
    )


def test_a_league_takes_its_schedules_zone_and_promote_needs_tiers(db, clock):
    fields = {"name": "League", "cron": "0 12 * * *", "timezone": "Europe/Rome"}
    fields["tournament"] = {"stages": [{"format": "round_robin", "round_seconds": 86_400}]}
    with refused("invalid_request", "promote: Needs carry_over"):
        schedules.add(fields=fields | {"carry_over": True, "promote": 1})
    schedules.add(fields=fields)
    work()
    assert selectors.tournament(Slot.objects.get().tournament).timezone == "Europe/Rome"


def test_a_proof_lists_seeds_that_only_borrow_the_reason_of_a_carry_over(ladder):
    nightly = ladder(2, {"format": "round_robin"})
    nightly.first.play_out()
    nightly.half_hours(1)
    second, reason = nightly.latest, CARRIED_OVER.reason
    nightly.clock.shift(1)
    swapped = [second[name].player for name, _ in reversed(entered(second))]
    entries.reseed(tournament_id=second.id, players=swapped, by=None, reason=reason)
    nightly.half_hours(1)
    second.play_out()
    listed = [(made.what, made.reason) for made in prove(proof_of(second.id)).decisions]
    assert sorted(listed) == sorted(
        (f"[player {player.pk}] was given seed {seed}.", reason) for seed, player in enumerate(swapped, 1)
    )
