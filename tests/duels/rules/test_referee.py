from datetime import timedelta

import pytest

from duels.rules import commands as c
from duels.rules import events as e
from duels.rules.audit import audit
from tests.duels.rules.table import ADA, BOB, EVE, NOON, Table
from tests.helpers import refused

DAY = 86_400
NOTE = e.Note("a dispute")


def after(seconds):
    return NOON + timedelta(seconds=seconds)


def test_the_opener_need_not_wait_for_an_opponent():
    table = Table()
    table.start_and_leave(ADA)
    assert (table.duel.status, table.duel.first) == ("open", ADA)


def test_the_second_player_waits_for_the_first_game_to_end():
    table = Table((ADA, BOB))
    table.do(c.Start(BOB))
    with refused("not_your_turn"):
        table.do(c.Start(ADA))


def test_only_the_first_players_client_seed_counts():
    table = Table((ADA, BOB))
    table.do(c.Start(BOB, "mine"))
    table.act(BOB, "leave")
    table.do(c.Start(ADA, "no, mine"))
    assert table.duel.client_seed == "mine"


def test_an_invitation_holds_the_seat_until_it_lapses():
    table = Table()
    table.do(c.Invite(BOB, after(600)))
    table.wait(599)
    with refused("seat_taken"):
        table.do(c.Join(EVE))
    table.wait(1)
    table.do(c.Join(EVE))
    assert table.duel.players == (ADA, EVE)


def test_only_the_invited_player_declines_and_that_frees_the_seat():
    table = Table()
    table.do(c.Invite(BOB, after(600)))
    with refused("forbidden"):
        table.do(c.Decline(EVE))
    table.do(c.Decline(BOB))
    assert table.duel.invited is None


def test_a_table_cannot_be_cancelled_once_someone_joins_or_starts():
    for command in (c.Join(BOB), c.Start(ADA)):
        table = Table()
        table.do(command)
        with refused("wrong_status"):
            table.do(c.Cancel(ADA))


def test_an_empty_seat_cancels_the_table_a_window_after_the_first_game():
    table = Table()
    table.wait(DAY - 1)
    table.do(c.Start(ADA))
    table.wait(10)
    table.act(ADA, "leave")
    table.wait(DAY - 1)
    assert table.duel.status == "open"
    table.wait(1)
    assert (table.duel.status, table.duel.server_seed) == ("cancelled", "00" * 32)


def test_the_start_window_runs_from_when_both_seats_are_taken():
    table = Table()
    table.wait(100)
    table.do(c.Join(BOB))
    assert table.duel.window.until == after(100 + DAY)


def test_a_no_show_loses_even_to_a_negative_score():
    table = Table((ADA, BOB))
    table.do(c.Start(ADA))
    table.act(ADA, "deal", (2500, 2500, 2500))
    table.act(ADA, "leave")
    table.wait(DAY)
    assert (table.duel.winner, table.duel.score_of(ADA)) == (ADA, -2_500)
    assert table.duel.seat_status(BOB) == "no_show"


def test_if_neither_starts_nobody_wins():
    table = Table((ADA, BOB))
    table.wait(DAY)
    assert (table.duel.status, table.duel.winner, len(table.duel.no_shows)) == ("finished", None, 2)


def test_an_action_at_the_deadline_is_too_late():
    table = Table()
    table.do(c.Start(ADA))
    table.now = after(900)
    with refused("game_over"):
        table.act(ADA, "deal", (10, 0, 0))
    assert (table.duel.games[0].end, table.duel.score_of(ADA)) == ("timeout", 5_000)


def test_a_closed_window_ends_the_game_after_the_grace_unless_the_player_returns():
    table = Table()
    table.do(c.Start(ADA))
    table.do(c.CloseWindow(ADA, after(60)))
    table.wait(59)
    table.do(c.Start(ADA))
    table.wait(100)
    assert not table.duel.games[0].end
    table.do(c.CloseWindow(ADA, after(219)))
    table.wait(60)
    assert table.duel.games[0].end == "left"


def test_closing_the_window_buys_no_time():
    table = Table()
    table.do(c.Start(ADA))
    table.wait(890)
    table.do(c.CloseWindow(ADA, after(950)))
    table.wait(10)
    assert table.duel.games[0].end == "timeout"


def test_a_retry_of_any_filled_step_changes_nothing():
    table = Table()
    table.do(c.Start(ADA))
    table.act(ADA, "deal", (10, 0, 0), step=0)
    table.act(ADA, "leave", step=1)
    assert table.act(ADA, "deal", (10, 0, 0), step=0) == table.act(ADA, "leave", step=1) == []


def test_another_request_for_a_filled_step_is_stale():
    table = Table()
    table.do(c.Start(ADA))
    table.act(ADA, "deal", (10, 0, 0), step=0)
    for bets, step in [((20, 0, 0), 0), ((10, 0, 0), 2), ((10, 0, 0), -1)]:
        with refused("stale_step"):
            table.act(ADA, "deal", bets, step=step)


def test_voiding_ends_a_running_game_with_no_score_and_no_penalty():
    table = Table((ADA, BOB))
    table.do(c.Start(ADA))
    table.do(c.Void(NOTE))
    game = table.duel.games[0]
    assert (table.duel.status, game.end, game.score, game.penalty) == ("cancelled", "voided", None, 0)
    assert table.duel.due_at is None


def test_extending_lengthens_the_start_window():
    table = Table((ADA, BOB))
    table.do(c.Extend(300, NOTE))
    assert table.duel.due_at == after(DAY + 300)


def test_extending_a_game_under_way_lengthens_its_clock_and_ends_the_grace():
    table = Table((ADA, BOB))
    table.do(c.Start(ADA))
    table.do(c.CloseWindow(ADA, after(60)))
    table.do(c.Extend(300, NOTE))
    table.do(c.FlagCredentials(ADA, by=EVE))
    table.wait(1_199)
    assert (table.duel.running_game.player, table.duel.due_at) == (ADA, after(1_200))
    table.wait(1)
    table.start_and_leave(BOB)
    assert (table.duel.games[0].end, table.duel.new_credentials) == ("timeout", (ADA,))
    assert audit(table.events, table.times) is None


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (lambda table: None, "pending"),
        (lambda table: table.do(c.Join(BOB)), "accepted"),
        (lambda table: (table.do(c.Decline(BOB)), table.do(c.Join(EVE))), "declined"),
        (lambda table: (table.wait(600), table.do(c.Join(EVE))), "lapsed"),
        (lambda table: table.do(c.Cancel(ADA)), "lapsed"),
    ],
)
def test_a_duel_remembers_what_became_of_its_invitation(answer, status):
    table = Table()
    table.do(c.Invite(BOB, after(600)))
    answer(table)
    assert table.duel.last_invitation == (e.PlayerInvited(BOB, after(600)), status)
