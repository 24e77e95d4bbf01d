"""`Dismissal` and `Report` are ordinary tables. The rest is worked out again if `Bookmark` is missing."""

from django.db import models
from django.db.models import Q

from duels.models import UNCONSTRAINED, UNCONSTRAINED_INDEXED, choices
from duels.players.models import Player
from duels.strategy.findings import Kind
from ledger.models import ID_LENGTH


class Bookmark(models.Model):
    """One row: how far the finished duels have been examined. First come the old ones, and then the feed."""

    is_in_past = models.BooleanField(default=True)
    opened_at = models.DateTimeField(null=True, help_text="Of the last old duel that was examined.")
    duel = models.CharField(max_length=ID_LENGTH, default="")
    position = models.BigIntegerField(help_text="In the feed.")

    def __str__(self) -> str:
        return f"Examined up to {self.duel if self.is_in_past else self.position}"


class Observation(models.Model):
    """One person's conduct in one finished duel."""

    pk = models.CompositePrimaryKey("duel", "player_id")
    duel = models.CharField(max_length=ID_LENGTH)
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    at = models.DateTimeField()
    conduct = models.TextField(help_text="A `Conduct`, as JSON.")

    class Meta:
        indexes = [models.Index(name="observation_by_player", fields=["player", "at", "duel"])]

    def __str__(self) -> str:
        return f"Conduct of player {self.player_id} in {self.duel}"


class Suspicion(models.Model):
    """`player` gains by what `account` does. For foresight they are the same."""

    kind = models.CharField(max_length=10, choices=choices(Kind))
    player = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED_INDEXED)
    account = models.ForeignKey(Player, related_name="+", **UNCONSTRAINED)
    evidence = models.TextField()
    duels = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_suspicion", fields=["account", "kind", "player"])]

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {self.player}"


class Dismissal(models.Model):
    """For this suspicion, nothing up to `at` is evidence any more."""

    kind = models.CharField(max_length=10, choices=choices(Kind))
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    account = models.ForeignKey(Player, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Dismissal of {self.kind} of player {self.player_id}"


class Report(models.Model):
    duel = models.CharField(max_length=ID_LENGTH)
    reporter = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    text = models.TextField()
    is_dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_report", fields=["reporter", "duel"])]
        indexes = [models.Index(name="report_open", fields=["id"], condition=Q(is_dismissed=False))]

    def __str__(self) -> str:
        return f"Report {self.pk}"
