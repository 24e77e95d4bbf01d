"""The one way in which an operator changes anything.

A service does its work inside `operation`, and says each change in a sentence. Called as usual, that is one
transaction, which ends by writing those sentences to the log. Called through `preview`, the same code decides
by the same rules, but locks and writes nothing. Called through `confirm`, it takes effect only if it does
just what the preview said.
"""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db.models import Q

from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.players import mentions, names
from duels.players.models import Player
from duels.rules.events import Note
from duels.rules.refusals import Refusal
from duels.services import authority
from duels.services.authority import Need
from duels.services.notes import concerning, note
from ledger import clock
from ledger.locks import lock_name, reading, writing


class Outdated(Refusal):
    def __init__(self) -> None:
        super().__init__("wrong_status", "Things have changed since the preview, so nothing was done.")


class Operation:
    """`about` refers to its main subject. `note` is who asked and why, for the events that it causes."""

    def __init__(self, about: str, note: Note, key: str, *, is_preview: bool) -> None:
        self.about, self.note, self.key, self.is_preview = about, note, key, is_preview
        self.said: list[str] = []
        self.also_about: list[str] = []
        self._new_accounts: dict[str, str] = {}

    def say(self, *sentences: str) -> None:
        self.said += sentences

    def write(self, change: Callable[[], object]) -> None:
        """A change to an ordinary table. Duels and tournaments are changed by commands: see `operated`."""
        if not self.is_preview:
            change()

    def concerns(self, players: Iterable[int] | Q) -> None:
        """From here on the reason has these players' ids in place of their names."""
        self.note = concerning(self.note, players if isinstance(players, Q) else Q(id__in=list(players)))

    def make_accounts(self, usernames: Sequence[str], make: Callable[[], list[Player]]) -> list[Player]:
        """A preview gets stand-ins, with ids that no account has."""
        if self.is_preview:
            numbered = enumerate(usernames, start=len(self._new_accounts) + 1)
            players = [Player(id=-number, username=names.tidy(name)) for number, name in numbered]
        else:
            players = make()
        self._new_accounts |= {mentions.of(player.pk): player.username for player in players}
        return players

    @property
    def told(self) -> list[str]:
        """What was said, with new accounts by name, since a preview cannot know their ids."""
        mention = re.compile(r"\[player -?\d+\]")
        return [mention.sub(lambda m: self._new_accounts.get(m[0], m[0]), line) for line in self.said]


@dataclass
class _Request:
    """How the service was called. `told` is what a preview found, or what a confirmation expects."""

    is_preview: bool
    key: str = ""
    told: list[str] = field(default_factory=list)


_request: ContextVar[_Request | None] = ContextVar("request", default=None)


@contextmanager
def operation(
    title: str,
    by: Player | None,
    reason: str = "",
    *,
    about: str = "",
    needs_reason: bool = False,
    is_logged: bool = True,
    needs: Need = authority.OPERATOR,
) -> Iterator[Operation]:
    """`by` is None for the command line. What players do for themselves is not logged."""
    authority.require(by, needs)
    request = _request.get()
    key, is_preview = (request.key, request.is_preview) if request else (secrets.token_hex(16), False)
    op = Operation(about, note(reason, by, required=needs_reason), key, is_preview=is_preview)
    op.concerns([by.pk] if by else [])
    if request and is_preview:
        yield op
        request.told = op.told
        return
    with writing():
        if request:
            claim(key)
        yield op
        if request and op.told != request.told:
            raise Outdated
        if op.said and (is_logged or request):
            texts = {"title": title, "about": op.about, "what": "\n".join(op.said), "reason": op.note.reason}
            log.record(LogEntry(key=key, at=clock.now(), by=by, **texts), op.also_about)


def preview(service: Callable[[], object]) -> list[str]:
    """What it would do: nothing, if the list is empty. It refuses whatever the real call would."""
    request = _Request(is_preview=True)
    with reading():
        _call(service, request)
    return request.told


def confirm(service: Callable[[], object], *, told: list[str], key: str) -> None:
    """Does what a preview told of, or nothing. A key counts once, and is then that of the log's entry."""
    _call(service, _Request(is_preview=False, key=key, told=told))


def is_previewing() -> bool:
    return bool((request := _request.get()) and request.is_preview)


def is_confirming() -> bool:
    return bool((request := _request.get()) and not request.is_preview)


def _call(service: Callable[[], object], request: _Request) -> None:
    token = _request.set(request)
    try:
        service()
    finally:
        _request.reset(token)


def announce(told: list[str]) -> str | None:
    """For work in `batches`, which says beforehand what it will do. Its key or, in a preview, None."""
    if not (request := _request.get()):
        return secrets.token_hex(16)
    if request.is_preview:
        request.told = told
        return None
    if told != request.told:
        raise Outdated
    return request.key


def claim(key: str) -> None:
    lock_name(f"confirm {key}")  # the second of a double tap waits here for the first
    if LogEntry.objects.filter(key=key).exists():
        raise Outdated
