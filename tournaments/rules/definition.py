"""What an organiser defines: the same fields in the API, the admin and a file, each described here alone."""

from datetime import datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Struct, structs

from duels.rules.settings import LIMITS, YEAR_SECONDS, Rules
from tournaments.rules.options import Option

if TYPE_CHECKING:
    from tournaments.rules.formats import FormatRules

Format = Literal["single_elimination", "double_elimination", "round_robin", "swiss", "arena"]
Grouping = Literal["snake", "tiers"]
Tiebreak = Literal[
    "head_to_head", "wins", "buchholz", "buchholz_cut", "sonneborn_berger", "average_score", "seed"
]
Scoring = Literal["wins", "points"]
Seeding = Literal["random", "rating", "entry"]
EntryPolicy = Literal["open", "staff"]
BotPolicy = Literal["allow", "deny", "only"]

MAX_PLAYERS, DEFAULT_PLAYERS = 50_000, 4_096
MAX_GROUP = 32
MAX_SWISS_ROUNDS = 20
MAX_DUELS_IN_A_MATCH = 9
MAX_ARENA_DUELS = 1_000
RATINGS = (0, 5_000)
HIDDEN_CODE = "••••••••"  # stands for an entry code in whatever is stored with the definition, or shown
WEEK_MINUTES = 7 * 24 * 60
COMMON_OPTIONS = ("format", "duels", "scoring", "break_seconds", "advance")
ABOUT, ENTRIES, CLOCKS = "About", "Entries", "Clocks and rules"


