from typing import Any

from duels.management.base import DuelsCommand
from duels.services.signing import replace_key
from ledger import signing


class Command(DuelsCommand):
    help = "The key with which the site signs receipts."
    example = "key show > site.pem"

    def add_verbs(self) -> None:
        self.verb(self.show_, "key show > site.pem")
        self.verb(self.replace, "key replace --reason 'A backup was lost'").add_argument(
            "--reason", default="", metavar="TEXT", help="for the log"
        )

    def show_(self, **_: Any) -> None:
        """Print its public half, as PEM."""
        public = signing.key().public
        self.show({"public_key": public}, public.strip())

    def replace(self, *, reason: str, **_: Any) -> None:
        """Sign with a new key from now on, and print its public half. Old receipts keep their old key."""
        replace_key(by=None, reason=reason)
        self.show_()
