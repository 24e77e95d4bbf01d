from django.db import migrations

from duels.logbook.backfill import backfill


class Migration(migrations.Migration):
    dependencies = [("logbook", "0001_initial"), ("ledger", "0001_initial"), ("duels", "0001_initial")]

    operations = [migrations.RunPython(lambda apps, editor: backfill(apps), migrations.RunPython.noop)]
