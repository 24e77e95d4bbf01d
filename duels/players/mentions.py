"""Text that is kept for ever names a player as `[player 12]`, so that a rename or an erasure reaches it."""

import re
import unicodedata
from collections.abc import Mapping

from django.db.models import F, Q, Value

from duels.players import names
from duels.players.models import Player
from duels.players.queries import among

_MENTION = re.compile(r"\[player ([1-9][0-9]{0,17})\]")


def of(player: int) -> str:
    return f"[player {player}]"


def players_in(text: str) -> list[int]:
    return [int(player) for player in _MENTION.findall(text)]


def named(text: str, usernames: Mapping[int, str] | None = None) -> str:
    """With each mention as the player's present name. Without `usernames`, it looks them up."""
    if usernames is None:
        usernames = dict(Player.objects.filter(id__in=among(players_in(text))).values_list("id", "username"))
    return _MENTION.sub(lambda found: usernames.get(int(found[1]), found[0]), text)


def by_id(text: str, concerned: Q) -> str:
    """With a mention for each name of these players. Not of everyone, since any word can be a name."""
    found = Player.objects.alias(text=Value(names.key(text))).filter(concerned, text__contains=F("name_key"))
    players = sorted(found if text else [], key=lambda player: -len(player.username))  # "ada.l" before "ada"
    if not players:
        return text
    by_key = {player.name_key: of(player.pk) for player in players}
    any_name = "|".join(re.escape(player.username) for player in players)
    # A mention that is already there matches first, and so stays as it is.
    words = re.compile(rf"{_MENTION.pattern}|(?<!\w)(?:{any_name})(?!\w)", re.IGNORECASE)
    return words.sub(lambda word: by_key.get(names.key(word[0]), word[0]), unicodedata.normalize("NFC", text))
