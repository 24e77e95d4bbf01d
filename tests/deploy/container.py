"""The Dockerfile and the compose file, as Docker reads them. `.ci/check-image` uses this outside any venv."""

import json
import os
import re
import shutil
import subprocess

from tests.deploy.shipped import DEPLOY


def instructions():
    """Each step of the Dockerfile, as its keyword and the rest."""
    text = re.sub(r"^\s*#.*\n", "", (DEPLOY / "Dockerfile").read_text(), flags=re.MULTILINE)
    return [tuple(line.split(maxsplit=1)) for line in text.replace("\\\n", "").splitlines() if line]


def last(keyword):
    return dict(instructions())[keyword]


def command():
    return json.loads(last("CMD"))


def health_check():
    return json.loads(last("HEALTHCHECK").partition("CMD")[2])


def ignored_names():
    patterns = re.findall(r"^[^#\n].*", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.MULTILINE)
    assert all(re.fullmatch(r"\*\*/[^/]+", pattern) for pattern in patterns), "Only **/NAME is understood."
    return [pattern.removeprefix("**/") for pattern in patterns]


def find_compose():
    """Docker Compose 2 or later, as a plugin or alone. It needs no engine to read a file."""
    for program in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(program[0]):
            version = subprocess.run([*program, "version", "--short"], capture_output=True, text=True)
            if version.returncode == 0 and not version.stdout.startswith("1."):
                return program
    return None


def compose(folder, **settings):
    """What `docker compose config` makes of the file, were it in `folder` with these settings in `.env`."""
    program = find_compose()
    assert program, "Docker Compose 2 or later is not installed."
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    shutil.copy(DEPLOY / "compose.yaml", folder)
    env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    done = subprocess.run(
        [*program, "config", "--format", "json"], cwd=folder, env=env, capture_output=True, text=True
    )
    if done.returncode or done.stderr:
        raise ValueError(done.stderr)
    return json.loads(done.stdout)
