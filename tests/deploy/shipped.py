"""The files in deploy/, read as systemd would, and moved to a test's own ports and paths."""

import re
import shlex
from pathlib import Path

DEPLOY = Path(__file__).parents[2] / "deploy"
UNITS = DEPLOY / "systemd"
PROGRAM = "/opt/duels/bin/duelctl"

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


def nginx_configuration(folder, ports):
    site = (DEPLOY / "nginx.conf").read_text()
    site = re.sub(r"(?<=listen )(\d+)", r"127.0.0.1:\1", site)
    site = re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda port: ports[port[0]], site)
    site = re.sub(r"\[::\]:(\d+)", rf"unix:{folder}/\1.sock", site)  # not every machine has IPv6
    (folder / "site.conf").write_text(re.sub("/var/log/nginx|/etc/ssl/duels", str(folder), site))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(_AROUND_THE_SITE.format(folder=folder, temporary=temporary))
    return folder / "nginx.conf"
