"""The seeds of duels and of tournaments' draws, until the ledger reveals them."""

import secrets
from collections.abc import Iterable
from functools import lru_cache

from duels.rules.duel import Duel
from duels.rules.shoe import SEED_BYTES
from ledger import sql


def make(duel_id: str) -> bytes:
    return make_many([duel_id])[duel_id]


def make_many(duel_ids: Iterable[str]) -> dict[str, bytes]:
    made = {duel_id: secrets.token_bytes(SEED_BYTES) for duel_id in duel_ids}
    sql.insert("duels_seed", ("duel", "secret"), [(duel_id, seed.hex()) for duel_id, seed in made.items()])
    return made


def of(duel: Duel) -> bytes:
    return bytes.fromhex(duel.server_seed) if duel.server_seed else _secret(duel.id, duel.commitment)


@lru_cache(maxsize=10_000)
def _secret(duel_id: str, commitment: str) -> bytes:
    """A commitment has only ever one seed, so with it in the key the cache cannot go stale."""
    [[secret]] = sql.execute("SELECT secret FROM duels_seed WHERE duel = ?", [duel_id])
    return bytes.fromhex(secret)


def forget(duel_id: str) -> None:
    sql.execute("DELETE FROM duels_seed WHERE duel = ?", [duel_id])
