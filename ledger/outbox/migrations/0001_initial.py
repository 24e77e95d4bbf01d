import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("url", models.TextField()),
                ("secret", models.CharField(max_length=100)),
                ("types", models.JSONField(default=list, help_text="Empty for all that are public.")),
                ("topic", models.CharField(max_length=32)),
                ("enabled", models.BooleanField(default=True)),
                (
                    "position",
                    models.BigIntegerField(help_text="Up to here, the feed's items have their deliveries."),
                ),
                (
                    "free_at",
                    models.DateTimeField(
                        help_text="Until then a worker has it, or it rests after a failure."
                    ),
                ),
                ("failing_since", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item", models.BigIntegerField(help_text="Its position in the feed.", null=True)),
                ("type", models.CharField(max_length=40)),
                ("made_at", models.DateTimeField(db_index=True)),
                (
                    "due_at",
                    models.DateTimeField(help_text="Null once it is delivered or given up.", null=True),
                ),
                ("attempts", models.IntegerField(default=0)),
                ("tried_at", models.DateTimeField(null=True)),
                ("answer_status", models.IntegerField(null=True)),
                ("answer", models.TextField(default="")),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="outbox.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["webhook", "id"], name="delivery_in_order"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["webhook", "due_at", "id"],
                        name="delivery_due",
                    ),
                ],
            },
        ),
    ]
