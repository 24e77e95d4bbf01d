from duels.models import Duel
from duels.services.clocks import sweep
from ledger.models import Stream


def test_the_sweep_ends_a_game_at_its_deadline_and_not_before(clock, ada, bob):
    duel = ada.open(against=bob)
    ada.start(duel)
    clock.shift(899.999)
    sweep()
    assert ada.get(f"/duels/{duel}")["games"]["ada"] == "playing"
    clock.shift(0.001)
    sweep()
    assert ada.get(f"/duels/{duel}/games/ada")["score"] == 5_000
    assert bob.get("/me")["to_play"] == [duel]


def test_the_sweep_ends_start_windows(clock, ada, bob):
    empty, half_played = ada.open(), ada.open(against=bob)
    ada.leave(half_played)
    clock.shift(86_400)
    sweep()
    assert ada.get(f"/duels/{empty}")["status"] == "cancelled"
    duel = ada.get(f"/duels/{half_played}")
    assert duel["games"]["bob"] == "no_show"
    assert duel["result"] == {"winner": "ada", "scores": {"ada": 5_000, "bob": None}}


def test_a_failing_duel_holds_up_no_other_and_is_retried_later(clock, ada, caplog):
    broken = ada.open()
    clock.shift(1)
    sound = ada.open()
    state = Stream.objects.get(id=broken).state
    Stream.objects.filter(id=broken).update(state="{")
    clock.shift(86_400)
    sweep()
    assert dict(Duel.objects.values_list("id", "status")) == {broken: "open", sound: "cancelled"}
    assert broken in caplog.text
    Stream.objects.filter(id=broken).update(state=state)
    clock.shift(5)
    sweep()
    assert Duel.objects.get(id=broken).status == "cancelled"
