"""Each player's tally: the one projection that sums over many duels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import Count, Q, Sum

from duels.models import Seat, Tally
from duels.players.models import Player
from ledger import sql
from ledger.chain import Fault
from ledger.locks import reading, writing
from ledger.projections import Change, Row

PLAYERS_PER_BATCH = 200
_SUMS = {
    "wins": Count("duel_id", filter=Q(outcome="win")),
    "draws": Count("duel_id", filter=Q(outcome="draw")),
    "losses": Count("duel_id", filter=Q(outcome="loss")),
    "rated_duels": Count("mu_change"),
    "mu_change": Sum("mu_change", default=0),
    "sigma_change": Sum("sigma_change", default=0),
}
_ADD = f"""INSERT INTO duels_tally AS t (player_id, {", ".join(_SUMS)}) VALUES (?{", ?" * len(_SUMS)})
    ON CONFLICT (player_id) DO UPDATE SET {", ".join(f"{c} = t.{c} + excluded.{c}" for c in _SUMS)}
    RETURNING {", ".join(_SUMS)}"""


def _share(seat: Row) -> dict[str, int]:
    """What one seat adds to `_SUMS`."""
    outcome = seat["outcome"]
    return {
        "wins": outcome == "win",
        "draws": outcome == "draw",
        "losses": outcome == "loss",
        "rated_duels": seat["mu_change"] is not None,
        "mu_change": seat["mu_change"] or 0,
        "sigma_change": seat["sigma_change"] or 0,
    }


def lock(players: Iterable[int]) -> dict[int, Tally]:
    """In order of id, making any that is missing. Adding nothing does both."""
    return {player: _add(player, {}) for player in sorted(set(players))}


def count_seats(changes: list[Change]) -> None:
    moves: dict[int, Counter[str]] = defaultdict(Counter)
    for before, after in changes:
        if after and after["over_at"]:
            moves[after["player_id"]].update(_share(after))
            moves[after["player_id"]].subtract(_share(before) if before else {})
    for player in sorted(moves):
        _add(player, moves[player])


def _add(player: int, amounts: Mapping[str, int]) -> Tally:
    [sums] = sql.execute(_ADD, [player, *(int(amounts.get(column, 0)) for column in _SUMS)])
    return Tally(player_id=player, **dict(zip(_SUMS, sums, strict=True)))


def check() -> Iterator[Fault]:
    for players in _batches():
        with reading():
            expected, stored = _expected(players), _stored(players)
        for player in sorted(expected.keys() | stored.keys()):
            if stored.get(player) != expected.get(player):
                problem = (
                    f"duels_tally has {stored.get(player)}, where the duels give {expected.get(player)}."
                )
                yield Fault(f"player {player}", None, problem)


def rebuild() -> int:
    repaired = 0
    for players in _batches():
        with writing():
            # Locked before the seats are summed, so that a duel which ends meanwhile counts exactly once.
            locked = lock(_stored(players).keys() | _expected(players).keys())
            expected, stored = _expected(locked), _stored(locked)
            for player in locked:
                if player not in expected:
                    Tally.objects.filter(player_id=player).delete()
                elif stored[player] != expected[player]:
                    Tally.objects.filter(player_id=player).update(**expected[player])
                repaired += stored[player] != expected.get(player)
    return repaired


def _expected(players: Iterable[int]) -> dict[int, Row]:
    seats = Seat.objects.filter(player_id__in=list(players), over_at__isnull=False).values("player_id")
    sums = {f"sum_of_{column}": total for column, total in _SUMS.items()}
    return _by_player(seats.annotate(**sums).values_list("player_id", *sums))


def _stored(players: Iterable[int]) -> dict[int, Row]:
    return _by_player(Tally.objects.filter(player_id__in=list(players)).values_list("player_id", *_SUMS))


def _by_player(rows: Iterable[Sequence[int]]) -> dict[int, Row]:
    return {player: dict(zip(_SUMS, sums, strict=True)) for player, *sums in rows}


def _batches() -> Iterator[list[int]]:
    """Everyone with an account, and any tally that has none."""
    accounts = Player.objects.values_list("id", flat=True)
    ids = sorted(
        [*accounts, *Tally.objects.exclude(player_id__in=accounts).values_list("player_id", flat=True)]
    )
    return (ids[start : start + PLAYERS_PER_BATCH] for start in range(0, len(ids), PLAYERS_PER_BATCH))
