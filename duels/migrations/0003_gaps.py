from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def start_pulses(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """From the last sweep, so that the time which the upgrade itself takes is given back."""
    pulse, alias = apps.get_model("duels", "Pulse"), schema_editor.connection.alias
    for heartbeat in apps.get_model("duels", "Heartbeat").objects.using(alias):
        pulse.objects.using(alias).bulk_create(pulse(role=role, at=heartbeat.at) for role in ("web", "bots"))


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0002_rated_results"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "role",
                    models.CharField(
                        choices=[("web", "web"), ("bots", "bots")],
                        max_length=4,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="outage",
            name="time_given_back",
            field=models.BooleanField(default=False, help_text="Otherwise, what it cut short is voided."),
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("role", models.CharField(choices=[("web", "web"), ("bots", "bots")], max_length=4)),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField(db_index=True)),
                (
                    "given_up_to",
                    models.CharField(default="", help_text="Null once done.", max_length=32, null=True),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("given_up_to__isnull", False)), fields=["id"], name="gap_owed"
                    )
                ],
            },
        ),
        migrations.RunPython(start_pulses, migrations.RunPython.noop),
    ]
