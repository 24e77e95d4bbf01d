from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0003_keyed_rows"),
    ]

    operations = [
        migrations.CreateModel(
            name="EntryCode",
            fields=[
                ("owner", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("digest", models.CharField(max_length=64)),
            ],
        ),
        migrations.AddField(
            model_name="tournament",
            name="arena_ends_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="first_rounds",
            field=models.IntegerField(help_text="Of its first stage, once that has opened.", null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="follows",
            field=models.CharField(
                help_text="While it waits for that run's players.", max_length=32, null=True
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="waiting",
            field=models.IntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="entrant",
            name="status",
            field=models.CharField(
                choices=[
                    ("entered", "entered"),
                    ("dropped", "dropped"),
                    ("withdrawn", "withdrawn"),
                    ("absent", "absent"),
                    ("disqualified", "disqualified"),
                    ("waiting", "waiting"),
                ],
                max_length=12,
            ),
        ),
    ]
