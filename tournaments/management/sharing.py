"""The verbs `share` and `unshare`, which tournaments and schedules both have."""

from typing import Any, ClassVar

from duels.management.base import DuelsCommand
from duels.players import accounts
from tournaments.management.arguments import add_private_reason
from tournaments.selectors.shares import organisers_of
from tournaments.services import sharing
from tournaments.shapes import Organisers


class SharingCommand(DuelsCommand):
    kind: ClassVar[sharing.Kind]

    def add_sharing_verbs(self) -> None:
        for handler in (self.share, self.unshare):
            parser = self.verb_on_one(self.kind, handler, "ada")
            parser.add_argument("name", metavar="NAME", help="an organiser's username")
            add_private_reason(parser)

    def share(self, *, id: str, name: str, reason: str, **_: Any) -> None:
        """Let an organiser run it."""
        sharing.share(kind=self.kind, id=id, player=accounts.find(name), by=None, reason=reason)
        self._show_organisers(id)

    def unshare(self, *, id: str, name: str, reason: str, **_: Any) -> None:
        """Stop sharing it with an organiser."""
        sharing.unshare(kind=self.kind, id=id, player=accounts.find(name), by=None, reason=reason)
        self._show_organisers(id)

    def _show_organisers(self, id: str) -> None:
        names = organisers_of(id)
        self.show(Organisers(names), f"Its organisers: {', '.join(names) or 'none'}.")
