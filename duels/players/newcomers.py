"""The names that people may choose for themselves. An operator has a freer hand."""

from collections.abc import Iterator
from contextlib import contextmanager

from duels.players import looks, names, reserved
from duels.players.models import Player
from duels.rules.refusals import Refusal
from ledger.locks import lock_name, writing


class LooksAlike(Refusal):
    def __init__(self, username: str, other: str) -> None:
        super().__init__(
            "name_taken", f"The name {username!r} looks too much like {other!r}. Choose another."
        )


def check(username: str) -> None:
    """Whether the very name is taken is for `accounts` to say."""
    # Accounts first: a name that is taken away meanwhile is then found by one query or the other.
    similar = Player.objects.filter(look_key=looks.key(username)).order_by("id")
    others = [name for name in similar.values_list("username", flat=True) if looks.are_alike(username, name)]
    if others and names.key(username) not in map(names.key, others):
        raise LooksAlike(username, others[0])
    reserved.refuse_any(username)


@contextmanager
def claiming(username: str) -> Iterator[None]:
    """The transaction to make the account in. No constraint can do this, since older names may look alike."""
    with writing():
        lock_name(f"name like {looks.key(username)}")
        check(username)
        yield
