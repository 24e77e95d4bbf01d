"""What a backup holds. Every later release must read it, so never rename a tag or a field.

A new field needs a default. Any change raises VERSION, so that an older release says why it refuses.
"""

from datetime import datetime
from typing import Annotated

from django.db.models import Model
from msgspec import Meta, Struct

from duels import models as duels
from duels.logbook import models as logbook
from duels.players import models as players
from ledger.store import ID_PATTERN
from tournaments import models as tournaments

FORMAT = "blackjack-duels backup"
VERSION = 4

Time = Annotated[datetime, Meta(tz=True)]
Id = Annotated[str, Meta(pattern=rf"^{ID_PATTERN}\Z")]


class Label(Struct):
    """The part of the header that is the same in every version."""

    format: str
    version: int
    release: str


class Header(Label):
    taken_at: Time
    swept_at: Time | None


class Line(Struct, tag_field="is", tag=str.lower, forbid_unknown_fields=True):
    pass


class Player(Line):
    id: int
    username: str
    name_key: str
    password: str
    is_staff: bool
    is_active: bool
    is_bot: bool
    joined_at: Time
    last_login: Time | None


class Token(Line):
    digest: str
    player_id: int
    created_at: Time


class PasswordLink(Line):
    player_id: int
    key: str
    made_at: Time
    replaces: str
    holders: list[int]


class Origin(Line):
    player_id: int
    digest: str


class LogEntry(Line):
    id: int
    key: str
    at: Time
    by_id: int | None
    title: str
    about: str
    what: str
    reason: str


class LogSubject(Line):
    kind: str
    subject: str
    entry_id: int


class Seed(Line):
    duel: Id
    secret: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Outage(Line):
    id: int
    since: Time
    until: Time
    reason: str
    by_id: int | None
    time_given_back: bool = False


class Schedule(Line):
    id: Id
    name: str
    definition: str
    paused: bool
    next_slot: Time | None
    due_at: Time | None


class Slot(Line):
    schedule_id: Id
    starts_at: Time
    tournament: Id | None


class EntryCode(Line):
    owner: Id
    digest: str


class Event(Line):
    """`at` and `data` are the very text that was hashed."""

    stream: Id
    version: int
    type: str
    at: str
    data: str
    hash: str


class End(Line):
    """`sha256` is of every byte before this line, uncompressed."""

    sha256: str


AnyLine = (
    Player
    | Token
    | PasswordLink
    | Origin
    | LogEntry
    | LogSubject
    | Seed
    | Outage
    | Schedule
    | Slot
    | EntryCode
    | Event
    | End
)

# The ordinary tables, each after those it refers to.
TABLES: dict[type[Line], type[Model]] = {
    Player: players.Player,
    Token: players.Token,
    PasswordLink: players.PasswordLink,
    Origin: players.Origin,
    LogEntry: logbook.LogEntry,
    LogSubject: logbook.LogSubject,
    Seed: duels.Seed,
    Outage: duels.Outage,
    Schedule: tournaments.Schedule,
    Slot: tournaments.Slot,
    EntryCode: tournaments.EntryCode,
}
