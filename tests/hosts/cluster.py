"""Two hosts behind one nginx, which share nothing but a PostgreSQL behind PgBouncer, and a Redis."""

import secrets
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.deploy import shipped
from tests.faults.rig import Rig
from tests.faults.services import PgBouncer
from tests.helpers import eventually
from tests.killable import Killable
from tests.server import RemoteApi, Site

GAME_SECONDS = 5
SKEW_SECONDS = 30
PATIENCE_SECONDS = 300
AS_THE_DOCS_ADVISE = {"query_wait_timeout": 10, "server_login_retry": 1}
# Only the time of day is wrong. Timers run as before, as on a machine whose clock was badly set.
AHEAD = f"""
import time, time_machine
from config.cli import main
time_machine.travel(time.time() + {SKEW_SECONDS}).start()
time.time()  # it stands still until it is first read
main()
"""


class Service(Killable):
    """One process of a host. If it ends by itself it is started again, as by `Restart=always`."""

    def __init__(self, host, *arguments):
        self._spawn = lambda: host.spawn(*arguments)

    def start(self):
        self.process, self._killed = self._spawn(), threading.Event()
        self._keeper = threading.Thread(target=self._keep)
        self._keeper.start()

    def kill(self):
        self._killed.set()
        self._keeper.join()
        self.process.kill()
        self.process.wait()

    def _keep(self):
        while not self._killed.wait(1):
            if self.process.poll() is not None:
                self.process = self._spawn()


class Host(Site):
    """A data folder, a web server, a worker for all queues, and beat."""

    def __init__(self, folder, port, settings, **options):
        super().__init__(folder, **options)
        self.env |= settings
        self.url = f"http://127.0.0.1:{port}"
        self.web = Service(self, "web", "--port", port)
        self.worker, self.beat = Service(self, "worker"), Service(self, "beat")

    @contextmanager
    def running(self):
        self.folder.mkdir()
        try:
            with self.http, self.web, self.worker, self.beat:
                yield self
        finally:
            print(f"{self.folder.name}:\n{self.log.read_text()}")  # pytest shows it for a test that failed

    def serving(self, player):
        """The player's API on this host, and not through nginx."""
        return RemoteApi(self, player.name, player.token)

    def answers(self):
        with suppress(httpx.TransportError):
            return self.http.get(f"{self.url}/healthz").is_success


class Cluster(Rig):
    """Its `site` is an operator's machine, whose requests go through nginx."""

    def __enter__(self):
        with ExitStack() as stack:
            super().__enter__()
            stack.push(self._stack)
            site, self.nginx = self.site, shipped.Nginx(self.site.folder)
            self.pgbouncer = stack.enter_context(PgBouncer(site.env["DATABASE_URL"], **AS_THE_DOCS_ADVISE))
            shared = {
                "CELERY_BROKER_URL": self.redis.url,
                "DUELS_PUBLIC_URL": self.nginx.url,
                "DUELS_SECRET_KEY": secrets.token_hex(32),
                "DUELS_PROXIES": shipped.environment()["DUELS_PROXIES"],
                "DUELS_GAME_SECONDS": str(GAME_SECONDS),
                "DUELS_WEBHOOKS_PRIVATE": "on",
            }
            site.env |= shared
            site.http.close()
            site.url, site.http = self.nginx.url, self.nginx.client()

            settings, ports = shared | {"DATABASE_URL": self.pgbouncer.url}, self.nginx.ports
            self.punctual = Host(site.folder / "punctual", ports["8001"], settings)
            self.ahead = Host(
                site.folder / "ahead", ports["8002"], settings, program=[sys.executable, "-c", AHEAD]
            )
            self.hosts = [stack.enter_context(host.running()) for host in (self.punctual, self.ahead)]
            stack.enter_context(self.nginx)
            self.awaits_hosts()
            self._stack = stack.pop_all()
        return self

    def awaits_hosts(self):
        eventually(lambda: all(host.answers() for host in self.hosts), PATIENCE_SECONDS)

    def each_way(self):
        return [(self.punctual, self.ahead), (self.ahead, self.punctual)]
