import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_leagues_and_arenas"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chat",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("url", models.TextField()),
                ("service", models.CharField(max_length=100)),
                ("language", models.CharField(max_length=8)),
                ("schedule", models.CharField(max_length=32)),
                ("tournament", models.CharField(max_length=32)),
                (
                    "free_at",
                    models.DateTimeField(
                        help_text="Until then a worker has it, or it rests after a failure."
                    ),
                ),
                ("sent_at", models.DateTimeField(null=True, verbose_name="last sent")),
                ("failing_since", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tournament", models.CharField(max_length=32)),
                ("kind", models.CharField(max_length=20)),
                ("detail", models.CharField(help_text="Which round.", max_length=40)),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "position",
                    models.BigIntegerField(
                        default=0, help_text="Of its cause in the feed. They are sent in order."
                    ),
                ),
                (
                    "said",
                    models.CharField(help_text="A digest of the words that were last sent.", max_length=64),
                ),
                ("messages_sent", models.IntegerField(default=0)),
                ("is_done", models.BooleanField(default=False)),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="tournaments.chat",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_done", False)),
                        fields=["chat", "position"],
                        name="announcement_to_send",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("chat", "tournament", "kind", "detail"), name="one_announcement"
                    )
                ],
            },
        ),
    ]
