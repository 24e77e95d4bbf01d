"""Accounts that were made from real names: a free username for each, and finding them again."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from duels.players import names, reserved
from duels.players.models import Origin, Player
from duels.players.queries import among
from ledger import sql


def digest(real_name: str, contact: str) -> str:
    """Equal for one person on any roster. Digests are stored, so a change here would make second accounts."""
    name = " ".join(names.key(re.sub(names.APOSTROPHES, "'", real_name)).split())
    return hashlib.sha256(f"{name}\n{names.key(contact)}".encode(errors="replace")).hexdigest()


def accounts(digests: Iterable[str]) -> dict[str, Player]:
    found = Origin.objects.filter(digest__in=among(digests)).select_related("player")
    return {origin.digest: origin.player for origin in found}


def remember(made: Mapping[str, Player]) -> None:
    if made:
        rows = [(player.pk, digest) for digest, player in made.items()]
        sql.insert(Origin._meta.db_table, ("player_id", "digest"), rows)


def free_usernames(wanted: Sequence[str], *, besides: Iterable[str]) -> list[str]:
    """Each as it is or with a number, so that it is free, and none of the others or of `besides`."""
    used = {names.HOUSE, *map(names.key, besides)}
    tries: Counter[str] = Counter()

    def unused(name: str) -> str:
        while True:
            tries[names.key(name)] += 1
            candidate = names.numbered(name, tries[names.key(name)])
            if len(candidate) >= names.MIN_LENGTH and names.key(candidate) not in used:
                used.add(names.key(candidate))
                return candidate

    chosen = list(wanted)
    waiting = list(range(len(wanted)))
    while waiting:
        for place in waiting:
            chosen[place] = unused(wanted[place])
        places = {names.key(chosen[place]): place for place in waiting}
        taken = Player.objects.filter(name_key__in=among(places)).values_list("name_key", flat=True)
        barred = map(names.key, reserved.taken_away(chosen[place] for place in waiting))
        waiting = sorted({places[key] for key in (*taken, *barred)})
    return chosen
