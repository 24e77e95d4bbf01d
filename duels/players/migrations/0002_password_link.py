import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PasswordLink",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        db_index=True, help_text="Of the operation that made it.", max_length=32
                    ),
                ),
                ("made_at", models.DateTimeField()),
                (
                    "replaces",
                    models.CharField(
                        help_text="A digest of the password's hash at that time.", max_length=64
                    ),
                ),
                (
                    "holders",
                    models.JSONField(default=list, help_text="The ids of the operators who were given it."),
                ),
            ],
        ),
    ]
