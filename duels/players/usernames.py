"""Players' names by id, with the marks of bots: whatever shows the one must be able to show the other."""

from collections.abc import Iterable, Mapping, Set

from duels.players import names
from duels.rules.rater import PlayerKind


class Usernames(dict[int, str]):
    def __init__(self, by_id: Mapping[int, str], marked_bots: Set[int] = frozenset()) -> None:
        super().__init__(by_id)
        self.marked_bots = marked_bots

    def kind(self, player: int) -> PlayerKind:
        if player in self.marked_bots:
            return "marked_bot"
        return "server_bot" if names.is_bot(self[player]) else "person"

    def is_any_bot(self, player: int) -> bool:
        return self.kind(player) != "person"

    def bots_among(self, players: Iterable[int | None]) -> list[str]:
        return [self[player] for player in players if player is not None and self.is_any_bot(player)]


def with_marks(by_id: Mapping[int, str]) -> Usernames:
    """A plain mapping, such as the one in a saved ledger, knows of no marked bot."""
    return by_id if isinstance(by_id, Usernames) else Usernames(by_id)
