import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0003_gaps"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ArenaSeat",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "duel_id", "player_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("tournament", models.CharField(max_length=32)),
                ("opponent_id", models.BigIntegerField(null=True)),
                (
                    "phase",
                    models.CharField(
                        choices=[("to_play", "to_play"), ("offered", "offered"), ("done", "done")],
                        max_length=8,
                    ),
                ),
                (
                    "since",
                    models.DateTimeField(help_text="When the duel was answered or, until then, opened."),
                ),
                (
                    "in_match",
                    models.BooleanField(
                        db_default=False, help_text="Set by the tournament, once it has the match."
                    ),
                ),
                (
                    "duel",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="duels.duel",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["tournament", "player", "phase", "since"], name="arena_seat_by_player"
                    ),
                    models.Index(
                        condition=models.Q(("opponent_id", None)),
                        fields=["tournament", "phase", "since"],
                        name="arena_seat_waiting",
                    ),
                    models.Index(
                        condition=models.Q(("in_match", False), ("opponent_id__isnull", False)),
                        fields=["tournament", "since"],
                        name="arena_seat_answered",
                    ),
                ],
            },
        ),
    ]
