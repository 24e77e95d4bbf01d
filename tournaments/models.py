"""Projections of the ledger and then, from `Schedule` on, ordinary tables."""

import msgspec
from django.db import models
from django.db.models import Q

from duels.models import UNCONSTRAINED, UNCONSTRAINED_INDEXED, Duel, choices
from duels.players.models import Player
from ledger.models import ID_LENGTH
from tournaments.rules.match import Phase
from tournaments.rules.reading import MAX_NAME_LENGTH
from tournaments.rules.schedule import Timetable
from tournaments.rules.state import EntryStatus, Status


class Tournament(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    status = models.CharField(max_length=10, choices=choices(Status))
    created_at = models.DateTimeField()
    starts_at = models.DateTimeField(null=True)
    check_in_opens_at = models.DateTimeField(null=True)
    schedule = models.CharField(max_length=ID_LENGTH, null=True, db_index=True)
    players = models.IntegerField()
    champion = models.ForeignKey(Player, null=True, related_name="+", **UNCONSTRAINED)
    due_at = models.DateTimeField(null=True)
    definition = models.TextField(help_text="As JSON, so that a list need not read each tournament's head.")
    cancelled_because = models.TextField(null=True)
    waiting = models.IntegerField(default=0)
    first_rounds = models.IntegerField(null=True, help_text="Of its first stage, once that has opened.")
    arena_ends_at = models.DateTimeField(null=True)
    follows = models.CharField(
        max_length=ID_LENGTH, null=True, help_text="While it waits for that run's players."
    )

    class Meta:
        indexes = [
            models.Index(name="tournament_newest", fields=["created_at", "id"]),
            models.Index(name="tournament_newest_by_status", fields=["status", "created_at", "id"]),
            models.Index(name="tournament_newest_by_schedule", fields=["schedule", "starts_at", "id"]),
            models.Index(name="tournament_due", fields=["due_at"], condition=Q(due_at__isnull=False)),
        ]

    def __str__(self) -> str:
        return self.name


class Entry(models.Model):
    """A player who is entered, or is `absent` but might yet get in: out for two no-shows, or waiting."""

    pk = models.CompositePrimaryKey("tournament_id", "player_id")
    tournament = models.ForeignKey(Tournament, related_name="entries", **UNCONSTRAINED)
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED_INDEXED)
    absent = models.BooleanField()
    checked_in = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Entry of player {self.player_id} in {self.tournament_id}"


class Place(models.Model):
    """Where a player came in a finished tournament."""

    pk = models.CompositePrimaryKey("tournament_id", "player_id")
    tournament = models.ForeignKey(Tournament, related_name="places", **UNCONSTRAINED)
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    started_at = models.DateTimeField(help_text="The tournament's start.")
    rank = models.IntegerField()
    season_points = models.IntegerField(help_text="0 without a game, or if disqualified.")

    class Meta:
        indexes = [models.Index(name="place_by_player", fields=["player", "started_at", "tournament"])]

    def __str__(self) -> str:
        return f"Place of player {self.player_id} in {self.tournament_id}"


class OpenDuel(models.Model):
    """A match's duel that is not recorded yet."""

    duel = models.OneToOneField(Duel, primary_key=True, related_name="+", **UNCONSTRAINED)
    tournament = models.ForeignKey(Tournament, related_name="open_duels", **UNCONSTRAINED_INDEXED)
    is_over = models.BooleanField(db_default=False, help_text="Set by the duel, so that no search is needed.")

    class Meta:
        indexes = [
            models.Index(name="open_duel_over", fields=["tournament", "duel"], condition=Q(is_over=True)),
        ]

    def __str__(self) -> str:
        return self.duel_id


class StateRow(models.Model):
    """One value of a tournament's state, as JSON. The other columns serve `rules/indexes.py`."""

    tournament = models.ForeignKey(Tournament, related_name="+", **UNCONSTRAINED)
    state = models.TextField()

    class Meta:
        abstract = True


class Entrant(StateRow):
    """Anyone who ever entered."""

    pk = models.CompositePrimaryKey("tournament_id", "player_id")
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    status = models.CharField(max_length=12, choices=choices(EntryStatus))
    position = models.IntegerField()
    listed_at = models.BinaryField()

    class Meta:
        indexes = [models.Index(name="entrant_by_status", fields=["tournament", "status", "listed_at"])]

    def __str__(self) -> str:
        return f"Player {self.player_id} in {self.tournament_id}"


