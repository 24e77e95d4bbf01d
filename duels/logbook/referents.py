"""How players and duels are named and found. The tournaments app registers its own kinds."""

from collections import defaultdict
from collections.abc import Collection

from duels.logbook.references import Referent
from duels.models import Duel, Seat
from duels.players import accounts, names
from duels.players.models import Player
from duels.players.queries import among


def _usernames(ids: Collection[str]) -> dict[str, str]:
    found = accounts.usernames(int(id) for id in ids if id.isdigit() and len(id) < 19)
    return {str(id): name for id, name in found.items()}


def _pairings(ids: Collection[str]) -> dict[str, str]:
    seated = defaultdict(list)
    seats = Seat.objects.filter(duel_id__in=among(ids))
    for duel, name in seats.values_list("duel_id", "player__username"):
        seated[duel].append(name)
    return {
        duel: " v ".join(sorted(players)) if len(players) > 1 else f"{players[0]}'s table"
        for duel, players in seated.items()
    }


PLAYER = Referent(Player, _usernames, lambda text: Player.objects.filter(name_key__contains=names.key(text)))
DUEL = Referent(Duel, _pairings, lambda text: Duel.objects.filter(id=text))
