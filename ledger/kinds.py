"""How an app tells the ledger about its streams, so that the ledger need not import the app."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from ledger import chain
from ledger.chain import Fault, Record
from ledger.codec import Codec
from ledger.projections import Projection

State = TypeVar("State")
Audit = Callable[[Sequence[Any], Sequence[datetime]], tuple[int, str] | None]


@dataclass(frozen=True)
class Totals:
    """A projection that sums over many streams, and so is checked and rebuilt after them."""

    check: Callable[[], Iterable[Fault]]
    rebuild: Callable[[], int]


@dataclass(frozen=True)
class Kind(Generic[State]):
    name: str
    state_type: type[State]
    codec: Codec
    evolve: Callable[[State | None, Any], State]
    projections: Sequence[Projection[State]]
    is_sealed: Callable[[State], bool] = lambda state: False
    audit: Audit | None = None
    totals: Totals | None = None

    @cached_property
    def _state_decoder(self) -> "msgspec.json.Decoder[State]":
        return msgspec.json.Decoder(self.state_type)

    def load(self, text: str) -> State:
        return self._state_decoder.decode(text)

    def dump(self, state: State) -> str:
        return msgspec.json.encode(state).decode()

    def replay(self, stream: str, records: Sequence[Record], *, audited: bool = True) -> State:
        """The state after these records. Raises a Fault at the first that is not sound."""
        chain.check(stream, records)
        events, times = [], []
        state: State | None = None
        for record in records:
            try:
                events.append(self.codec.decode(record.type, record.data))
                times.append(datetime.fromisoformat(record.at))
                state = self.evolve(state, events[-1])
            except (ValueError, TypeError, LookupError) as error:
                raise Fault(stream, record.version, f"The event cannot be replayed: {error}") from error
        assert state is not None
        if audited and self.audit and not self.is_sealed(state) and (finding := self.audit(events, times)):
            raise Fault(stream, *finding)
        return state


KINDS: dict[str, Kind[Any]] = {}


def register(kind: Kind[Any]) -> None:
    KINDS[kind.name] = kind