class Match(StateRow):
    pk = models.CompositePrimaryKey("tournament_id", "key")
    key = models.CharField(max_length=ID_LENGTH)
    position = models.IntegerField()
    stage = models.IntegerField()
    section = models.CharField(max_length=12)
    round = models.IntegerField()
    phase = models.CharField(max_length=8, choices=choices(Phase))
    due = models.FloatField()

    class Meta:
        indexes = [
            models.Index(name="match_in_order", fields=["tournament", "position"]),
            models.Index(name="match_by_phase", fields=["tournament", "phase", "due", "position"]),
            models.Index(name="match_by_round", fields=["tournament", "round", "position"]),
            models.Index(
                name="match_by_section", fields=["tournament", "stage", "section", "round", "position"]
            ),
        ]

    def __str__(self) -> str:
        return f"{self.tournament_id}-{self.key}"


class Line(StateRow):
    pk = models.CompositePrimaryKey("tournament_id", "stage", "player_id")
    stage = models.IntegerField()
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    seed = models.IntegerField()
    group = models.IntegerField(null=True)
    went_on = models.BooleanField()
    order = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(name="line_by_seed", fields=["tournament", "stage", "seed"]),
            models.Index(name="line_by_group", fields=["tournament", "stage", "group", "seed"]),
            models.Index(name="line_by_rank", fields=["tournament", "stage", "order"]),
        ]

    def __str__(self) -> str:
        return f"Line of player {self.player_id} in stage {self.stage} of {self.tournament_id}"


class Assignment(StateRow):
    pk = models.CompositePrimaryKey("tournament_id", "duel_id")
    duel = models.ForeignKey(Duel, related_name="+", **UNCONSTRAINED)
    match = models.CharField(max_length=ID_LENGTH)

    def __str__(self) -> str:
        return f"Duel {self.duel_id} of {self.tournament_id}-{self.match}"


class Schedule(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    definition = models.TextField()
    paused = models.BooleanField(default=False)
    next_slot = models.DateTimeField(null=True, help_text="The first that is neither made nor skipped.")
    due_at = models.DateTimeField(null=True, db_index=True, help_text="When that slot opens for entries.")

    def __str__(self) -> str:
        return self.name

    @property
    def timetable(self) -> Timetable:
        return msgspec.json.decode(self.definition, type=Timetable)


class Slot(models.Model):
    """A slot that was dealt with, so that it is never made again. With no tournament, it was skipped."""

    pk = models.CompositePrimaryKey("schedule_id", "starts_at")
    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="slots", db_index=False)
    starts_at = models.DateTimeField()
    tournament = models.CharField(max_length=ID_LENGTH, null=True)

    def __str__(self) -> str:
        return f"Slot of {self.schedule_id} at {self.starts_at}"


class EntryCode(models.Model):
    """Kept apart from the definition, which is public. `owner` is a tournament or a schedule."""

    owner = models.CharField(primary_key=True, max_length=ID_LENGTH)
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Entry code of {self.owner}"


class Share(models.Model):
    """That this player runs a tournament or a schedule."""

    subject = models.CharField(max_length=ID_LENGTH, help_text="Its id.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    is_creator = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_share", fields=["subject", "player"])]

    def __str__(self) -> str:
        return f"A share of {self.subject}"


class Chat(models.Model):
    """Where tournaments are announced: all of them, a schedule's, or one. Its Apprise URL is a secret."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    url = models.TextField()
    service = models.CharField(max_length=100)
    language = models.CharField(max_length=8)
    schedule = models.CharField(max_length=ID_LENGTH)
    tournament = models.CharField(max_length=ID_LENGTH)
    free_at = models.DateTimeField(help_text="Until then a worker has it, or it rests after a failure.")
    sent_at = models.DateTimeField("last sent", null=True)
    failing_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.service} chat"


class Announcement(models.Model):
    """It is put into words when it is sent. It is kept afterwards, so that only a change is said again."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="announcements", db_index=False)
    tournament = models.CharField(max_length=ID_LENGTH)
    kind = models.CharField(max_length=20)
    detail = models.CharField(max_length=40, help_text="Which round.")
    at = models.DateTimeField(db_index=True)
    position = models.BigIntegerField(
        default=0, help_text="Of its cause in the feed. They are sent in order."
    )
    said = models.CharField(max_length=64, help_text="A digest of the words that were last sent.")
    messages_sent = models.IntegerField(default=0)
    is_done = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_announcement", fields=["chat", "tournament", "kind", "detail"])
        ]
        indexes = [
            models.Index(name="announcement_to_send", fields=["chat", "position"], condition=Q(is_done=False))
        ]

    def __str__(self) -> str:
        return f"Announcement {self.pk}"
