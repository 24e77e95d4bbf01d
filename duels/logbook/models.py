from django.db import models

from duels.players.models import Player


class LogEntry(models.Model):
    """One operation. Its texts name things by reference, such as `[player 12]`: see `references`."""

    key = models.CharField(max_length=32, unique=True, help_text="A confirmation counts once, by this.")
    at = models.DateTimeField()
    by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    title = models.CharField(max_length=60)
    about = models.CharField(max_length=60, help_text="A reference, or empty.")
    what = models.TextField(help_text="One sentence on each line.")
    reason = models.TextField()

    class Meta:
        verbose_name, verbose_name_plural = "log entry", "log"

    def __str__(self) -> str:
        return self.title


class LogSubject(models.Model):
    """Something that an entry concerns, so that its page finds the entry without a search."""

    pk = models.CompositePrimaryKey("kind", "subject", "entry_id")
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=32)
    entry = models.ForeignKey(LogEntry, models.CASCADE, related_name="subjects")

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
