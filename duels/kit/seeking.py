"""Finding a running bot its duels: invitations, tournaments, arenas and quick matches."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from duels.kit.client import Client, Refused

LOOK_SECONDS = 3  # between looks at what the bot's own stream does not tell
REFUSED_SECONDS = 60  # before it asks again to enter a tournament, which may have room by then

Errand = tuple[str, Callable[[], object]]  # in words, and the call
Tournament = dict[str, Any]


class Wishes(NamedTuple):
    """With `only`, it enters just the tournaments that have one of those ids, or whose schedule has."""

    tournaments: bool = False
    arenas: bool = False
    quick: bool = False
    only: Sequence[str] = ()


class Seeker:
    def __init__(self, client: Client, wishes: Wishes, say: Callable[[str], None]) -> None:
        self._client, self._wishes, self._say = client, wishes, say
        self._listed: list[Tournament] = []
        self._entered: set[str] = set()  # each only once, so that a withdrawal lasts
        self._quick_duel: str | None = None
        self._due_at: dict[str, float] = {}

    def check_wishes(self) -> None:
        """Raises `Refused` for an id in `only` that is neither a schedule's nor a tournament's."""
        for id in self._wishes.only:
            try:
                self._client.get(f"/schedules/{id}")
            except Refused:
                self._client.get(f"/tournaments/{id}")

    def errands(self, me: dict[str, Any]) -> Iterator[Errand]:
        """Do each before taking the next."""
        for duel in me["invitations"]:
            yield f"accept the invitation to duel {duel}", partial(self._client.post, f"/duels/{duel}/join")
        if self._wishes.tournaments or self._wishes.arenas:
            yield from self._in_tournaments(me)
        if self._wishes.quick and self._is_due("quick match", LOOK_SECONDS):
            yield "get a quick match", self._ask_for_quick_match

    def _in_tournaments(self, me: dict[str, Any]) -> Iterator[Errand]:
        self._entered.update(me["tournaments"])
        for id in me["check_ins"]:
            yield f"check in to tournament {id}", partial(self._check_in, id)
        if self._is_due("list", LOOK_SECONDS):
            yield "list the tournaments", self._list
        for t in self._listed:
            if t["id"] not in self._entered and self._wants(t) and self._is_due(t["id"], REFUSED_SECONDS):
                yield f"enter {t['name']} ({t['id']})", partial(self._enter, t)
            if (
                self._wishes.arenas
                and _is_arena(t)
                and t["status"] == "running"
                and t["id"] in me["tournaments"]
            ):
                yield f"play in {t['name']} ({t['id']})", partial(self._ask_for_seat, t)

    def _list(self) -> None:
        statuses = ("open", "running") if self._wishes.arenas else ("open",)
        self._listed = [t for each in statuses for t in self._client.get_all(f"/tournaments?status={each}")]

    def _wants(self, t: Tournament) -> bool:
        wishes = self._wishes
        if t["entry"] != "open" or (wishes.only and not {t["id"], t["schedule"]} & {*wishes.only}):
            return False
        return wishes.arenas if _is_arena(t) else wishes.tournaments and t["status"] == "open"

    def _enter(self, t: Tournament) -> None:
        self._client.post(f"/tournaments/{t['id']}/enter")
        self._entered.add(t["id"])
        self._say(f"Entered {t['name']} ({t['id']}).")

    def _check_in(self, id: str) -> None:
        t = self._client.post(f"/tournaments/{id}/check-in")
        self._say(f"Checked in to {t['name']} ({id}).")

    def _ask_for_seat(self, arena: Tournament) -> None:
        """The duel then waits in `to_play`, as any other."""
        self._client.post(f"/tournaments/{arena['id']}/play")

    def _ask_for_quick_match(self) -> None:
        """One open table at a time, or they would use up the unfinished duels that a player may have."""
        if not self._quick_duel or self._client.get(f"/duels/{self._quick_duel}")["status"] != "open":
            self._quick_duel = self._client.post("/duels/quick")["id"]

    def _is_due(self, chore: str, every_seconds: int) -> bool:
        now = time.monotonic()
        if now < self._due_at.get(chore, now):
            return False
        self._due_at[chore] = now + every_seconds
        return True


def _is_arena(t: Tournament) -> bool:
    return bool(t["stages"][0].get("duration_seconds"))
