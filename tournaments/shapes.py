"""What the API, the pages and the command line show of tournaments."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from duels.players.models import Role
from duels.shapes import Duel, Game, Notifications, PasswordLink, Profile, RatingPoint, Time, Token
from duels.suspicions.shapes import Report
from tournaments.news import PublicType
from tournaments.rules.definition import BotPolicy, EntryPolicy, Seeding
from tournaments.rules.events import Bracket
from tournaments.rules.ladder import Move
from tournaments.rules.match import Decision, MatchStatus
from tournaments.rules.tournament import EntryStatus, Status


class TournamentCancellation(Struct):
    """An operator's words, or the server's."""

    reason: str


class Tournament(Struct):
    """`longest_seconds` is how long it can last: with a full field, or after the start with its own.

    `waiting` counts the waiting list. `ends_at` is the end of its arena, once that has started.
    `waits_for` is the run of its schedule that must end before it gets its players, and can start.
    """

    id: str
    name: str
    status: Status
    players: int
    champion: str | None
    schedule: str | None
    created_at: Time
    longest_seconds: int
    starts_at: Time | None
    max_players: int
    entry: EntryPolicy
    check_in_minutes: int | None
    start_seconds: int
    seeding: Seeding
    rules: dict[str, int]
    stages: list[dict[str, Any]]
    cancellation: TournamentCancellation | None = None
    description: str = ""
    timezone: str | None = None
    rated: bool = True
    waiting_list: bool = False
    has_entry_code: bool = False
    min_rating: int | None = None
    max_rating: int | None = None
    waiting: int = 0
    ends_at: Time | None = None
    waits_for: str | None = None
    bots: BotPolicy = "allow"


class Entry(Struct):
    """Before the start, `seed` and `group` are null unless they were given."""

    player: str
    seed: int | None
    status: EntryStatus
    checked_in: bool
    group: int | None = None
    bot: bool = False


class Match(Struct):
    """`players` has null for a bye or a place not yet filled. `scores` are those of the duels that count.

    A score is null for a no-show. In a league it counts as `missed_score`, if that player played another.
    `planned_duels` is how many it has at most, without extra ones. `bots` names those players who are bots.
    """

    id: str
    stage: int
    round: int
    group: int | None
    bracket: Bracket | None
    players: list[str | None]
    status: MatchStatus
    opens_at: Time | None
    duels: tuple[str, ...]
    scores: list[tuple[int | None, int | None]]
    winner: str | None
    decided_by: Decision | None
    closes_at: Time | None = None
    planned_duels: int = 1
    missed_score: int | None = None
    bots: list[str] = []


class Standing(Struct):
    """`tiebreaks` are in the order they apply. `stage` is the stage that they and `group` are from.

    `moves` marks a place in a division that goes up or down for the next season.
    """

    rank: int
    player: str
    status: EntryStatus
    stage: int
    group: int | None
    wins: int
    draws: int
    losses: int
    match_points: int | float
    tiebreaks: dict[str, int | float | None]
    moves: Move | None = None
    bot: bool = False


class Me(Profile):
    """Ids of duels that I can start or am playing, wait in, or am invited to, and of my tournaments.

    `playing` has my games under way, and `away` those whose grace after a closed window is running.
    `released` has duels that I have not started and that no longer count for their tournament: they are in
    neither `to_play` nor `waiting`. `check_ins` has the tournaments that wait for me to check in now.
    `to_play` has the nearest deadline first, and last the tables in `alone`, where I have no opponent yet.
    `start_by` has the end of the start window for each duel with an opponent that I can start now.
    """

    is_staff: bool
    to_play: list[str]
    waiting: list[str]
    invitations: list[str]
    tournaments: list[str]
    playing: list[str] = []
    away: list[str] = []
    released: list[str] = []
    check_ins: list[str] = []
    alone: list[str] = []
    start_by: dict[str, Time] = {}
    role: Role = "player"


class Organisers(Struct):
    """Its creator comes first. Operators can run it too, as can the organisers of its schedule."""

    organisers: list[str]


class PlayedIn(Struct):
    tournament: str
    name: str
    status: EntryStatus


class OwnData(Struct):
    """All that the site keeps about me, but for my email address and what an operator has noted."""

    profile: Profile
    joined_at: Time
    role: Role
    tokens: list[Token]
    notifications: Notifications
    ratings: list[RatingPoint]
    duels: list[Duel]
    games: list[Game]
    tournaments: list[PlayedIn]
    reports: list[Report]


class Imported(Struct):
    """`accounts` are the new ones. `remarks` say what had to be guessed, and who was left out."""

    accounts: list[PasswordLink]
    remarks: list[str]


class Chat(Struct):
    """With neither a `schedule` nor a `tournament`, it is told of all. Its URL is never shown."""

    id: str
    service: str
    language: str
    schedule: str | None
    tournament: str | None
    sent_at: Time | None
    failing_since: Time | None


class FeedMatch(Match, kw_only=True):
    """A Match, with the id of its `tournament`."""

    tournament: str


class RemovedMatch(Struct):
    """A match that an operator's decision has undone. Only its ids are left."""

    id: str
    tournament: str
    status: Literal["removed"] = "removed"


_SUBJECTS = [
    {"$ref": f"#/components/schemas/{c.__name__}"} for c in (Duel, FeedMatch, Tournament, RemovedMatch)
]


class FeedItem(Struct):
    """`at` is when it happened. `data` is the duel, match or tournament as it now stands."""

    id: str
    type: PublicType
    at: Time
    data: Annotated[Any, Meta(extra_json_schema={"anyOf": _SUBJECTS})]


class FeedPage(Struct):
    """Send `cursor` as `after` to read on. `next` is that URL, while there is more already."""

    results: list[FeedItem]
    next: str | None
    cursor: str


class Webhook(Struct):
    """Empty `types` means all. One that has answered 410 is not `enabled`."""

    id: str
    url: str
    types: list[str]
    tournament: str | None
    enabled: bool
    failing_since: Time | None


class NewWebhook(Webhook):
    """`secret` signs what is sent."""

    secret: str


class Delivery(Struct):
    """`item` is the id of the feed's item, or null for a test. `answer_status` is null if none came."""

    id: int
    item: str | None
    type: str
    status: Literal["waiting", "delivered", "failed"]
    attempts: int
    tried_at: Time | None
    due_at: Time | None
    answer_status: int | None
    answer: str


class LobbyChange(Struct):
    """Tables, tournaments or schedules have changed. Read them again at a random moment within this time."""

    within_seconds: int


class Full(Struct):
    """All of one tournament. `stages` has the table of each stage that has opened."""

    tournament: Tournament
    entries: list[Entry]
    matches: list[Match]
    standings: list[Standing]
    stages: list[list[Standing]]

    def as_json(self) -> dict[str, Any]:
        """The Tournament, with its lists as further fields."""
        lists = {"entries": self.entries, "matches": self.matches, "standings": self.standings}
        return asdict(self.tournament) | lists | {"stage_standings": self.stages}


class Schedule(Struct):
    """`next` holds its next few starts."""

    id: str
    name: str
    cron: str
    timezone: str
    opens_minutes: int
    paused: bool
    next: list[Time]
    tournament: dict[str, Any]
    carry_over: bool = False
    promote: int = 0


class SeasonStanding(Struct):
    rank: int
    player: str
    points: int
    tournaments: int
    titles: int
    bot: bool = False
