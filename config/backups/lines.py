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
from duels.suspicions import models as suspicions
from ledger import models as ledger
from ledger.outbox import models as outbox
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
    is_organiser: bool = False
    look_key: str = ""
    is_marked_bot: bool = False


class ReservedName(Line):
    id: int
    digest: str
    name: str


class Token(Line):
    digest: str
    player_id: int
    created_at: Time
    name: str = ""
    scope: players.Scope = "manage"
    expires_at: Time | None = None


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


class Identity(Line):
    player_id: int
    external_id: str


class ProviderLogin(Line):
    player_id: int
    issuer: str
    subject: str


class Share(Line):
    id: int
    subject: Id
    player_id: int
    is_creator: bool


class Contact(Line):
    player_id: int
    language: str
    timezone: str
    by_push: list[str]
    by_email: list[str]
    address: str
    unsubscribe_key: str
    new_address: str
    confirm_key: str
    asked_at: Time | None
    looking_at: str
    looking_until: Time | None


class Subscription(Line):
    id: Id
    player_id: int
    endpoint: str
    p256dh: str
    auth: str
    made_at: Time


class PushKey(Line):
    id: int
    pem: str


class SigningKey(Line):
    number: int
    public: str
    secret: Annotated[str, Meta(pattern=r"^([0-9a-f]{64})?\Z")]
    made_at: Time


class Restore(Line):
    id: int
    backup_taken_at: Time
    restored_at: Time


class FeedItem(Line):
    id: int
    position: int | None
    type: str
    at: Time
    stream: Id
    part: str
    topic: str


class FeedMark(Line):
    name: str
    position: int


class Webhook(Line):
    id: Id
    url: str
    secret: str
    types: list[str]
    topic: str
    enabled: bool
    position: int
    free_at: Time
    failing_since: Time | None


class Delivery(Line):
    id: int
    webhook_id: Id
    item: int | None
    type: str
    made_at: Time
    due_at: Time | None
    attempts: int
    tried_at: Time | None
    answer_status: int | None
    answer: str


class Chat(Line):
    id: Id
    url: str
    service: str
    language: str
    schedule: str
    tournament: str
    free_at: Time
    sent_at: Time | None
    failing_since: Time | None


class Announcement(Line):
    id: int
    chat_id: Id
    tournament: str
    kind: str
    detail: str
    at: Time
    position: int
    said: str
    messages_sent: int
    is_done: bool


class Dismissal(Line):
    id: int
    kind: str
    player_id: int
    account_id: int
    at: Time


class Report(Line):
    id: int
    duel: Id
    reporter_id: int
    at: Time
    text: str
    is_dismissed: bool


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
    | ReservedName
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
    | Identity
    | ProviderLogin
    | Share
    | Contact
    | Subscription
    | PushKey
    | SigningKey
    | Restore
    | FeedItem
    | FeedMark
    | Webhook
    | Delivery
    | Chat
    | Announcement
    | Dismissal
    | Report
    | Event
    | End
)

# The ordinary tables, each after those it refers to.
TABLES: dict[type[Line], type[Model]] = {
    Player: players.Player,
    ReservedName: players.ReservedName,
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
    Identity: players.Identity,
    ProviderLogin: players.ProviderLogin,
    Share: tournaments.Share,
    Contact: players.Contact,
    Subscription: players.Subscription,
    PushKey: players.PushKey,
    SigningKey: ledger.SigningKey,
    Restore: ledger.Restore,
    FeedItem: ledger.FeedItem,
    FeedMark: ledger.FeedMark,
    Webhook: outbox.Webhook,
    Delivery: outbox.Delivery,
    Chat: tournaments.Chat,
    Announcement: tournaments.Announcement,
    Dismissal: suspicions.Dismissal,
    Report: suspicions.Report,
}
