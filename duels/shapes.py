"""What the API, the pages and the command line show. The OpenAPI schema is made from these classes."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from duels.players import addresses
from duels.players.models import Role, Scope, Topic
from duels.rules.card import Card
from duels.rules.duel import InvitationStatus, SeatStatus, Status
from duels.rules.events import Action, End, Outcome
from duels.rules.game import Phase
from duels.rules.rater import WhyUnrated
from duels.rules.refusals import Code
from duels.rules.settings import Rules

Time = Annotated[datetime, Meta(tz=True)]


class RatingPoint(Struct):
    """A rated duel, and the rating after it."""

    duel: str
    at: Time
    change: int
    rating: int


class Profile(Struct):
    """`id` outlasts a rename, and is the one in ledgers. A rating is `provisional` for 10 rated duels.

    `deviation` is the rating's uncertainty, as a standard deviation. `opponents` counts the different
    players met in rated duels. A `bot` is a marked bot, or one of the server's own.
    """

    id: str
    username: str
    bot: bool
    rating: int
    provisional: bool
    rated_duels: int
    wins: int
    draws: int
    losses: int
    deviation: int
    opponents: int


class NewToken(Struct):
    """Send it as `Authorization: Bearer TOKEN`. It is shown only once. `id` is the player's."""

    username: str
    token: str
    id: str
    token_id: str


class Token(Struct):
    """One of mine. `current` marks the one that this request came with."""

    id: str
    name: str
    scope: Scope
    created_at: Time
    expires_at: Time | None
    current: bool


class MadeToken(Token):
    """With the `token` itself, which is shown only once."""

    token: str


class Account(Struct):
    """What only operators see of a player."""

    id: str
    username: str
    status: Literal["active", "banned", "erased"]
    role: Role
    external_id: str | None
    joined_at: Time
    bot: bool


class ReservedName(Struct):
    """`username` is null for a name that was taken away, since only its hash is stored."""

    username: str | None


class Refund(Struct):
    """The rating points that `player` got back, which they had lost in these `duels`."""

    player: str
    points: int
    duels: list[str]


class BannedAccount(Account):
    """After a refund, `tournaments` has the ids of those that the player played in. Their results stand."""

    refunds: list[Refund]
    tournaments: list[str]


class PasswordLink(Struct):
    """Whoever has the link can set this player's password."""

    username: str
    link: str


class Outage(Struct):
    """Without `time_given_back`, what it cut short is replayed or unrated."""

    id: int
    since: Time
    until: Time
    reason: str
    time_given_back: bool


class Preview(Struct):
    """What a decision would do, in sentences for people. With none, it would change nothing."""

    changes: list[str]


class Result(Struct):
    """`winner` is null for a draw or two no-shows. A no-show's score is null."""

    winner: str | None
    scores: dict[str, int | None]


class Invitation(Struct):
    """The seat is held for `player` while it is pending, which is until `until` at the latest."""

    player: str
    status: InvitationStatus
    until: Time


class Cancellation(Struct):
    """`expired` means that nobody took the second seat in time. Only a void has a `reason`."""

    cause: Literal["opener", "expired", "voided"]
    reason: str


class Duel(Struct):
    """`start_by` is null while a table has a free seat or a game runs, `server_seed` until the duel is over.

    `playing_until` is the deadline of the game under way. `new_credentials` names the players for whom a
    password link or an operator's token was made or used during the duel. `closes_at` is the end of a
    league's round or, in an `arena`, the time until which the first game can at least be answered.

    `unrated_because` is `repeat` if the two have met too often, and `tournament` if that is unrated. A player
    in `unearned` gained no rating, as their opponent settled no hand. One in `refunded` got their loss back.

    `bots` names the players who are marked bots, or the server's own. Two marked bots can be rated against
    each other. With any other bot, `unrated_because` is `bot`.
    """

    id: str
    status: Status
    players: list[str]
    bots: list[str]
    invited: str | None
    first: str | None
    quick: bool
    rated: bool
    opened_at: Time
    start_by: Time | None
    playing_until: Time | None
    tournament: str | None
    rules: Rules
    commitment: str
    client_seed: str
    server_seed: str | None
    games: dict[str, SeatStatus]
    result: Result | None
    invitation: Invitation | None
    cancellation: Cancellation | None
    new_credentials: list[str]
    closes_at: Time | None = None
    arena: bool = False
    finished_at: Time | None = None
    unrated_because: WhyUnrated | None = None
    unearned: list[str] = []
    refunded: list[str] = []


