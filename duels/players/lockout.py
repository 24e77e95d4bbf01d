"""Guessing locks one name at one address: never the club at that address, nor the player elsewhere."""

from django.utils.crypto import salted_hmac

from duels.players import counters, limits, names
from duels.players.models import Player
from duels.rules.refusals import Invalid

MAX_FAILURES = 10
SECONDS = 15 * 60


def attempt(username: str, address: str) -> None:
    """Call before checking a password. It counts as wrong until `forgive`, so racing buys no more guesses."""
    name = _prefix(username) + address
    # First, so that hammering at a locked name does not spend what the whole address is allowed.
    count = counters.read(name)
    if count.used < MAX_FAILURES:
        limits.spend(limits.PASSWORDS, address)
        counters.clear_lapsed()  # with the rate limits off, nobody else does
        count = counters.add(name, 1, seconds=SECONDS)
        if count.used <= MAX_FAILURES:
            return
    raise limits.TooMany("wrong passwords for this name", until=count.ends_at)


def forgive(username: str, address: str) -> None:
    counters.clear(_prefix(username) + address)


def lift(username: str) -> None:
    """At every address."""
    counters.clear_all(_prefix(username))


def _prefix(username: str) -> str:
    # Hashed, because people type their password in the wrong box.
    return f"lockout:{salted_hmac(__name__, names.key(username), algorithm='sha256').hexdigest()[:32]}:"


def require_any_password(player: Player, password: str, address: str) -> None:
    """An account that a provider or a backend signs in has none to ask for."""
    if player.has_usable_password():
        require_password(player, password, address, field="password")


def require_password(player: Player, password: str, address: str, *, field: str) -> None:
    """Of someone who is signed in already, before a change that could take the account from its owner."""
    attempt(player.username, address)
    if not player.check_password(password):
        raise Invalid({field: "This is not your present password."})
    forgive(player.username, address)
