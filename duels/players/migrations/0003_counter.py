from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0002_bots")]

    operations = [
        migrations.CreateModel(
            name="Counter",
            fields=[
                ("name", models.CharField(max_length=120, primary_key=True, serialize=False)),
                ("used", models.BigIntegerField()),
                ("ends_at", models.BigIntegerField(db_index=True, help_text="In seconds since 1970.")),
            ],
        ),
    ]
