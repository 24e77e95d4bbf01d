"""`Duel`, `Seat`, `ArenaSeat`, `RatingStep` and `Tally` are projections. The rest are ordinary tables."""

from datetime import timedelta
from typing import Any, Literal, TypedDict, get_args

from django.db import models
from django.db.models import Q

from duels.players.models import Player
from duels.rules import ratings
from duels.rules.duel import Status
from ledger.models import ID_LENGTH

STARTING_RATING, STARTING_SIGMA, RATING_UNIT = ratings.STARTING_RATING, ratings.SIGMA_ORIGIN, ratings.UNIT
PROVISIONAL_DUELS = 10
ESTABLISHED_OPPONENTS = 3  # in rated duels, to be ranked on the leaderboard's page
UNLISTED = "unlisted"  # in place of the status of an unanswered arena duel, so that no list finds it

ArenaPhase = Literal["to_play", "offered", "done"]  # `offered` is a first game that waits for its answer
Role = Literal["web", "bots"]  # everyone plays through a web process, and a bot needs a worker as well


# A projection's references have no constraint, so that any can be lost and rebuilt in any order.
class _Reference(TypedDict):
    on_delete: Any
    db_constraint: bool
    db_index: bool


UNCONSTRAINED = _Reference(on_delete=models.DO_NOTHING, db_constraint=False, db_index=False)
UNCONSTRAINED_INDEXED = _Reference(on_delete=models.DO_NOTHING, db_constraint=False, db_index=True)


def choices(literal: Any) -> list[tuple[str, str]]:
    return [(value, value) for value in get_args(literal)]


class Duel(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    status = models.CharField(max_length=10, choices=choices(Status))
    tournament = models.CharField(max_length=ID_LENGTH, null=True)
    invited_id = models.BigIntegerField(null=True)
    quick_priority = models.SmallIntegerField(null=True, help_text="Set while quick match may fill it.")
    opened_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)
    lacks_rating = models.BooleanField(db_default=False, help_text="Only ever set by a forged ledger.")
    by_marked_bot = models.BooleanField(db_default=False, help_text="Set in quick match and arenas alone.")

    class Meta:
        indexes = [
            models.Index(name="duel_newest", fields=["opened_at", "id"]),
            models.Index(name="duel_newest_by_status", fields=["status", "opened_at", "id"]),
            models.Index(
                name="duel_newest_by_tournament",
                fields=["tournament", "opened_at", "id"],
                condition=Q(tournament__isnull=False),
            ),
            models.Index(name="duel_due", fields=["due_at"], condition=Q(due_at__isnull=False)),
            models.Index(name="duel_invited", fields=["invited_id"], condition=Q(invited_id__isnull=False)),
            models.Index(
                name="duel_quick",
                fields=["quick_priority", "opened_at"],
                condition=Q(quick_priority__isnull=False, by_marked_bot=False),
            ),
            models.Index(
                name="duel_quick_bots",
                fields=["quick_priority", "opened_at"],
                condition=Q(quick_priority__isnull=False, by_marked_bot=True),
            ),
        ]

    def __str__(self) -> str:
        return self.id