class StagePlan(Struct, frozen=True):
    format: Annotated[Format, Option("Format")]
    duels: Annotated[int, Option("Duels in a match", (1, MAX_DUELS_IN_A_MATCH))] = 1
    scoring: Annotated[Scoring, Option("A match goes by", labels=("Duels won", "Total points"))] = "wins"
    break_seconds: Annotated[int, Option("Seconds between rounds", (0, YEAR_SECONDS))] = 0
    advance: Annotated[
        int | None, Option("Players who go on", (1, MAX_PLAYERS), help="To the next stage, from each group.")
    ] = None
    third_place: Annotated[bool, Option("Play for third place")] = False
    reset: Annotated[bool, Option("Replay the final if needed")] = True
    groups: Annotated[int, Option("Groups", (1, MAX_PLAYERS // 2))] = 1
    legs: Annotated[int, Option("Times that players meet", (1, 2))] = 1
    rounds: Annotated[int | None, Option("Rounds", (1, MAX_SWISS_ROUNDS), if_empty="auto")] = None
    round_seconds: Annotated[
        int | None,
        Option(
            "Length of a round",
            (1, YEAR_SECONDS),
            help="For a league: each round has fixed dates, and players play when they like.",
            if_empty="played live",
        ),
    ] = None
    grouping: Annotated[
        Grouping, Option("Groups are", labels=("Equally strong", "Divisions, the best first"))
    ] = "snake"
    duration_seconds: Annotated[int | None, Option("Length of the arena", (1, YEAR_SECONDS))] = None
    max_duels: Annotated[
        int | None, Option("Most duels for a player", (1, MAX_ARENA_DUELS), if_empty="any number")
    ] = None
    tiebreaks: Annotated[
        tuple[Tiebreak, ...] | None,
        Option(
            "Tie-breaks, in order",
            help="They rank players who are level on points. Average score and then seed always follow.",
            if_empty="The usual ones",
        ),
    ] = None
    final_duels: Annotated[
        int | None, Option("Duels in the final", (1, MAX_DUELS_IN_A_MATCH), if_empty="as in any match")
    ] = None

    @property
    def format_rules(self) -> "FormatRules":
        return _formats()[self.format]

    @property
    def is_knockout(self) -> bool:
        return self.format_rules.is_knockout

    @property
    def is_arena(self) -> bool:
        return self.format_rules.is_arena

    @property
    def is_live(self) -> bool:
        """Its players wait for each other, as they do in neither a league nor an arena."""
        return not self.round_seconds and not self.is_arena

    @property
    def has_tiers(self) -> bool:
        return self.grouping == "tiers"

    @property
    def room(self) -> int:
        """The most players that it can hold."""
        largest = self.format_rules.largest_group
        return min(MAX_PLAYERS, self.groups * largest) if largest else MAX_PLAYERS

    def groups_for(self, players: int) -> int:
        """Fewer than planned, if that many would leave someone alone."""
        return max(1, min(self.groups, players // 2))

    def advancing_from(self, players: int) -> int:
        return min(players, (self.advance or 1) * self.groups_for(players))

    def as_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COMMON_OPTIONS + self.format_rules.options}


@cache
def _formats() -> "dict[str, FormatRules]":
    from tournaments.rules.formats import FORMATS  # here, since each format imports this module

    return FORMATS


class Definition(Struct, frozen=True):
    name: Annotated[str, Option("Name")]
    stages: tuple[StagePlan, ...]
    starts_at: Annotated[datetime | None, Option("Starts", help="Empty: you start it yourself.")] = None
    max_players: Annotated[
        int | None,
        Option(
            "Most players",
            (2, MAX_PLAYERS),
            if_empty=f"up to {DEFAULT_PLAYERS:,}",
            section=ENTRIES,
        ),
    ] = None
    entry: Annotated[
        EntryPolicy,
        Option("Who enters players", labels=("Anyone can enter", "Only operators"), section=ENTRIES),
    ] = "open"
    check_in_minutes: Annotated[
        int | None,
        Option("Check-in minutes", (1, WEEK_MINUTES), help="Whoever misses it is dropped.", section=ENTRIES),
    ] = None
    start_seconds: Annotated[int, Option("Seconds to start in", LIMITS["start_seconds"], section=CLOCKS)] = (
        600
    )
    seeding: Annotated[
        Seeding, Option("Seeding", labels=("Random", "By rating", "Order of entry"), section=ENTRIES)
    ] = "random"
    rules: dict[str, int] = {}
    description: Annotated[
        str, Option("Description", help="Plain text, shown to players.", section=ABOUT, read_as="text")
    ] = ""
    timezone: Annotated[
        str | None,
        Option("Time zone", help="In which rounds of whole days keep their time of day.", read_as="zone"),
    ] = None
    rated: Annotated[bool, Option("Its duels", labels=("Change ratings", "Are unrated"), section=CLOCKS)] = (
        True
    )
    waiting_list: Annotated[bool, Option("Keep a waiting list when it is full", section=ENTRIES)] = False
    entry_code: Annotated[
        str | None,
        Option(
            "Entry code",
            help="Players need it to enter. It is never shown again, so keep a note of it.",
            section=ENTRIES,
            read_as="code",
        ),
    ] = None
    min_rating: Annotated[int | None, Option("Lowest rating", RATINGS, section=ENTRIES)] = None
    max_rating: Annotated[int | None, Option("Highest rating", RATINGS, section=ENTRIES)] = None
    bots: Annotated[
        BotPolicy,
        Option(
            "Bots",
            labels=("People and bots", "People only", "Bots only"),
            help="It binds operators too. A duel between a person and a bot is unrated.",
            section=ENTRIES,
        ),
    ] = "allow"

    @property
    def capacity(self) -> int:
        return self.max_players or min(DEFAULT_PLAYERS, self.stages[0].room)

    @property
    def check_in_opens_at(self) -> datetime | None:
        if self.starts_at and self.check_in_minutes:
            return self.starts_at - timedelta(minutes=self.check_in_minutes)
        return None

    def admits(self, *, is_bot: bool) -> bool:
        return self.bots != ("deny" if is_bot else "only")

    def duel_rules(self, site: Rules) -> Rules:
        return structs.replace(site, start_seconds=self.start_seconds, **self.rules)

    def as_fields(self) -> dict[str, Any]:
        """What `parse` reads back as the same definition."""
        return structs.asdict(self) | {"stages": [stage.as_fields() for stage in self.stages]}

    def public_fields(self) -> dict[str, Any]:
        fields = {name: value for name, value in self.as_fields().items() if name != "entry_code"}
        return fields | {"has_entry_code": bool(self.entry_code)}

    def with_code_hidden(self) -> "Definition":
        return structs.replace(self, entry_code=self.entry_code and HIDDEN_CODE)
