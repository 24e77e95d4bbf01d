"""The files in deploy/, read as systemd would, and moved to a test's own ports and paths."""

import re
import shlex
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx

from tests.helpers import eventually
from tests.killable import Killable

DEPLOY = Path(__file__).parents[2] / "deploy"
UNITS = DEPLOY / "systemd"
PROGRAM = "/opt/duels/bin/duelctl"
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")

_SELF_SIGNED = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test"
    " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)
_AROUND_THE_SITE = """
daemon off;
master_process off;
pid {folder}/nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary}
    include {folder}/site.conf;
}}
"""


def values(unit, key):
    return re.findall(rf"^{key}=(.*)$", (UNITS / unit).read_text(), re.MULTILINE)


def services():
    return " ".join(values("duels.target", "Wants")).split()


def arguments(service):
    """What its ExecStart gives to duelctl."""
    instance = service.removesuffix(".service").partition("@")[2]
    [command] = values(service.replace(f"@{instance}", "@"), "ExecStart")
    program, *words = shlex.split(command.replace("%i", instance))
    assert program == PROGRAM
    return words


def environment():
    return dict(re.findall(r"^(\w+)=(.*)$", (DEPLOY / "duels.env").read_text(), re.MULTILINE))


class Nginx(Killable):
    """With the shipped site. `ports` has a free port for each that the site names."""

    def __init__(self, folder):
        self._folder, self.ports = folder, _free_ports("80", "443", "8001", "8002")
        self.url = f"https://127.0.0.1:{self.ports['443']}"
        subprocess.run(_SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=folder / "fullchain.pem")

    def start(self):
        configuration = _nginx_configuration(self._folder, self.ports)
        self._process = subprocess.Popen([NGINX, "-e", self._folder / "server.log", "-c", configuration])
        eventually((self._folder / "nginx.pid").exists)  # which it writes once it listens

    def kill(self):
        self._process.kill()
        self._process.wait()
        for left_behind in [self._folder / "nginx.pid", *self._folder.glob("*.sock")]:
            left_behind.unlink()

    def client(self, address="127.0.0.1"):
        transport = httpx.HTTPTransport(verify=self.trust, local_address=address)
        return httpx.Client(base_url=self.url, transport=transport, timeout=60, trust_env=False)


def _free_ports(*names):
    with ExitStack() as held:
        sockets = {name: held.enter_context(socket.create_server(("127.0.0.1", 0))) for name in names}
        return {name: str(listener.getsockname()[1]) for name, listener in sockets.items()}


def _nginx_configuration(folder, ports):
    site = (DEPLOY / "nginx.conf").read_text()
    site = re.sub(r"(?<=listen )(\d+)", r"127.0.0.1:\1", site)
    site = re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda port: ports[port[0]], site)
    site = re.sub(r"\[::\]:(\d+)", rf"unix:{folder}/\1.sock", site)  # not every machine has IPv6
    (folder / "site.conf").write_text(re.sub("/var/log/nginx|/etc/ssl/duels", str(folder), site))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(_AROUND_THE_SITE.format(folder=folder, temporary=temporary))
    return folder / "nginx.conf"
