from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from msgspec.structs import asdict

from duels import proof, selectors, story, wording
from duels.management.base import DuelsCommand
from tournaments.imports import files
from tournaments.management import proofs
from tournaments.management.arguments import add_cascade, add_reason
from tournaments.services import rulings


class Command(DuelsCommand):
    """Here rather than in `duels`, because voiding must ask the bracket first."""

    help = "Look into one duel, and decide about it."
    example = "duel show k7m2x9qe4wtn\nduel void k7m2x9qe4wtn --reason 'Played by someone else'"

    def add_verbs(self) -> None:
        self.verb_on_one("duel", self.show_)
        verify = self.verb(self.verify, "duel verify ledger.json", needs_database=False)
        limit = f"at most {proof.MAX_BYTES // 2**20} MiB"
        verify.add_argument("file", type=Path, help=f"a saved answer of GET /api/v1/duels/ID/ledger, {limit}")
        proofs.add_key_and_receipts(verify)
        void = self.verb_on_one("duel", self.void, "--reason 'Played by someone else'")
        add_reason(void, required=True)
        add_cascade(void)
        extend = self.verb_on_one("duel", self.extend, "--seconds 300 --reason 'Flat battery'")
        extend.add_argument("--seconds", type=int, required=True, metavar="N")
        extend.add_argument("--match", action="store_true", help="the start window of all its match's duels")
        add_reason(extend, required=True)

    def show_(self, *, id: str, **_: Any) -> None:
        """Show it as anyone may see it: the first game stays hidden until the duel is over."""
        told = story.tell(id)
        self.show({**asdict(told.duel), "played": told.games}, *story.as_text(told))

    def verify(self, *, file: Path, key: Path | None, receipt: list[Path], **_: Any) -> None:
        """Check a saved ledger, with no server or database.

        It recomputes the chain, holds the seed against the commitment, deals again and asks the rules again.
        """
        if key and not receipt:
            raise CommandError("A duel's ledger holds no signature. Give its receipt too, with --receipt.")
        signatures = proofs.Signatures(key, receipt)
        text = files.decode(files.read(file, proof.MAX_BYTES), file.name).text
        proved = proof.prove(text, file.name, signatures.kept)
        data = {"ok": True, **asdict(proved.duel), "events": proved.events, "hash": proved.hash}
        self.show(data | {"warnings": signatures.warnings}, *proof.as_text(proved), *signatures.remarks())

    def void(self, *, id: str, reason: str, cascade: bool, **_: Any) -> None:
        """Make it count for nothing. Its rating change is reversed, and its match gets a fresh duel."""
        rulings.void_duel(duel_id=id, by=None, reason=reason, cascade=cascade)
        self.show(selectors.shown(selectors.state(id)), f"Voided duel {id}.")

    def extend(self, *, id: str, seconds: int, reason: str, match: bool, **_: Any) -> None:
        """Add time to the game that is under way or, between games, to the start window."""
        extend = rulings.extend_match if match else rulings.extend_window
        extend(duel_id=id, seconds=seconds, by=None, reason=reason)
        duel = selectors.shown(selectors.state(id))
        if duel.playing_until:
            self.show(duel, f"Extended. The game runs until {wording.when(duel.playing_until)}.")
        else:
            start_by = wording.when(duel.start_by) or "the second seat is still free"
            self.show(duel, f"Extended. Start by: {start_by}.")
