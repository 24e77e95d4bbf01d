import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0005_duels_by_tournament"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="RatingStep",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "duel_id",
                        "player_id",
                        "position",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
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
                ("position", models.IntegerField(help_text="Among the duel's steps.")),
                ("opponent_id", models.BigIntegerField()),
                ("over_at", models.DateTimeField(help_text="When the duel ended.", null=True)),
                ("number", models.IntegerField(help_text="Among the player's steps.", null=True)),
                ("read_at", models.DateTimeField(null=True)),
                ("mu_before", models.BigIntegerField(null=True)),
                ("sigma_before", models.BigIntegerField(null=True)),
                (
                    "meetings_before",
                    models.IntegerField(help_text="Set where the duel was held to their limit.", null=True),
                ),
                ("mu_change", models.IntegerField()),
                ("sigma_change", models.IntegerField()),
                ("meetings_change", models.SmallIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="duel",
            name="lacks_rating",
            field=models.BooleanField(db_default=False, help_text="Only ever set by a forged ledger."),
        ),
        migrations.AddField(
            model_name="seat",
            name="opponent_id",
            field=models.BigIntegerField(help_text="Set with the rating change.", null=True),
        ),
        migrations.AddField(
            model_name="tally",
            name="opponents",
            field=models.IntegerField(default=0, help_text="How many different ones, in rated duels."),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("opponent_id__isnull", False)),
                fields=["player", "opponent_id"],
                name="seat_by_opponent",
            ),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(
                condition=models.Q(("opponents__gte", 3)),
                fields=["mu_change", "player"],
                name="leaderboard_established",
            ),
        ),
        migrations.AddIndex(
            model_name="ratingstep",
            index=models.Index(fields=["player", "number"], name="rating_step_in_order"),
        ),
        migrations.AddIndex(
            model_name="ratingstep",
            index=models.Index(fields=["player", "opponent_id", "over_at"], name="rating_step_by_pair"),
        ),
    ]