class Seat(models.Model):
    pk = models.CompositePrimaryKey("duel_id", "player_id")
    duel = models.ForeignKey(Duel, related_name="seats", **UNCONSTRAINED)
    player = models.ForeignKey(Player, related_name="seats", **UNCONSTRAINED)
    to_play = models.BooleanField()
    quick = models.BooleanField()
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    over_at = models.DateTimeField(null=True, help_text="When the whole duel ended.")
    ran_out_at = models.DateTimeField(null=True, help_text="When a clock ran out, once the duel is finished.")
    outcome = models.CharField(max_length=4, null=True)
    mu_change = models.IntegerField(null=True)
    sigma_change = models.IntegerField(null=True)
    opponent_id = models.BigIntegerField(null=True, help_text="Set with the rating change.")

    class Meta:
        indexes = [
            models.Index(name="seat_by_player", fields=["player", "over_at"]),
            models.Index(name="seat_ran_out", fields=["ran_out_at"], condition=Q(ran_out_at__isnull=False)),
            models.Index(
                name="seat_by_opponent",
                fields=["player", "opponent_id"],
                condition=Q(opponent_id__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Seat of player {self.player_id} in {self.duel_id}"


class ArenaSeat(models.Model):
    """A seat in an arena's duel, unless that is cancelled."""

    pk = models.CompositePrimaryKey("duel_id", "player_id")
    duel = models.ForeignKey(Duel, related_name="+", **UNCONSTRAINED)
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    tournament = models.CharField(max_length=ID_LENGTH)
    opponent_id = models.BigIntegerField(null=True)
    phase = models.CharField(max_length=8, choices=choices(ArenaPhase))
    since = models.DateTimeField(help_text="When the duel was answered or, until then, opened.")
    in_match = models.BooleanField(
        db_default=False, help_text="Set by the tournament, once it has the match."
    )

    class Meta:
        indexes = [
            models.Index(name="arena_seat_by_player", fields=["tournament", "player", "phase", "since"]),
            models.Index(
                name="arena_seat_waiting",
                fields=["tournament", "phase", "since"],
                condition=Q(opponent_id=None),
            ),
            models.Index(
                name="arena_seat_answered",
                fields=["tournament", "since"],
                condition=Q(opponent_id__isnull=False, in_match=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Arena seat of player {self.player_id} in {self.duel_id}"


class RatingStep(models.Model):
    """One time that a duel read or moved a player's rating. Release 0.1.0 recorded only the changes."""

    pk = models.CompositePrimaryKey("duel_id", "player_id", "position")
    duel = models.ForeignKey(Duel, related_name="+", **UNCONSTRAINED)
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    position = models.IntegerField(help_text="Among the duel's steps.")
    opponent_id = models.BigIntegerField()
    over_at = models.DateTimeField(null=True, help_text="When the duel ended.")
    number = models.IntegerField(null=True, help_text="Among the player's steps.")
    read_at = models.DateTimeField(null=True)
    mu_before = models.BigIntegerField(null=True)
    sigma_before = models.BigIntegerField(null=True)
    meetings_before = models.IntegerField(null=True, help_text="Set where the duel was held to their limit.")
    mu_change = models.IntegerField()
    sigma_change = models.IntegerField()
    meetings_change = models.SmallIntegerField()

    class Meta:
        indexes = [
            models.Index(name="rating_step_in_order", fields=["player", "number"]),
            models.Index(name="rating_step_by_pair", fields=["player", "opponent_id", "over_at"]),
        ]

    def __str__(self) -> str:
        return f"Rating step of player {self.player_id} in {self.duel_id}"


class Tally(models.Model):
    """The sum of a player's seats."""

    player = models.OneToOneField(Player, primary_key=True, related_name="tally", **UNCONSTRAINED)
    wins = models.IntegerField(default=0)
    draws = models.IntegerField(default=0)
    losses = models.IntegerField(default=0)
    rated_duels = models.IntegerField(default=0)
    rated_wins = models.IntegerField(default=0)
    rated_draws = models.IntegerField(default=0)
    rated_losses = models.IntegerField(default=0)
    mu_change = models.BigIntegerField(default=0)
    sigma_change = models.BigIntegerField(default=0)
    opponents = models.IntegerField(default=0, help_text="How many different ones, in rated duels.")
    is_marked_bot = models.BooleanField(db_default=False, help_text="The player's, for the indexes.")

    class Meta:
        indexes = [
            models.Index(name=name, fields=["mu_change", "player"], condition=ranked & Q(is_marked_bot=bots))
            for name, ranked, bots in (
                ("leaderboard", Q(rated_duels__gt=0), False),
                ("leaderboard_established", Q(opponents__gte=ESTABLISHED_OPPONENTS), False),
                ("leaderboard_bots", Q(rated_duels__gt=0), True),
                ("leaderboard_established_bots", Q(opponents__gte=ESTABLISHED_OPPONENTS), True),
            )
        ]

    def __str__(self) -> str:
        return f"Tally of player {self.player_id}"


class Seed(models.Model):
    """A server seed, until its duel is over and the ledger reveals it."""

    duel = models.CharField(primary_key=True, max_length=ID_LENGTH)
    secret = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Seed of {self.duel}"


class Heartbeat(models.Model):
    """One row: when the sweep last ran."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Swept at {self.at}"


class Pulse(models.Model):
    """When a process in this role last showed that it could take an action."""

    role = models.CharField(primary_key=True, max_length=4, choices=choices(Role))
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pulse of {self.role} at {self.at}"


class Gap(models.Model):
    """A time without a pulse. It is given back to the duels in the order of their ids."""

    role = models.CharField(max_length=4, choices=choices(Role))
    since = models.DateTimeField()
    until = models.DateTimeField(db_index=True)
    given_up_to = models.CharField(max_length=ID_LENGTH, null=True, default="", help_text="Null once done.")

    class Meta:
        indexes = [models.Index(name="gap_owed", fields=["id"], condition=Q(given_up_to__isnull=False))]

    def __str__(self) -> str:
        return f"Gap of {self.role} from {self.since} to {self.until}"


class Outage(models.Model):
    """A long gap, listed for operators, or a time in which an operator says that nobody could play."""

    since = models.DateTimeField()
    until = models.DateTimeField(db_index=True)
    reason = models.TextField()
    by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    time_given_back = models.BooleanField(default=False, help_text="Otherwise, what it cut short is voided.")

    def __str__(self) -> str:
        return f"Outage {self.pk}"

    @property
    def length(self) -> timedelta:
        return timedelta(seconds=round((self.until - self.since).total_seconds()))
