from django.db import models

ID_LENGTH = 32


class Stream(models.Model):
    """A stream's head: the row that writers lock, with the state folded from its events."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    kind = models.CharField(max_length=20)
    version = models.IntegerField()
    hash = models.CharField(max_length=64)
    state = models.TextField()
    sealed = models.BooleanField(help_text="Nothing of a sealed stream is shown, exported or counted.")
    kind_version = models.SmallIntegerField(default=1, help_text="Of the Kind that made its state and rows.")

    class Meta:
        # Not `kind` first: SQLite would then scan all of a kind's heads to find a few by their ids.
        indexes = [models.Index(name="stream_by_kind_version", fields=["kind_version", "kind"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"


class Event(models.Model):
    """Append-only, by the triggers in `guards`. `at` and `data` are text, exactly as they were hashed."""

    pk = models.CompositePrimaryKey("stream_id", "version")
    stream = models.ForeignKey(Stream, models.PROTECT, db_index=False)
    version = models.IntegerField()
    type = models.CharField(max_length=40)
    at = models.CharField(max_length=27)
    data = models.TextField()
    hash = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.stream_id}, event {self.version}"


class Backlog(models.Model):
    """One batch of a long append that is yet to be written: see `backlog`. Nearly always there are none."""

    CLOSING = 0  # the number of the batch that moves the head

    stream = models.CharField(max_length=ID_LENGTH)
    version = models.IntegerField(help_text="Of the stream, when the plan was made.")
    plan = models.CharField(max_length=16)
    number = models.IntegerField()
    content = models.BinaryField()

    class Meta:
        indexes = [models.Index(name="backlog_in_order", fields=["number", "stream"])]

    def __str__(self) -> str:
        return f"{self.stream}, batch {self.number}"


class FeedItem(models.Model):
    """One piece of news: see `feed`. It holds only ids, so renames and erasures hold in it."""

    position = models.BigIntegerField(null=True, unique=True, help_text="Given once it is committed.")
    type = models.CharField(max_length=40)
    at = models.DateTimeField()
    stream = models.CharField(max_length=ID_LENGTH)
    part = models.CharField(max_length=ID_LENGTH, help_text="What in the stream it is about, if not all.")
    topic = models.CharField(max_length=ID_LENGTH, help_text="What it belongs to, for readers to filter by.")

    class Meta:
        indexes = [
            models.Index(name="feed_unnumbered", fields=["id"], condition=models.Q(position=None)),
            models.Index(name="feed_by_type", fields=["type", "position"]),
            models.Index(name="feed_by_topic", fields=["topic", "position"]),
        ]

    def __str__(self) -> str:
        return f"{self.type} {self.stream}"


class FeedMark(models.Model):
    """A position in the feed: its last, the last that is forgotten, or how far a reader has come."""

    name = models.CharField(primary_key=True, max_length=20)
    position = models.BigIntegerField()

    def __str__(self) -> str:
        return self.name


class SigningKey(models.Model):
    """An Ed25519 key for receipts. The one with the highest number signs, and the others have no secret."""

    number = models.SmallIntegerField(primary_key=True)
    public = models.TextField(help_text="As PEM.")
    secret = models.CharField(max_length=64)
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Signing key {self.number}"


class Restore(models.Model):
    """Public, since whatever happened between its two times is lost, and receipts of that no longer hold."""

    backup_taken_at = models.DateTimeField()
    restored_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"The restore at {self.restored_at}"
