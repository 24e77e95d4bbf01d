import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0003_origin"),
    ]

    operations = [
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("language", models.CharField(default="en", max_length=8)),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                ("by_push", models.JSONField(help_text="Topics.")),
                ("by_email", models.JSONField(help_text="Topics.")),
                (
                    "address",
                    models.CharField(
                        db_index=True, help_text="Confirmed, and in lower case.", max_length=254
                    ),
                ),
                ("unsubscribe_key", models.CharField(db_index=True, max_length=32)),
                ("new_address", models.CharField(help_text="Not yet confirmed.", max_length=254)),
                ("confirm_key", models.CharField(db_index=True, max_length=32)),
                ("asked_at", models.DateTimeField(help_text="When the new address was given.", null=True)),
                (
                    "looking_at",
                    models.CharField(
                        help_text="The duel whose table was last in their sight.", max_length=32
                    ),
                ),
                ("looking_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="PushKey",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("pem", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.CharField(
                        help_text="From a digest of the endpoint.",
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("endpoint", models.TextField()),
                ("p256dh", models.CharField(max_length=100)),
                ("auth", models.CharField(max_length=32)),
                ("made_at", models.DateTimeField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("route", models.CharField(help_text="`email`, or a subscription's id.", max_length=32)),
                ("kind", models.CharField(max_length=12)),
                ("subject", models.CharField(help_text="The id of a duel or a tournament.", max_length=32)),
                ("at", models.DateTimeField(help_text="Since when it is worth telling.")),
                ("due_at", models.DateTimeField(db_index=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player", "route", "kind", "subject"), name="one_notice")
                ],
            },
        ),
    ]
