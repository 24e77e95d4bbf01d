from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from duels.players import looks

ROWS_AT_A_TIME = 1_000


def give_keys(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    players = apps.get_model("players", "Player").objects.order_by("id").values_list("id", "username")
    rest = players
    with editor.connection.cursor() as cursor:
        while page := list(rest[:ROWS_AT_A_TIME]):
            keys = [(looks.key(username), id) for id, username in page]
            cursor.executemany("UPDATE players_player SET look_key = %s WHERE id = %s", keys)
            rest = players.filter(id__gt=page[-1][0])


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0005_roles_and_identities"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReservedName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(help_text="Empty if it was taken away.", max_length=30)),
            ],
        ),
        migrations.AddField(
            model_name="player",
            name="look_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(fields=["look_key"], name="look_alikes"),
        ),
        migrations.RunPython(give_keys, migrations.RunPython.noop),
    ]
