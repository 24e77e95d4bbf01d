"""What `duelctl tournament verify` prints of a sound proof."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from duels import wording
from duels.players import mentions
from tournaments.proof.checking import Proved
from tournaments.rules import standings

PLACES_SHOWN = 16
SIGNED = "Its receipt is signed with that key. A signature covers players' ids, never their names."


def as_json(proved: Proved, *, is_signed: bool) -> dict[str, Any]:
    t, names = proved.tournament, proved.names
    return {
        "ok": True,
        "id": t.id,
        "name": t.definition.name,
        "status": t.status,
        "champion": names.get(t.champion or 0),
        "champion_id": t.champion,
        "standings": [
            {"rank": line.rank, "player": names.get(line.player), "player_id": line.player}
            for _, line in standings.overall(t)
        ],
        "decisions": [asdict(decision) for decision in proved.decisions],
        "players": names,
        "duels": proved.duels,
        "events": proved.events,
        "version": proved.last.version,
        "hash": proved.last.hash,
        "signed": is_signed,
        "unchecked": list(_unchecked(proved, is_signed=is_signed)),
    }


def as_text(proved: Proved, *, is_signed: bool) -> Iterator[str]:
    """No hash covers the names, and anyone can write a reason. So neither may write to the terminal."""

    def named(mention: re.Match[str]) -> str:
        name = proved.names.get(player := int(mention[1]))
        return f"{name[:40]} (player {player})" if name else f"player {player}"

    for line in _lines(proved, is_signed=is_signed):
        text = re.sub(r"\[player (\d{1,18})\]", named, line)
        yield "".join(character if character.isprintable() else "?" for character in text)


def _lines(proved: Proved, *, is_signed: bool) -> Iterator[str]:
    t, who = proved.tournament, mentions.of
    verdict = "is sound" if t.algorithms else "is sound, as far as it can be checked"
    yield f"Tournament {t.id} {verdict}: {t.definition.name}"
    yield f"Checked {proved.events:,} events. Duels dealt again: {proved.duels:,}."
    if t.algorithms:
        yield "The draw and every pairing, bye, verdict, table and place follow from the duels and the rules."
    yield ""
    if t.status == "finished":
        yield f"Champion: {who(t.champion) if t.champion else 'nobody'}"
        yield "Only the players' numbers are proved. The tournament's page gives the champion's, to compare."
    else:
        yield f"It is {t.status}, and has no champion."
    yield from (
        f"  {line.rank:>3}  {who(line.player)}" for _, line in standings.overall(t, slice(PLACES_SHOWN))
    )
    if t.stages and t.players > PLACES_SHOWN:
        yield f"  --json lists all {t.players:,} places."
    yield ""
    yield f"Decisions of operators, and time that the server gave back: {len(proved.decisions) or 'none'}"
    for made in proved.decisions:
        by = f"By {who(made.by)}" if made.by else "By the command line or the server"
        yield f"  {wording.when(made.at)}  {made.what} {by}{f': {made.reason}' if made.reason else '.'}"
    yield ""
    yield f"Last hash, of event {proved.last.version:,}: {proved.last.hash}"
    yield from [SIGNED] if is_signed else []
    yield from (
        f"The file says that the site was restored from a backup on {wording.when(at)}."
        for at in proved.restored_at
    )
    yield "Not checked:"
    yield from (f"  {what}" for what in _unchecked(proved, is_signed=is_signed))


def _unchecked(proved: Proved, *, is_signed: bool) -> Iterator[str]:
    t = proved.tournament
    if not is_signed:
        yield "That the file comes from the site. To check its signature, give the site's key with --key."
    yield "The names: hashes and signatures cover only players' ids."
    yield "Whether the site was restored from a backup: GET /api/v1/site lists each time."
    if not t.algorithms:
        yield "The draw, and the hashes of the duels. Release 0.1.0 made it, and recorded neither."
        if proved.decided_again < proved.last.version:
            yield (
                f"Pairings, verdicts and tables after event {proved.decided_again:,}. There today's rules "
                "give other events, which may be that release's way or a forgery."
            )
    if t.definition.seeding == "rating":
        yield "The ratings that seeded it, which come from duels outside it."
    if t.definition.entry_code or t.definition.min_rating or t.definition.max_rating:
        yield "That each player met the conditions of entry."
    if t.definition.bots != "allow":
        yield "That each player is a bot, or a person, as it asks. Only their account says so."
    if t.follows:
        yield f"Who was carried over from the last run, tournament {t.follows}."
    if any(stage.plan.is_arena for stage in t.stages):
        yield "Who was seated against whom in the arena, which depends on who was waiting."
