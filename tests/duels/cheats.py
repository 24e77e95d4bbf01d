"""Cheating through the API, and ready-made rows for tests that only need one to exist."""

from django.utils import timezone

from duels.suspicions.models import Report, Suspicion


def a_suspicion(gainer, feeder):
    facts = {"kind": "feeding", "evidence": "They lost.", "duels": []}
    return Suspicion.objects.create(player=gainer.player, account=feeder.player, **facts).pk


def a_report(reporter, duel):
    return Report.objects.create(duel=duel, reporter=reporter.player, at=timezone.now(), text="Odd.").pk


def quick(opener, other):
    duel = opener.post("/duels/quick")["id"]
    assert other.post("/duels/quick")["id"] == duel
    return duel


def feed(gainer, feeder, times):
    duels = []
    for _ in range(times):
        gainer.play(duel := quick(gainer, feeder))
        feeder.leave(duel)
        duels.append(duel)
    return duels


def play_hands(api, duel, bets, *, hits_below=0):
    game = api.start(duel)
    while game["legal"]:
        if game["phase"] == "betting":
            game = api.act(
                duel, "deal", bets=[min(bets[len(game["hands"])], game["points"] // 10 * 10), 0, 0]
            )
        elif game["phase"] == "insurance":
            game = api.act(duel, "decline")
        else:
            game = api.act(duel, "hit" if game["hands"][-1]["plays"][0]["total"] < hits_below else "stand")
    return game


def share_cards(teller, cheat):
    duel = quick(teller, cheat)
    told = play_hands(teller, duel, [10] * 5, hits_below=15)["hands"]
    bets = [2_500 if hand["plays"][0]["returned"] > 10 else 10 for hand in told]
    play_hands(cheat, duel, bets, hits_below=15)
    return duel
