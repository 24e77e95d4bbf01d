import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Seed",
            fields=[
                ("duel", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("secret", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("wins", models.IntegerField(default=0)),
                ("draws", models.IntegerField(default=0)),
                ("losses", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Duel",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "open"),
                            ("active", "active"),
                            ("finished", "finished"),
                            ("cancelled", "cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("tournament", models.CharField(max_length=32, null=True)),
                ("invited_id", models.BigIntegerField(null=True)),
                ("opened_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["opened_at", "id"], name="duel_newest"),
                    models.Index(fields=["status", "opened_at", "id"], name="duel_newest_by_status"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="duel_due"
                    ),
                    models.Index(
                        condition=models.Q(("invited_id__isnull", False)),
                        fields=["invited_id"],
                        name="duel_invited",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "duel_id", "player_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("to_play", models.BooleanField()),
                ("over_at", models.DateTimeField(null=True)),
                ("outcome", models.CharField(max_length=4, null=True)),
                (
                    "duel",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="seats",
                        to="duels.duel",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["player", "over_at"], name="seat_by_player")],
            },
        ),
    ]
