from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0004_backlog"),
    ]

    operations = [
        migrations.CreateModel(
            name="FeedMark",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="FeedItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(help_text="Given once it is committed.", null=True, unique=True),
                ),
                ("type", models.CharField(max_length=40)),
                ("at", models.DateTimeField()),
                ("stream", models.CharField(max_length=32)),
                (
                    "part",
                    models.CharField(help_text="What in the stream it is about, if not all.", max_length=32),
                ),
                (
                    "topic",
                    models.CharField(
                        help_text="What it belongs to, for readers to filter by.", max_length=32
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("position", None)), fields=["id"], name="feed_unnumbered"
                    ),
                    models.Index(fields=["type", "position"], name="feed_by_type"),
                    models.Index(fields=["topic", "position"], name="feed_by_topic"),
                ],
            },
        ),
    ]
