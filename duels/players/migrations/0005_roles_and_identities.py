import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0004_contacts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="identity",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("external_id", models.CharField(max_length=255, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="KeptAnswer",
            fields=[
                (
                    "id",
                    models.CharField(
                        help_text="A digest of the caller and the key.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("request", models.CharField(help_text="A digest.", max_length=64)),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "status",
                    models.SmallIntegerField(help_text="Null while the request is being served.", null=True),
                ),
                ("sealed", models.BinaryField(default=b"")),
            ],
        ),
        migrations.CreateModel(
            name="ProviderLogin",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="provider_login",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("issuer", models.CharField(max_length=255)),
                ("subject", models.CharField(max_length=255)),
            ],
        ),
        migrations.AddField(
            model_name="player",
            name="is_organiser",
            field=models.BooleanField(default=False, verbose_name="organiser"),
        ),
        migrations.AddField(
            model_name="token",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="name",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="token",
            name="scope",
            field=models.CharField(default="manage", max_length=6),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(condition=models.Q(("is_staff", True)), fields=["id"], name="operators"),
        ),
        migrations.AddConstraint(
            model_name="providerlogin",
            constraint=models.UniqueConstraint(fields=("issuer", "subject"), name="one_account_for_a_login"),
        ),
    ]