class Dealer(Struct):
    cards: tuple[Card, ...]
    total: int
    blackjack: bool


class Play(Struct):
    """`outcome` and `returned` are set at settlement. 21 after a split is no `blackjack`."""

    box: int
    stake: int
    cards: tuple[Card, ...]
    total: int
    soft: bool
    outcome: Outcome | None
    returned: int | None
    blackjack: bool


class Hand(Struct):
    """`bets` are as dealt. `active` is the index of the play to act on. `points` is the balance after it.

    `insurance` is its cost for each box. `insurance_returned` is set at settlement, and includes that cost.
    """

    dealer: Dealer
    bets: tuple[int, ...]
    insurance: tuple[int, ...]
    active: int | None
    plays: list[Play]
    points: int | None
    insurance_returned: tuple[int, ...] | None


class Game(Struct):
    """`end`, `penalty` and `score` are set when the game is finished, and `score_if_left` until then.

    `closed_window` is true if it ended as `left` because its player did not come back within the grace.
    `rules` are those of its duel.
    """

    duel: str
    player: str
    first: bool
    step: int
    phase: Phase
    points: int
    deadline: Time
    seconds_left: int
    away_until: Time | None
    legal: list[Action]
    hands: list[Hand]
    end: End | None
    penalty: int
    score: int | None
    score_if_left: int | None
    closed_window: bool
    rules: Rules


class Replay(Struct):
    """For each player who started, in the order they played: the game at step 0, 1 and so on."""

    games: list[list[Game]]


class Decision(Struct):
    """One choice, with the cards held before it. `cost` is the expected points given up against the best.

    "Best" means the most expected points, not the best chance of winning the duel. For insurance, the box,
    cards and stake are those of the first play, and the cost is for all the boxes together.
    """

    player: str
    step: int
    hand: int
    box: int
    cards: tuple[Card, ...]
    dealer: Card
    stake: int
    action: Action
    best: Action
    cost: int


class Gap(Struct):
    """`player`'s score less the other's, as three parts that add up to it.

    `bets` is the gap if both had made the best choices with their own bets, `card_play` is what their real
    choices changed on these cards, and `unplayed` is penalties and the stakes of hands cut short.
    """

    player: str
    total: int
    bets: int
    card_play: int
    unplayed: int


class Bet(Struct):
    """One hand's bets, and the chance of beating `house~master` on the same cards, from 0 to 1.

    `before` is with `best`, the best that are known. `after` is with these, before their cards are dealt.
    """

    player: str
    step: int
    hand: int
    points: int
    bets: tuple[int, ...]
    best: tuple[int, ...]
    before: float
    after: float


class Review(Struct):
    """`gap` is null unless both players have a score. `bets` is empty unless the rules are the defaults."""

    decisions: list[Decision]
    gap: Gap | None
    bets: list[Bet] = []


class Event(Struct):
    """`hash` is the SHA-256 of the previous hash followed by the other five fields as canonical JSON."""

    stream: str
    version: int
    type: str
    at: str
    data: dict[str, Any]
    hash: str


class Ledger(Struct):
    """`players` maps the ids that events use to usernames."""

    players: dict[str, str]
    events: list[Event]


class Problem(Struct, omit_defaults=True):
    """RFC 9457. `errors` comes with `invalid_request`, and `game` with `stale_step`."""

    type: str
    title: str
    status: int
    code: Code
    detail: str
    errors: dict[str, list[str]] | None = None
    game: Game | None = None


class Notifications(Struct):
    """What I am told of, and how. `email` is `unavailable` on a server that sends none.

    `push_key` is the `applicationServerKey` to subscribe with. `subscriptions` has the ids of mine.
    """

    by_push: list[Topic]
    by_email: list[Topic]
    language: str
    timezone: str
    email: addresses.Status
    push_key: str
    subscriptions: list[str]
