"""Deciding in steps, where each step needs the effect of those before it."""

from collections.abc import Callable
from typing import Generic, TypeVar

State = TypeVar("State")
Event = TypeVar("Event")


class Draft(Generic[State, Event]):
    """The events decided so far, and the state as it would be after them."""

    def __init__(self, state: State, evolve: Callable[[State, Event], State]) -> None:
        self.state = state
        self.events: list[Event] = []
        self._evolve = evolve

    def emit(self, *events: Event) -> None:
        for event in events:
            self.state = self._evolve(self.state, event)
            self.events.append(event)
