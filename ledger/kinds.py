"""How an app tells the ledger about its streams, so that the ledger need not import the app."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any, Generic, TypeVar

import msgspec

from ledger import chain
from ledger.chain import BAD_DATA_ERRORS, Fault, Record
from ledger.codec import Codec
from ledger.feed import News
from ledger.projections import Projection

State = TypeVar("State")
Finding = tuple[int, str]  # an event's version, and what is wrong with it
Audit = Callable[[Sequence[Any], Sequence[datetime]], Finding | None]


@dataclass(frozen=True)
class Totals:
    """A projection that sums over many streams, and so is checked and rebuilt after them."""

    check: Callable[[], Iterable[Fault]]
    rebuild: Callable[[], int]


@dataclass(frozen=True)
class Split(Generic[State]):
    """For a state that is too big for one row. Its projections hold whatever its head leaves out."""

    head_of: Callable[[State], State]
    with_rows: Callable[[State], State]  # from a head. It reads each row only when that is asked for


@dataclass(frozen=True)
class Kind(Generic[State]):
    """`audit` judges the events of a stream that is not sealed. It may read other streams' events.

    `readers_of` gives the streams of this kind whose audits read any of the streams given.
    `unchecked` says what the audit cannot check in a stream, such as one from an earlier release.
    `news_of` says whether an event goes into the feed, given the state after it.
    Raise `version` when the state or a projection changes shape. Migrating then rebuilds the older streams.
    """

    name: str
    state_type: type[State]
    codec: Codec
    evolve: Callable[[State | None, Any], State]
    projections: Sequence[Projection[State]]
    is_sealed: Callable[[State], bool] = lambda state: False
    id_of: Callable[[State], str] = attrgetter("id")
    audit: Audit | None = None
    totals: Totals | None = None
    version: int = 1
    split: Split[State] | None = None
    news_of: Callable[[State, Any], News | None] = lambda state, event: None
    unchecked: Callable[[State], str | None] = lambda state: None
    readers_of: Callable[[Sequence[str]], Iterable[str]] = lambda streams: ()

    @cached_property
    def _state_decoder(self) -> "msgspec.json.Decoder[State]":
        return msgspec.json.Decoder(self.state_type)

    def load(self, text: str) -> State:
        head = self._state_decoder.decode(text)
        return self.split.with_rows(head) if self.split else head

    def dump(self, state: State) -> str:
        return msgspec.json.encode(self.split.head_of(state) if self.split else state).decode()

    def replay(self, stream: str, records: Sequence[Record], *, audited: bool = True) -> State:
        """The state after these records. Raises a Fault at the first that is not sound."""
        events, times = self.decode(stream, records)
        state = self.fold(stream, events)
        if audited and self.audit and not self.is_sealed(state):
            require_sound(stream, self.audit, events, times)
        return state

    def decode(self, stream: str, records: Sequence[Record]) -> tuple[list[Any], list[datetime]]:
        """The events and their times, if the chain holds."""
        chain.check(stream, records)
        events: list[Any] = []
        times: list[datetime] = []
        for record in records:
            with_the_last = bool(times) and record.at == records[len(times) - 1].at
            try:
                times.append(times[-1] if with_the_last else _time(record.at))
                events.append(self.codec.decode(record.type, record.data))
            except BAD_DATA_ERRORS as error:
                raise _unplayable(stream, record.version, error) from error
        return events, times

    def fold(self, stream: str, events: Sequence[Any]) -> State:
        state: State | None = None
        for version, event in enumerate(events, start=1):
            try:
                state = self.evolve(state, event)
            except BAD_DATA_ERRORS as error:
                raise _unplayable(stream, version, error) from error
        assert state is not None
        if self.id_of(state) != stream:
            raise Fault(stream, 1, f"The events are those of another stream, {self.id_of(state)!r}.")
        return state


def require_sound(stream: str, audit: Audit, events: Sequence[Any], times: Sequence[datetime]) -> None:
    try:
        finding = audit(events, times)
    except BAD_DATA_ERRORS as error:
        raise Fault(stream, None, f"The rules cannot be run on these events: {error}") from error
    if finding:
        raise Fault(stream, *finding)


def _unplayable(stream: str, version: int, error: Exception) -> Fault:
    return Fault(stream, version, f"The event cannot be replayed: {error}")


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    if chain.timestamp(time) != text:
        raise ValueError(f"{text!r} is not a time as the ledger writes it")
    return time


KINDS: dict[str, Kind[Any]] = {}


def register(kind: Kind[Any]) -> None:
    KINDS[kind.name] = kind


def kind_of(stream: str, records: Sequence[Record]) -> Kind[Any]:
    """By the first event, for when the head is gone or cannot be trusted."""
    chain.check(stream, records[:1])
    for kind in KINDS.values():
        if records[0].type in kind.codec.types:
            return kind
    raise Fault(stream, 1, f"No kind of stream begins with {records[0].type!r}.")
