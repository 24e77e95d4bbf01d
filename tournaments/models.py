"""Schedules and their slots are ordinary tables. The rest are projections, for finding things."""

import msgspec
from django.db import models
from django.db.models import Q

from duels.models import UNCONSTRAINED, UNCONSTRAINED_INDEXED, Duel, choices
from duels.players.models import Player
from ledger.models import ID_LENGTH
from tournaments.rules.reading import MAX_NAME_LENGTH
from tournaments.rules.schedule import Timetable
from tournaments.rules.tournament import Status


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
    """A player who is entered, or is out for two no-shows and might yet be reinstated."""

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
    season_points = models.IntegerField(help_text="0 for a player who played no game.")

    class Meta:
        indexes = [models.Index(name="place_by_player", fields=["player", "started_at", "tournament"])]

    def __str__(self) -> str:
        return f"Place of player {self.player_id} in {self.tournament_id}"


class OpenDuel(models.Model):
    """A match's duel that is not recorded yet. Joining these to duels that are over finds all new results."""

    duel = models.OneToOneField(Duel, primary_key=True, related_name="+", **UNCONSTRAINED)
    tournament = models.ForeignKey(Tournament, related_name="open_duels", **UNCONSTRAINED_INDEXED)

    def __str__(self) -> str:
        return self.duel_id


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
