"""The tables are filled from the events afterwards, since the kind's version was raised with them."""

from typing import Any

from django.conf import settings
from django.db import migrations, models


def reference(to: str) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(to, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)


def one_of(*values: str, length: int) -> "models.CharField[Any, Any]":
    return models.CharField(max_length=length, choices=[(value, value) for value in values])


def table(
    name: str, key: list[str], indexes: dict[str, list[str]], /, **fields: Any
) -> migrations.CreateModel:
    pk = models.CompositePrimaryKey("tournament_id", *key, blank=True, editable=False, serialize=False)
    shared = {"pk": pk, "tournament": reference("tournaments.tournament"), "state": models.TextField()}
    made = [models.Index(name=index, fields=["tournament", *columns]) for index, columns in indexes.items()]
    return migrations.CreateModel(name, list((shared | fields).items()), {"indexes": made})


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0001_initial"),
        ("tournaments", "0002_places_and_check_ins"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        table(
            "Entrant",
            ["player_id"],
            {"entrant_by_status": ["status", "listed_at"]},
            player=reference(settings.AUTH_USER_MODEL),
            status=one_of("entered", "dropped", "withdrawn", "absent", "disqualified", length=12),
            position=models.IntegerField(),
            listed_at=models.BinaryField(),
        ),
        table(
            "Match",
            ["key"],
            {
                "match_in_order": ["position"],
                "match_by_phase": ["phase", "due", "position"],
                "match_by_round": ["round", "position"],
                "match_by_section": ["stage", "section", "round", "position"],
            },
            key=models.CharField(max_length=32),
            position=models.IntegerField(),
            stage=models.IntegerField(),
            section=models.CharField(max_length=12),
            round=models.IntegerField(),
            phase=one_of("unfilled", "ready", "called", "playing", "decided", length=8),
            due=models.FloatField(),
        ),
        table(
            "Line",
            ["stage", "player_id"],
            {
                "line_by_seed": ["stage", "seed"],
                "line_by_group": ["stage", "group", "seed"],
                "line_by_rank": ["stage", "order"],
            },
            stage=models.IntegerField(),
            player=reference(settings.AUTH_USER_MODEL),
            seed=models.IntegerField(),
            group=models.IntegerField(null=True),
            went_on=models.BooleanField(),
            order=models.BinaryField(),
        ),
        table(
            "Assignment", ["duel_id"], {}, duel=reference("duels.duel"), match=models.CharField(max_length=32)
        ),
        migrations.AddField(
            "openduel",
            "is_over",
            models.BooleanField(db_default=False, help_text="Set by the duel, so that no search is needed."),
        ),
        migrations.AddIndex(
            "openduel",
            models.Index(
                name="open_duel_over", fields=["tournament", "duel"], condition=models.Q(is_over=True)
            ),
        ),
    ]
