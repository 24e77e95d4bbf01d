from duels.services.clocks import sweep


def test_a_table_opens_with_its_commitment_and_no_seed(ada, anyone):
    duel = anyone.get(f"/duels/{ada.open()}")
    assert (duel["status"], duel["players"], duel["games"]) == ("open", ["ada"], {"ada": "waiting"})
    assert (len(duel["commitment"]), duel["server_seed"], duel["start_by"]) == (64, None, None)
    assert duel["rules"] == {
        "starting_points": 10_000,
        "hands": 5,
        "max_bet": 2_500,
        "penalty": 1_000,
        "game_seconds": 900,
        "start_seconds": 86_400,
    }


def test_there_are_no_private_tables(ada):
    ada.post("/duels", {"private": True}, expect="private_table")
    ada.post("/duels", {"private": False}, expect=201)


def test_joining_twice_changes_nothing_and_a_third_player_finds_no_seat(clock, ada, bob, eve):
    duel = ada.open()
    joined = bob.post(f"/duels/{duel}/join")
    assert (joined["status"], joined["start_by"]) == ("active", "2027-01-09T19:00:00Z")
    clock.shift(5)
    assert bob.post(f"/duels/{duel}/join") == ada.post(f"/duels/{duel}/join") == joined
    eve.post(f"/duels/{duel}/join", expect="seat_taken")


def test_an_invitation_shows_in_me_until_it_is_declined(ada, bob, eve):
    duel = ada.post("/duels", {"opponent": "BOB"})["id"]
    assert bob.get("/me")["invitations"] == [duel]
    eve.post(f"/duels/{duel}/join", expect="seat_taken")
    assert bob.post(f"/duels/{duel}/decline")["invited"] is None
    assert bob.get("/me")["invitations"] == []
    eve.post(f"/duels/{duel}/join")


def test_the_sweep_lapses_an_invitation(clock, ada, bob):
    duel = ada.post("/duels", {"opponent": "bob"})["id"]
    clock.shift(600)
    sweep()
    assert ada.get(f"/duels/{duel}")["invited"] is None


def test_inviting_oneself_or_nobody_known_opens_no_table(ada):
    for opponent in ("ada", "nobody"):
        assert "opponent" in ada.post("/duels", {"opponent": opponent}, expect="invalid_request")["errors"]
    assert ada.all("/duels") == []


def test_only_the_opener_cancels_and_that_reveals_the_seed(ada, bob):
    duel = ada.open()
    bob.post(f"/duels/{duel}/cancel", expect="forbidden")
    cancelled = ada.post(f"/duels/{duel}/cancel")
    assert (cancelled["status"], len(cancelled["server_seed"]), cancelled["result"]) == (
        "cancelled",
        64,
        None,
    )
    bob.post(f"/duels/{duel}/join", expect="wrong_status")
    ada.start(duel, expect="wrong_status")


def test_a_player_has_at_most_ten_unfinished_duels(ada, bob, settings):
    mine = [ada.open() for _ in range(10)]
    ada.post("/duels", expect="too_many_duels")
    ada.post(f"/duels/{bob.open()}/join", expect="too_many_duels")
    ada.post(f"/duels/{mine[0]}/cancel")
    ada.open()
    settings.RATE_LIMITS = False
    ada.open()


def test_lists_are_newest_first_filtered_and_paged(clock, ada, bob, anyone):
    ids = []
    for index in range(7):
        ids.append(ada.open(against=bob if index % 2 else None))
        clock.shift(index % 3)  # some at the very same instant
    listed = anyone.all("/duels?limit=2")
    assert sorted(duel["id"] for duel in listed) == sorted(ids)
    assert [duel["opened_at"] for duel in listed] == sorted((d["opened_at"] for d in listed), reverse=True)
    assert {duel["id"] for duel in anyone.all("/duels?player=bob&limit=1")} == set(ids[1::2])
    assert {duel["id"] for duel in anyone.all("/duels?status=open")} == set(ids[::2])


def test_me_says_whose_turn_it_is(ada, bob):
    def turn(player):
        me = player.get("/me")
        return me["to_play"], me["waiting"]

    duel = ada.open(against=bob)
    assert turn(ada) == turn(bob) == ([duel], [])
    ada.start(duel)
    assert (turn(ada), turn(bob)) == (([duel], []), ([], [duel]))
    ada.act(duel, "leave")
    assert (turn(ada), turn(bob)) == (([], [duel]), ([duel], []))
    bob.leave(duel)
    assert turn(ada) == turn(bob) == ([], [])
