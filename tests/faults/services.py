"""A PostgreSQL, a PgBouncer, a Redis and a disk of a test's own, which it may stop, freeze or fill."""

import errno
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
import redis

from tests.helpers import eventually
from tests.killable import Killable
from tests.server import is_alive

IS_ROOT = os.geteuid() == 0
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def give_to_postgres(folder):
    """PostgreSQL refuses to run as root."""
    if IS_ROOT:
        shutil.chown(folder, "postgres")


class Postgres:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"postgres://duels@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        give_to_postgres(self._folder)
        self._run("initdb", "--username", "duels", "--auth", "trust", "--encoding", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate")

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "postgres.log", "--options", options)

    def stop(self, mode):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def kill(self):
        lock = self._folder / "postgres" / "postmaster.pid"
        postmaster = psutil.Process(int(lock.read_text().split()[0]))
        postmaster.suspend()  # or it would start more
        processes = [*postmaster.children(), postmaster]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        eventually(lambda: not any(map(is_alive, processes)))
        # Where nothing reaps orphans, as in a container, PostgreSQL would take the zombie for their holder.
        lock.unlink()
        (self._folder / f".s.PGSQL.{self._port}.lock").unlink()

    @contextmanager
    def stopped(self, mode):
        self.stop(mode)
        try:
            yield
        finally:
            self.start()

    def _run(self, program, *arguments):
        installed = Path("/usr/lib/postgresql").glob(f"*/bin/{program}")
        newest = max(installed, key=lambda path: float(path.parts[-3]), default=program)
        command = [newest, *arguments, "--pgdata", self._folder / "postgres"]
        as_postgres = ["runuser", "-u", "postgres", "--"] if IS_ROOT else []
        subprocess.run([*as_postgres, *command], cwd=self._folder, stdout=subprocess.DEVNULL, check=True)


class PgBouncer:
    """In transaction mode. Its `url` leads to the same database as `direct_url`."""

    def __init__(self, direct_url, **settings):
        direct, port = urlsplit(direct_url), free_port()
        self.url = direct._replace(netloc=f"{direct.username}@127.0.0.1:{port}").geturl()
        password = f"password={direct.password}" if direct.password else ""
        self._configuration = (
            "[databases]\n"
            f"* = host={direct.hostname} port={direct.port or 5432} user={direct.username} {password}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
        ) + "".join(f"{name} = {value}\n" for name, value in settings.items())

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="duels-pgbouncer-"))
        give_to_postgres(self._folder)
        (self._folder / "pgbouncer.ini").write_text(self._configuration)
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._folder)

    def start(self):
        as_postgres = ["--user", "postgres"] if IS_ROOT else []
        self.process = subprocess.Popen([PGBOUNCER, "--quiet", *as_postgres, self._folder / "pgbouncer.ini"])
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url) as connection:
            return connection.execute("SELECT")


class Redis(Killable):
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", "", "--dir", self._folder]
        self.process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()


@contextmanager
def small_disk(folder):
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=32m,mode=700", "tmpfs", folder]
    if not IS_ROOT or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("Filling a disk takes a tmpfs, which only root with the right to mount can make.")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    assert disk.is_mount()
    ballast = disk / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
    try:
        yield
    finally:
        ballast.unlink()
