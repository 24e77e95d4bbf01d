from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="tally",
            name="rated_draws",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="rated_losses",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tally",
            name="rated_wins",
            field=models.IntegerField(default=0),
        ),
    ]
