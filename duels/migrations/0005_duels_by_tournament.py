from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0004_arena_seats"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(
                condition=models.Q(("tournament__isnull", False)),
                fields=["tournament", "opened_at", "id"],
                name="duel_newest_by_tournament",
            ),
        ),
    ]
