"""Proving a duel from a saved answer of its `/ledger`, with no server or database."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec

from duels import shapes, visibility
from duels.projections import DUELS
from duels.rules.duel import Duel
from duels.rules.refusals import Refusal
from ledger import receipts, store
from ledger.chain import Fault, Record, canonical

MAX_BYTES = 16 * 2**20  # several times a duel of 50 hands, indented and in UTF-16


class Proof(msgspec.Struct):
    """`hash` is the last event's, and stands for them all."""

    duel: shapes.Duel
    player_ids: tuple[int, ...]
    events: int
    hash: str


class _Problem(msgspec.Struct):
    code: str


def prove(text: str, name: str, kept: Sequence[receipts.Mark] = ()) -> Proof:
    """Raises a Refusal for a file that is no duel's ledger, and a Fault for a ledger that is not sound."""
    players, records = _parse(text, name)
    stream, last = records[0].stream, records[-1]
    duel = DUELS.replay(stream, records)
    if not duel.is_over:  # so the replay has not audited it
        raise Fault(stream, len(records), "The ledger stops before the duel is over, so it proves nothing.")
    for mark in kept:
        if mark.stream != stream:
            raise Fault(stream, None, f"The receipt is for another ledger, {mark.stream}.")
        receipts.require_kept(mark, records)
    shown = visibility.show_duel(duel, _names(duel, players, name))
    return Proof(shown, duel.players, last.version, last.hash)


def as_text(proof: Proof) -> Iterator[str]:
    duel = proof.duel
    yield f"Duel {duel.id} is sound: its {proof.events:,} events follow from the seed and the rules."
    for name, player in zip(duel.players, proof.player_ids, strict=True):
        score = duel.result.scores[name] if duel.result else None
        yield f"  {name} (player {player}): {'no score' if score is None else f'{score:,}'}"
    yield _verdict(duel.result)
    yield f"Commitment: {duel.commitment}"
    yield f"Last hash:  {proof.hash}"


def _verdict(result: shapes.Result | None) -> str:
    if not result:
        return "No winner: the duel was cancelled or voided."
    if result.winner:
        return f"Winner: {result.winner}"
    return "No winner: neither player started." if None in result.scores.values() else "No winner: a draw."


def _parse(text: str, name: str) -> tuple[dict[str, str], Sequence[Record]]:
    try:
        ledger = msgspec.json.decode(text, type=shapes.Ledger)
        # The data is made canonical again, so it does not matter how the file was laid out.
        records = [
            Record(e.stream, e.version, e.type, e.at, canonical(e.data), e.hash) for e in ledger.events
        ]
    except RecursionError:
        raise _not_a_ledger(name, "it is nested too deep") from None
    except ValueError as error:
        raise _saved_problem(text, name) or _not_a_ledger(name, str(error)) from None
    if not records:
        raise _not_a_ledger(name, "it has no events")
    if not re.fullmatch(store.ID_PATTERN, records[0].stream):
        raise _not_a_ledger(name, "its stream is not a duel's id")
    return ledger.players, records


def _saved_problem(text: str, name: str) -> Refusal | None:
    with suppress(ValueError, RecursionError):
        code = msgspec.json.decode(text, type=_Problem).code
        if code == "hidden":
            why = "the server's answer that the ledger is hidden. Save it again once the duel is over"
            return Refusal("hidden", f"{name} is {why}.")
        return _not_a_ledger(name, f"it is the server's error {code[:40]!r}")
    return None


def _names(duel: Duel, given: dict[str, str], name: str) -> dict[int, str]:
    """No hash covers the names, so they must not be able to hide a player or write to the terminal."""
    names = {player: given.get(str(player), "") for player in duel.players}
    if len(set(names.values())) < len(duel.players) or not all(n and n.isprintable() for n in names.values()):
        raise _not_a_ledger(name, "its `players` does not give each player a name of their own")
    return names


def _not_a_ledger(name: str, why: str) -> Refusal:
    return Refusal("invalid_request", f"{name} is not a saved answer of GET /api/v1/duels/ID/ledger: {why}.")
