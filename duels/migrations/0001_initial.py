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
                (
                    "quick_priority",
                    models.SmallIntegerField(help_text="Set while quick match may fill it.", null=True),
                ),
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
                    models.Index(
                        condition=models.Q(("quick_priority__isnull", False)),
                        fields=["quick_priority", "opened_at"],
                        name="duel_quick",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField(db_index=True)),
                ("reason", models.TextField()),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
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
                ("rated_duels", models.IntegerField(default=0)),
                ("mu_change", models.BigIntegerField(default=0)),
                ("sigma_change", models.BigIntegerField(default=0)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("rated_duels__gt", 0)),
                        fields=["mu_change", "player"],
                        name="leaderboard",
                    )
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
                ("quick", models.BooleanField()),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("over_at", models.DateTimeField(help_text="When the whole duel ended.", null=True)),
                (
                    "ran_out_at",
                    models.DateTimeField(
                        help_text="When a clock ran out, once the duel is finished.", null=True
                    ),
                ),
                ("outcome", models.CharField(max_length=4, null=True)),
                ("mu_change", models.IntegerField(null=True)),
                ("sigma_change", models.IntegerField(null=True)),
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
                "indexes": [
                    models.Index(fields=["player", "over_at"], name="seat_by_player"),
                    models.Index(
                        condition=models.Q(("ran_out_at__isnull", False)),
                        fields=["ran_out_at"],
                        name="seat_ran_out",
                    ),
                ],
            },
        ),
    ]
