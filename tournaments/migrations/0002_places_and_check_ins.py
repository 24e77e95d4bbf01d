import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Place",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "tournament_id",
                        "player_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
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
                (
                    "tournament",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="places",
                        to="tournaments.tournament",
                    ),
                ),
                ("started_at", models.DateTimeField(help_text="The tournament's start.")),
                ("rank", models.IntegerField()),
                ("season_points", models.IntegerField(help_text="0 without a game, or if disqualified.")),
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="checked_in",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="cancelled_because",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="check_in_opens_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["schedule", "starts_at", "id"], name="tournament_newest_by_schedule"),
        ),
        migrations.AddIndex(
            model_name="place",
            index=models.Index(fields=["player", "started_at", "tournament"], name="place_by_player"),
        ),
    ]
