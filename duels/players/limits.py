"""Rate limits. A process leases a block of allowance from the shared counter, and spends it in memory."""

import math
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from django.conf import settings
from django.db import Error as DatabaseError

from duels.players import counters
from duels.rules.refusals import Refusal
from ledger.database import is_database_away

TIDY_SECONDS = 60
UNCOUNTED_SECONDS = 5


class Limit(NamedTuple):
    name: str
    what: str
    most: int
    seconds: int
    block: int = 1


PLAYER = Limit("player", "requests from your account", 12_000, 60, block=200)
VISITOR = Limit("visitor", "requests from your address", 12_000, 60, block=200)
BAD_TOKENS = Limit("token", "bad tokens from your address", 600, 60, block=20)
SIGN_UPS = Limit("signup", "sign-ups from your address", 400, 3_600)
PASSWORDS = Limit("password", "passwords tried from your address", 600, 600)
ADDRESSES = Limit("address", "email addresses given for your account", 5, 3_600)
RESETS = Limit("reset", "forgotten passwords from your address", 60, 3_600)
NEW_TOKENS = Limit("new token", "tokens made for your account", 60, 3_600)
DOWNLOADS = Limit("download", "downloads of your data", 10, 3_600)
PROOFS = Limit("proof", "proof files for your account or address", 120, 3_600)
HOSTED = Limit("hosted", "tournaments that you have created", 10, 86_400)
SUBSCRIPTIONS = Limit("subscription", "push subscriptions for your account", 30, 3_600)


class TooMany(Refusal):
    def __init__(self, what: str, *, until: int) -> None:
        self.retry_after = seconds = max(1, until - counters.now())
        wait = f"{seconds} s" if seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
        super().__init__("rate_limited", f"Too many {what}. Try again in {wait}.")


@dataclass
class _Lease:
    left: int = 0
    ends_at: int = 0
    is_last: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


class Allowances:
    """What one process has leased."""

    def __init__(self) -> None:
        self.leases: dict[str, _Lease] = {}
        self._tidied_at = 0

    def spend(self, limit: Limit, who: object) -> None:
        name = f"{limit.name}:{who}"
        lease = self.leases.get(name) or self.leases.setdefault(name, _Lease())
        with lease.lock:
            if lease.ends_at <= counters.now() or not (lease.left or lease.is_last):
                self._renew(lease, name, limit)
            if not lease.left:
                raise TooMany(limit.what, until=lease.ends_at)
            lease.left -= 1

    def _renew(self, lease: _Lease, name: str, limit: Limit) -> None:
        try:
            used, lease.ends_at = counters.add(name, limit.block, seconds=limit.seconds)
            lease.left = max(0, min(limit.block, limit.most - (used - limit.block)))
            lease.is_last = used >= limit.most
            self._tidy()
        except DatabaseError as error:
            if not is_database_away(error):
                raise
            # A read can succeed while writers wait. What does need the database will say so itself.
            lease.left, lease.ends_at, lease.is_last = limit.block, counters.now() + UNCOUNTED_SECONDS, False

    def _tidy(self) -> None:
        """By whoever adds counters, so that it needs no worker."""
        now = counters.now()
        if abs(now - self._tidied_at) >= TIDY_SECONDS:
            self._tidied_at = now
            self.leases = {name: lease for name, lease in self.leases.copy().items() if lease.ends_at > now}
            counters.clear_lapsed()


_allowances = Allowances()


def spend(limit: Limit, who: object) -> None:
    """Takes one from the allowance of a player or an address, or refuses."""
    if settings.RATE_LIMITS:
        _allowances.spend(limit, who)
