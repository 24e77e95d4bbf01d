from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0002_guards"),
    ]

    operations = [
        migrations.AddField(
            model_name="stream",
            name="kind_version",
            field=models.SmallIntegerField(default=1, help_text="Of the Kind that made its state and rows."),
        ),
        migrations.AddIndex(
            model_name="stream",
            index=models.Index(fields=["kind_version", "kind"], name="stream_by_kind_version"),
        ),
    ]
