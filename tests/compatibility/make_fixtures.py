"""Saves what this release stores and promises, for every later one to be tested against.

python -m tests.compatibility.make_fixtures [FOLDER]
"""

import gzip
import json
import os
import sys
import tempfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import django
import time_machine

FIXTURES = Path(__file__).parent / "fixtures"
BEGINNING = datetime(2026, 1, 9, 19, tzinfo=UTC)


def make(folder):
    # Late, since these need Django set up.
    from django.db import connection

    from config.backups.lines import TABLES
    from config.backups.saving import save
    from ledger import schema
    from ledger.kinds import KINDS
    from ledger.models import Event
    from ledger.verify import verify
    from tests import api
    from tests.compatibility import commands
    from tests.compatibility.history import History

    schema.migrate()
    with time_machine.travel(BEGINNING, tick=False) as clock:
        site = History(clock).play()
        for kind in KINDS.values():
            seen = Event.objects.filter(stream__kind=kind.name).values_list("type", flat=True)
            missing = set(kind.codec.types) - set(seen)
            assert not missing, f"history.py must make these happen too: {sorted(missing)}"
        empty = [model._meta.label for model in TABLES.values() if not model.objects.exists()]
        assert not empty, f"history.py must fill these too: {empty}"
        report = verify()
        assert report.sealed, report
        assert not report.faults, report
        folder.mkdir(parents=True, exist_ok=True)
        save(folder / "backup.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch, connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [f"{scratch}/copy"])
        (folder / "duels.sqlite3.gz").write_bytes(gzip.compress(Path(scratch, "copy").read_bytes(), mtime=0))
    site["ledger"] = {"streams": report.streams, "events": report.events, "sealed": report.sealed}
    for name, content in {"site": site, "openapi": api.schema(), "commands": commands.listed()}.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")
    print(f"Saved to {folder}. {report.summary()}")


def main():
    for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
        os.environ.pop(name, None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # which has a new data folder each time
    django.setup()

    from django.conf import global_settings, settings

    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # as on a real site
    settings.ALLOWED_HOSTS = ["testserver"]
    settings.RATE_LIMITS = False
    make(Path(sys.argv[1]) if sys.argv[1:] else FIXTURES / version("blackjack-duels"))


if __name__ == "__main__":
    main()
