"""Makes a PostgreSQL database as a release left it, from that release's SQLite one. A process of its own.

The tables come from the release's own migrations, and the rows are copied as they are.

python -m tests.compatibility.onto_postgresql SQLITE_FILE
"""

import os
import sqlite3
import sys
from contextlib import closing

import django
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor


def copy(saved):
    executor = MigrationExecutor(connection)
    applied = saved.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()
    executor.migrate(applied)
    tables = set(connection.introspection.table_names()) - {"django_migrations"}
    with transaction.atomic(), connection.cursor() as cursor:
        for table in sorted(tables):
            rows = saved.execute(f"SELECT * FROM {table}")
            columns = [column[0] for column in rows.description]
            quoted = ", ".join(f'"{column}"' for column in columns)
            with cursor.copy(f"COPY {table} ({quoted}) FROM STDIN") as sink:
                for row in rows:
                    sink.write_row(row)
            for sequence in connection.introspection.get_sequences(cursor, table):
                cursor.execute(f"SELECT setval('{sequence['name']}', max({sequence['column']})) FROM {table}")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    with closing(sqlite3.connect(sys.argv[1])) as saved:
        copy(saved)
