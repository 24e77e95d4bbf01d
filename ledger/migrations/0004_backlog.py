from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_kind_version"),
    ]

    operations = [
        migrations.CreateModel(
            name="Backlog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stream", models.CharField(max_length=32)),
                ("version", models.IntegerField(help_text="Of the stream, when the plan was made.")),
                ("plan", models.CharField(max_length=16)),
                ("number", models.IntegerField()),
                ("content", models.BinaryField()),
            ],
            options={
                "indexes": [models.Index(fields=["number", "stream"], name="backlog_in_order")],
            },
        ),
    ]
