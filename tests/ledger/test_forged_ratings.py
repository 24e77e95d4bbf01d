"""Each forger recomputes every hash, and makes the heads, projections and tallies match."""

import json

import pytest
from django.core.management import CommandError
from msgspec.structs import replace

from duels import selectors
from duels.models import Tally
from duels.projections import DUELS
from duels.rules import events as e
from duels.rules import rater
from duels.rules.events import RatingChange
from ledger import store
from ledger.verify import verify
from tests.duels.quick import beat, meet
from tests.helpers import duelctl
from tests.ledger.tampering import cover_up, cut, edit, first_of, rehash
from tests.tournaments.evening import wait


def ending(duel):
    """The events from its first reading of the ratings on."""
    records = store.read_records(duel, after=first_of(duel, "ratings_read").version - 1)
    return [DUELS.codec.decode(record.type, record.data) for record in records]


def end_with(duel, *events):
    first = first_of(duel, "ratings_read")
    cut(duel, first.version - 1)
    encoded = enumerate(map(DUELS.codec.encode, events), start=first.version)
    store.insert_records([first._replace(version=at, type=type, data=data) for at, (type, data) in encoded])
    rehash(duel)
    cover_up(duel)


def richer(changes):
    return (replace(changes[0], mu=changes[0].mu + 1), *changes[1:])


def problem_in(duel):
    faults = verify().faults
    assert {fault.stream for fault in faults} == {duel}
    return faults[0].problem


def test_honest_ratings_pass_with_nothing_unchecked(ada, bob, eve):
    duels = [beat(ada, bob), beat(eve, ada), beat(bob, eve)]
    duelctl("duel", "void", duels[0], "--reason", "Test")
    duelctl("player", "ban", "eve", "--refund")
    beat(bob, ada)
    assert duelctl("ledger", "verify", "--json").items() >= {"ok": True, "unchecked": {}}.items()


def test_a_change_that_is_a_thousandth_too_big_fails_with_and_without_the_database(ada, bob, tmp_path):
    read, assessed, rated = ending(duel := beat(ada, bob))
    end_with(duel, read, assessed, e.DuelRated(richer(rated.changes)))
    assert "the seed and rules give DuelRated" in problem_in(duel)
    (tmp_path / "ledger.json").write_text(json.dumps(ada.get(f"/duels/{duel}/ledger")))
    with pytest.raises(CommandError, match="the seed and rules give DuelRated"):
        duelctl("duel", "verify", tmp_path / "ledger.json")


@pytest.mark.parametrize(
    ("made_up", "saying"),
    [({"mu": -900_000}, "mu and sigma"), ({"sigma": 0}, "mu and sigma"), ({"step": 7}, "lead to step 2")],
)
def test_inputs_cannot_be_made_up_even_with_the_change_that_follows_from_them(ada, bob, made_up, saying):
    beat(ada, bob)
    read, assessed, _ = ending(duel := beat(ada, bob))
    before = (replace(read.ratings[0], **made_up), read.ratings[1])
    rated = e.DuelRated(rater.earned(selectors.state(duel), before))
    end_with(duel, replace(read, ratings=before), assessed, rated)
    assert saying in problem_in(duel)


@pytest.mark.parametrize(
    ("forge", "saying"),
    [
        (lambda read, assessed, rated: [], "rating is left out"),
        (lambda read, assessed, rated: [read], "rating is left out"),
        (lambda read, assessed, rated: [read, assessed], "the rules go on with DuelRated"),
        (lambda read, assessed, rated: [read, replace(assessed, meetings=3)], "counts 3 recent meetings"),
        (lambda read, assessed, rated: [read, replace(assessed, in_outage=True)], "cannot be rated"),
        (lambda read, assessed, rated: [read, replace(assessed, version=9), rated], "version 9"),
        (lambda read, assessed, rated: [read, rated], "cannot be rated"),
        (lambda read, assessed, rated: [assessed, rated], "read just before"),
        (lambda read, assessed, rated: [read, assessed, rated, rated], "cannot be rated"),
    ],
)
def test_a_rating_cannot_be_left_out_excused_or_doubled(ada, bob, forge, saying):
    end_with(duel := beat(ada, bob), *forge(*ending(duel)))
    assert saying in problem_in(duel)


def test_a_quick_duel_cannot_be_called_unrated(ada, bob):
    end_with(duel := beat(ada, bob))
    edit(first_of(duel, "duel_opened"), rated=False)
    cover_up(duel)
    assert "rating is left out" in problem_in(duel)


def test_a_repeat_cannot_be_rated_after_all(ada, bob):
    for _ in range(2):
        beat(ada, bob)
    ada.play(duel := meet(ada, bob))
    bob.play_hands(duel, 1)
    beat(ada, bob)
    bob.act(duel, "leave")
    read, assessed = ending(duel)
    end_with(
        duel,
        read,
        replace(assessed, meetings=2),
        e.DuelRated(rater.earned(selectors.state(duel), read.ratings)),
    )
    assert "counts 2 recent meetings" in problem_in(duel)


def test_a_refund_cannot_be_enlarged(clock, ada, eve):
    duel = beat(eve, ada)
    duelctl("player", "ban", "eve", "--refund")
    *before, refunded = ending(duel)
    end_with(duel, *before, replace(refunded, changes=richer(refunded.changes)))
    assert "the seed and rules give RatingRefunded" in problem_in(duel)


def test_a_void_that_is_cut_off_shows_in_the_players_next_duel(ada, bob):
    voided = beat(ada, bob)
    duelctl("duel", "void", voided, "--reason", "Test")
    later = beat(ada, bob)
    end_with(voided, *ending(voided)[:3])
    assert "lead to step 2" in problem_in(later)


def as_in_the_first_release(duel):
    winner, loser = selectors.state(duel).players
    end_with(
        duel, e.DuelRated((RatingChange(winner, 158_114, -16_000), RatingChange(loser, -158_114, -16_000)))
    )


def test_a_rating_of_the_first_release_keeps_its_value_and_is_reported_as_unchecked(ada, bob):
    as_in_the_first_release(old := beat(ada, bob))
    assert ada.get("/me").items() >= {"rating": 1_658, "deviation": 100}.items()
    beat(ada, bob)
    duelctl("duel", "void", old, "--reason", "Test")
    report = verify()
    [(what, count)] = report.unchecked.items()
    assert (report.faults, "release 0.1.0" in what, count) == ([], True, 1)


def test_a_later_duel_cannot_pass_for_one_of_the_first_release(ada, bob):
    earlier = beat(ada, bob)
    as_in_the_first_release(beat(ada, bob))
    assert "mu and sigma" in problem_in(earlier)


def test_an_outage_is_taken_on_trust_and_reported_as_unchecked(clock, ada, bob):
    ada.play(duel := meet(ada, bob))
    bob.start(duel)
    wait(clock, 600)
    duelctl("outage", "declare", "--from", "2027-01-08T19:05Z", "--reason", "Router down")
    wait(clock, 300)
    report = verify()
    assert (report.faults, ada.get(f"/duels/{duel}")["unrated_because"]) == ([], "outage")
    assert list(report.unchecked) == ["that the outage happened for which a duel is unrated."]


def test_a_duel_rated_from_a_spoiled_tally_is_named_and_later_ones_are_not(ada, bob):
    beat(ada, bob)
    Tally.objects.update(mu_change=0)
    spoiled = beat(ada, bob)
    duelctl("ledger", "rebuild")
    beat(ada, bob)
    assert "mu and sigma" in problem_in(spoiled)
