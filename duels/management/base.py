"""What `duelctl`'s commands add to the ledger's: refusals are errors in plain words."""

from duels.rules.refusals import Refusal
from ledger.management.base import ConsoleCommand


class DuelsCommand(ConsoleCommand):
    expected_errors = (*ConsoleCommand.expected_errors, Refusal)
