import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Stream",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=20)),
                ("version", models.IntegerField()),
                ("hash", models.CharField(max_length=64)),
                ("state", models.TextField()),
                (
                    "sealed",
                    models.BooleanField(
                        help_text="Nothing of a sealed stream is shown, exported or counted."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream_id", "version", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("version", models.IntegerField()),
                ("type", models.CharField(max_length=40)),
                ("at", models.CharField(max_length=27)),
                ("data", models.TextField()),
                ("hash", models.CharField(max_length=64)),
                (
                    "stream",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="ledger.stream"
                    ),
                ),
            ],
        ),
    ]
