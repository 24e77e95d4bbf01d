"""A PostgreSQL, a Redis and a disk of a test's own, which it may stop, freeze or fill."""

import errno
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import redis

from tests.helpers import eventually

IS_ROOT = os.geteuid() == 0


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


class Redis:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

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
