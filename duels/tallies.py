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
    "rated_wins": Count("mu_change", filter=Q(outcome="win")),
    "rated_draws": Count("mu_change", filter=Q(outcome="draw")),
    "rated_losses": Count("mu_change", filter=Q(outcome="loss")),
    "mu_change": Sum("mu_change", default=0),
    "sigma_change": Sum("sigma_change", default=0),
    "opponents": Count("opponent_id", distinct=True),
}
_COLUMNS = f"player_id, {', '.join(_SUMS)}"
_ROW = f"(?{', ?' * len(_SUMS)}, EXISTS (SELECT 1 FROM players_player WHERE id = ? AND is_marked_bot))"
_ADD = f"""INSERT INTO duels_tally AS t ({_COLUMNS}, is_marked_bot) VALUES {{rows}}
    ON CONFLICT (player_id) DO UPDATE SET {", ".join(f"{c} = t.{c} + excluded.{c}" for c in _SUMS)}"""
_ADD_OPPONENT = """UPDATE duels_tally SET opponents = opponents + ? WHERE player_id = ? AND NOT EXISTS
    (SELECT 1 FROM duels_seat WHERE player_id = ? AND opponent_id = ? AND duel_id <> ?)"""


def _share(seat: Row) -> dict[str, int]:
    """What one seat adds to `_SUMS`, apart from an opponent."""
    outcome, is_rated = seat["outcome"], seat["mu_change"] is not None
    return {
        "wins": outcome == "win",
        "draws": outcome == "draw",
        "losses": outcome == "loss",
        "rated_duels": is_rated,
        "rated_wins": is_rated and outcome == "win",
        "rated_draws": is_rated and outcome == "draw",
        "rated_losses": is_rated and outcome == "loss",
        "mu_change": seat["mu_change"] or 0,
        "sigma_change": seat["sigma_change"] or 0,
    }


def lock(players: Iterable[int]) -> dict[int, Row]:
    """Adding nothing locks a tally, and makes it if it is missing."""
    tallies: dict[int, Row] = {}
    for pair, statement, values in _additions({player: {} for player in players}):
        rows = sql.upsert(statement, values, read=_COLUMNS, table="duels_tally", key="player_id", among=pair)
        tallies |= _by_player(rows)
    return tallies


def count_seats(changes: list[Change]) -> None:
    moves: dict[int, Counter[str]] = defaultdict(Counter)
    for before, after in changes:
        if after and after["over_at"]:
            moves[after["player_id"]].update(_share(after))
            moves[after["player_id"]].subtract(_share(before) if before else {})
    for _, statement, values in _additions(moves):
        sql.execute(statement, values)
    for before, after in changes:
        _count_opponent(before or {}, after or {})


def _count_opponent(before: Row, after: Row) -> None:
    """Only the first rated duel between two players adds one. The tally must be locked by now."""
    was, now = before.get("opponent_id"), after.get("opponent_id")
    if was != now:
        seat, step = (after, 1) if now else (before, -1)
        player = seat["player_id"]
        sql.execute(_ADD_OPPONENT, [step, player, player, seat["opponent_id"], seat["duel_id"]])


def _additions(moves: Mapping[int, Mapping[str, int]]) -> Iterator[tuple[list[int], str, list[int]]]:
    """In order of id, so that two writers never wait for each other. A duel's two take one statement."""
    players = sorted(moves)
    for pair in (players[start : start + 2] for start in range(0, len(players), 2)):
        rows = [[player, *(int(moves[player].get(column, 0)) for column in _SUMS), player] for player in pair]
        statement = _ADD.format(rows=", ".join([_ROW] * len(pair)))
        yield pair, statement, [value for row in rows for value in row]


def check() -> Iterator[Fault]:
    for players in batches():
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
    for players in batches():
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
    summed = _by_player(seats.annotate(**sums).values_list("player_id", *sums))
    marked = set(Player.objects.filter(id__in=summed, is_marked_bot=True).values_list("id", flat=True))
    return {player: row | {"is_marked_bot": player in marked} for player, row in summed.items()}


def _stored(players: Iterable[int]) -> dict[int, Row]:
    columns = (*_SUMS, "is_marked_bot")
    rows = Tally.objects.filter(player_id__in=list(players)).values_list("player_id", *columns)
    return _by_player(rows, columns)


def _by_player(rows: Iterable[Sequence[int]], columns: Iterable[str] = _SUMS) -> dict[int, Row]:
    return {player: dict(zip(columns, values, strict=True)) for player, *values in rows}


def batches() -> Iterator[list[int]]:
    """Everyone with an account, and any tally that has none."""
    accounts = Player.objects.values_list("id", flat=True)
    ids = sorted(
        [*accounts, *Tally.objects.exclude(player_id__in=accounts).values_list("player_id", flat=True)]
    )
    return (ids[start : start + PLAYERS_PER_BATCH] for start in range(0, len(ids), PLAYERS_PER_BATCH))
