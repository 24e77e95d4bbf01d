from collections.abc import Sequence
from typing import Any

from duels import shapes
from duels.management.base import DuelsCommand
from duels.players import reserved
from duels.services import reserved_names
from tournaments.management.arguments import add_private_reason

EXAMPLE = "name reserve clubhouse treasurer"


class Command(DuelsCommand):
    help = "Keep the list of names that nobody can sign up with."
    example = EXAMPLE

    def add_verbs(self) -> None:
        reserve = self.verb(self.reserve, EXAMPLE)
        reserve.add_argument("names", nargs="+", metavar="NAME", help="a username")
        add_private_reason(reserve)
        self.verb(self.list_, "name list")
        release = self.verb(self.release, "name release treasurer")
        release.add_argument("name", metavar="NAME", help="the name, or one that looks like it")
        add_private_reason(release)

    def reserve(self, *, names: Sequence[str], reason: str, **_: Any) -> None:
        """Refuse these names at sign-up, and all that look like them. An account that has one keeps it."""
        reserved_names.reserve(usernames=names, by=None, reason=reason)
        self.show([shapes.ReservedName(name) for name in names], f"Reserved: {', '.join(names)}.")

    def list_(self, **_: Any) -> None:
        """List the reserved names, and count those that were taken away."""
        found = [row.name for row in reserved.in_order()]
        self.show(
            [shapes.ReservedName(name or None) for name in found],
            f"Always reserved: {', '.join(reserved.BUILT_IN)}.",
            f"Reserved by operators: {', '.join(filter(None, found)) or 'none'}.",
            f"Taken away, and stored only as hashes: {found.count(''):,}.",
        )

    def release(self, *, name: str, reason: str, **_: Any) -> None:
        """Free a name that was reserved, or taken away for abuse."""
        reserved_names.release(username=name, by=None, reason=reason)
        self.show(shapes.ReservedName(name), f"{name} is released.")
