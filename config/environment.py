"""Reading settings from the environment or a `.env` file, and refusing bad ones by name."""

import os
import secrets
import tempfile
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from duels.rules.settings import YEAR_SECONDS

DEFAULT_PORT = 8000
SERVED_URL_FILE = "address"
_CERTIFICATE_CHECKS = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")
_MAIL_PORTS = {"smtp+tls": 587, "smtp+ssl": 465, "smtp": 25, "smtps": 587}
_POSTGRES_OPTIONS = {
    "connect_timeout": 3,
    # A database whose machine is gone closes nothing, and TCP's own patience lasts up to two hours.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 11_000,  # in milliseconds: as long as the keepalives take
}

if Path(".env").is_file():
    environ.Env.read_env(Path(".env"), encoding="utf-8-sig")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int, *, least: int = 1, most: int = YEAR_SECONDS) -> int:
    value = text(name, str(default))
    if not (value.isascii() and value.isdigit() and least <= int(value) <= most):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def choice(name: str, default: str, *others: str) -> str:
    value = text(name, default).lower()
    if value not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {' or '.join((default, *others))}, not {value!r}.")
    return value


def url(name: str, *schemes: str) -> str:
    """The error never repeats the value, which may hold a password."""
    value = text(name)
    try:
        parts = urlsplit(value)
        is_valid = parts.scheme in schemes and (parts.port is None or parts.port > 0)
    except ValueError:
        is_valid = False
    if value and not is_valid:
        raise ImproperlyConfigured(f"{name} must be a URL that begins with {':// or '.join(schemes)}://.")
    return value


def public_url() -> str:
    value = url("DUELS_PUBLIC_URL", "https", "http").rstrip("/")
    parts = urlsplit(value)
    if value and (not parts.hostname or parts.path or parts.query or parts.username):
        raise ImproperlyConfigured("DUELS_PUBLIC_URL must have no path, as in https://duels.example.org.")
    return value


def served_url(folder: Path) -> str:
    """Where `serve` last listened, so that links printed by other commands lead there."""
    path = folder / SERVED_URL_FILE
    return (path.read_text().strip() if path.is_file() else "") or f"http://127.0.0.1:{DEFAULT_PORT}"


def host_of(address: str) -> str:
    host = urlsplit(address).hostname or ""
    return f"[{host}]" if ":" in host else host


def data_dir() -> Path:
    folder = (
        Path(text("DUELS_DATA_DIR", platformdirs.user_data_dir("blackjack-duels"))).expanduser().resolve()
    )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"DUELS_DATA_DIR: cannot use {folder}: {error.strerror}.") from None
    return folder


def secret_key(folder: Path) -> str:
    if given := text("DUELS_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    try:
        if not path.exists():
            _publish(path, secrets.token_urlsafe(50))
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"DUELS_DATA_DIR: cannot use {path}: {error.strerror}.") from None


def _publish(path: Path, content: str) -> None:
    """Whole or not at all, and of processes that race only the first wins."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


def database(folder: Path, lock_timeout_seconds: int) -> dict[str, Any]:
    given = url("DATABASE_URL", "postgres", "postgresql", "sqlite")
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "duels.sqlite3")}
    if given:
        config = environ.Env.db_url_config(given)
    if "sqlite" in config["ENGINE"]:
        options: dict[str, Any] = {
            "transaction_mode": "IMMEDIATE",  # SQLite ignores FOR UPDATE, so take the write lock at once
            "timeout": lock_timeout_seconds,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    else:
        options = _POSTGRES_OPTIONS  # `ledger/postgresql.py` limits the waits for locks
        config["DISABLE_SERVER_SIDE_CURSORS"] = True  # they outlive a transaction, which a pooler forbids
    return config | {"CONN_MAX_AGE": None, "OPTIONS": options | config.get("OPTIONS", {})}


def broker_url() -> str:
    """Left to itself, Celery would accept any certificate from a `rediss://` server."""
    given = url("CELERY_BROKER_URL", "redis", "rediss", "memory") or "memory://localhost"
    parts = urlsplit(given)
    if parts.scheme != "rediss":
        return given
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    if options["ssl_cert_reqs"] not in _CERTIFICATE_CHECKS:
        raise ImproperlyConfigured("CELERY_BROKER_URL: ssl_cert_reqs must be required or none.")
    if (authority := options.get("ssl_ca_certs")) and not os.access(authority, os.R_OK):
        raise ImproperlyConfigured(f"CELERY_BROKER_URL: ssl_ca_certs: cannot read {authority}.")
    if options["ssl_cert_reqs"] not in ("none", "CERT_NONE"):
        options.setdefault("ssl_check_hostname", "true")
    return parts._replace(query=urlencode(options)).geturl()


def mail() -> dict[str, Any]:
    """Django's EMAIL_ settings."""
    if not (given := url("EMAIL_URL", *_MAIL_PORTS)):
        return {}
    config: dict[str, Any] = environ.Env.email_url_config(given)
    if not config["EMAIL_HOST"]:
        raise ImproperlyConfigured("EMAIL_URL must name a host, as in smtp+tls://name:password@example.org.")
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or _MAIL_PORTS[urlsplit(given).scheme]}


def sender(site: str) -> str:
    value = text("DUELS_EMAIL_FROM", f"duels@{host_of(site)}")
    if "@" not in parseaddr(value)[1] or not value.isprintable():
        raise ImproperlyConfigured(f"DUELS_EMAIL_FROM must be an email address, not {value!r}.")
    return value


def provider(*, is_signup_open: bool) -> dict[str, Any]:
    """Of OpenID Connect. Empty if there is none."""
    if not (issuer := url("DUELS_OIDC_ISSUER", "https", "http")):
        return {}
    if issuer.startswith("http:") and urlsplit(issuer).hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured(
            "DUELS_OIDC_ISSUER must begin with https://, unless it is on this machine."
        )
    if not text("DUELS_OIDC_CLIENT_ID"):
        raise ImproperlyConfigured("DUELS_OIDC_ISSUER needs DUELS_OIDC_CLIENT_ID too.")
    return {
        "issuer": issuer,
        "client_id": text("DUELS_OIDC_CLIENT_ID"),
        "client_secret": text("DUELS_OIDC_CLIENT_SECRET"),
        "name": text("DUELS_OIDC_NAME", host_of(issuer)),
        "is_signup_open": is_signup_open or choice("DUELS_OIDC_SIGNUP", "site", "open") == "open",
    }
