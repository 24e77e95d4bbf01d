"""Real processes on a site of their own: a new data folder and, with DATABASE_URL set, a new database."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg

from tests.api import Api
from tests.helpers import eventually

PASSWORD = "seven lanes, one shoe"


class RemoteApi(Api):
    def __init__(self, site, name=None, token=None):
        super().__init__(name, token)
        self.site = site

    def send(self, method, path, content):
        return self.site.http.request(method, self.site.url + path, content=content, headers=self.headers)


class Site:
    """Its database starts empty, or as a copy of that of `template`, a site on which nothing is running."""

    def __init__(self, folder, program=(sys.executable, "-m", "config"), template=None):
        self.folder, self.program, self._template = folder, list(program), template
        self.env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.env["DUELS_DATA_DIR"] = str(folder / "data")
        self.env["TMPDIR"] = str(folder)  # so that a server that is killed leaves nothing behind
        self.log = folder / "server.log"
        self.http = httpx.Client(timeout=60, trust_env=False)
        self.process = self.url = self._database = None
        self.anyone = RemoteApi(self)

    def __enter__(self):
        self.folder.mkdir(exist_ok=True)
        if self.env.get("DATABASE_URL", "").startswith("postgres"):
            self._cluster, self._database = self.env["DATABASE_URL"], f"test_duels_{secrets.token_hex(6)}"
            source = self._template._database if self._template else "DEFAULT"
            self._on_cluster(f"CREATE DATABASE {self._database} TEMPLATE {source}")
            self.env["DATABASE_URL"] = urlsplit(self._cluster)._replace(path=f"/{self._database}").geturl()
        else:
            self.env.pop("DATABASE_URL", None)
            if self._template:
                (self.folder / "data").mkdir(mode=0o700)
                shutil.copy(self._template.folder / "data" / "duels.sqlite3", self.folder / "data")
        return self

    def __exit__(self, *_):
        self.kill()
        self.http.close()
        if self.log.exists():
            print(self.log.read_text())  # pytest shows it for a test that failed
        if self._database:
            self._on_cluster(f"DROP DATABASE {self._database} WITH (FORCE)")

    def _on_cluster(self, statement):
        with psycopg.connect(self._cluster, autocommit=True) as connection:
            connection.execute(statement)

    def run(self, *arguments, **env):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env | env, cwd=self.folder, capture_output=True, text=True, timeout=300
        )

    def duelctl(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def spawn(self, *arguments, **options):
        with self.log.open("a") as log:
            command = [*self.program, *map(str, arguments)]
            return subprocess.Popen(command, env=self.env, cwd=self.folder, stderr=log, text=True, **options)

    def serve(self, processes=1, **env):
        """Starts `duelctl serve`, on the same port as last time, and waits until it is ready."""
        self.env |= {name: str(value) for name, value in env.items()}
        port = urlsplit(self.url).port if self.url else 0
        self.process = self.spawn("serve", "--port", port, "--processes", processes, stdout=subprocess.PIPE)
        assert self.process.stdout.readline(), self.log.read_text()
        self.url = (self.folder / "data" / "address").read_text()
        eventually(self.is_ready)
        return self

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self.http.get(f"{self.url}/readyz").status_code == 200

    def children(self, kind=None):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                found += [child] if kind is None or kind in child.cmdline() else []
        return found

    def kill(self):
        """As a power cut would."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)  # or it would restart its children
            children = self.children()
            for process in [*children, self.process]:
                with suppress(psutil.Error):
                    process.kill()
            self.process.wait()
            eventually(lambda: not any(map(is_alive, children)))
        if self.process:
            self.process.stdout.close()

    def players(self, *names, staff=False):
        made = self.duelctl("player", "create", *names, *(["--staff"] if staff else []))
        return [RemoteApi(self, player["username"], player["token"]) for player in made]

    def sign_up(self, name):
        made = self.anyone.post("/players", {"username": name, "password": PASSWORD}, expect=201)
        return RemoteApi(self, name, made["token"])


def is_alive(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
