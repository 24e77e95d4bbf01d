"""What chats are to be told of. However many matches a round has, it has two announcements."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from ledger import clock
from ledger.locks import writing
from ledger.models import FeedItem
from ledger.outbox.retries import GIVEN_UP_AFTER
from tournaments import models, selectors
from tournaments.models import Announcement, Chat
from tournaments.rules.tournament import UNDER_WAY
from tournaments.selectors.shares import is_hosted

LATE = timedelta(minutes=10)
OF_A_ROUND = ("pairings", "results")
CORRECTABLE = (*OF_A_ROUND, "champion")
UNDECIDED = ("unfilled", "ready", "called", "playing")


class Round(NamedTuple):
    """Of one bracket, or of all the groups of a stage."""

    stage: int
    bracket: str
    number: int

    def __str__(self) -> str:
        return f"{self.stage}:{self.bracket}:{self.number}"

    @classmethod
    def of(cls, announcement: Announcement) -> "Round":
        stage, bracket, number = announcement.detail.split(":")
        return cls(int(stage), bracket, int(number))

    def matches(self, tournament_id: str) -> QuerySet[models.Match]:
        found = models.Match.objects.filter(tournament=tournament_id, stage=self.stage, round=self.number)
        return found.filter(section=self.bracket) if self.bracket else found

    def is_paired(self, tournament_id: str) -> bool:
        return not self.matches(tournament_id).filter(phase="unfilled").exists()

    def is_over(self, tournament_id: str) -> bool:
        return not self.matches(tournament_id).filter(phase__in=UNDECIDED).exists()


def gather(items: Sequence[FeedItem]) -> None:
    by_tournament = defaultdict(list)
    for item in items:
        if item.type.startswith(("match.", "tournament.")):
            by_tournament[item.stream].append(item)
    chats = list(Chat.objects.defer("url")) if by_tournament else []
    for t in selectors.search().filter(id__in=by_tournament).order_by("created_at") if chats else ():
        scopes = (t.id,) if is_hosted(t.id) else ("", t.id)  # or any player could post in the site's chats
        if told := [c for c in chats if c.tournament in scopes and c.schedule in ("", t.schedule)]:
            _add(t, by_tournament[t.id], told)


def _add(t: models.Tournament, items: Sequence[FeedItem], chats: Sequence[Chat]) -> None:
    rounds = _rounds(t, [item.part for item in items if item.part])
    # A round is placed by its first match to open, and by its last to finish.
    steps: dict[tuple[str, Round | None], FeedItem] = {}
    for item in items:
        step = item.type, rounds.get(item.part)
        if item.type == "match.finished":
            steps.pop(step, None)
        steps.setdefault(step, item)
    found = [(item, told) for (type, round), item in steps.items() if (told := _told(t, type, round))]
    with writing():
        chats = list(Chat.objects.select_for_update().filter(id__in=[chat.id for chat in chats]).defer("url"))
        for item, (kind, detail) in found:
            what = {"tournament": t.id, "kind": kind, "detail": detail}
            when = {"at": item.at, "position": item.position}
            Announcement.objects.bulk_create(
                [Announcement(chat=chat, **what, **when) for chat in chats], ignore_conflicts=True
            )
            if kind in CORRECTABLE:
                Announcement.objects.filter(chat__in=chats, is_done=True, **what).update(
                    is_done=False, **when
                )


def _rounds(t: models.Tournament, keys: Sequence[str]) -> dict[str, Round]:
    """An arena has none. It is always the first stage."""
    matches = models.Match.objects.filter(tournament=t.id, key__in=keys)
    return {
        key: Round(stage, "" if section.isdigit() else section, number)
        for key, stage, section, number in matches.values_list("key", "stage", "section", "round")
        if stage > 1 or not t.arena_ends_at
    }


def _told(t: models.Tournament, type: str, round: Round | None) -> tuple[str, str] | None:
    """The kind and the detail of an announcement."""
    if type in ("tournament.created", "tournament.started", "tournament.cancelled"):
        return type.removeprefix("tournament."), ""
    if type in ("tournament.finished", "tournament.revised") and t.status == "finished":
        return "champion", ""
    if type == "match.opened" and round:
        return "pairings", str(round)
    if type == "match.finished" and round and round.is_over(t.id):
        return "results", str(round)
    return None


def is_worth_sending(announcement: Announcement) -> bool:
    if announcement.kind == "test":
        return clock.now() - announcement.at < LATE
    t, age = selectors.row(announcement.tournament), clock.now() - announcement.at
    return age < GIVEN_UP_AFTER and _holds(announcement, t) and (age < LATE or _is_current(announcement, t))


def _holds(announcement: Announcement, t: models.Tournament) -> bool:
    match announcement.kind:
        case "champion":
            return t.status == "finished"
        case "results":
            return Round.of(announcement).is_over(t.id)
        case "pairings":  # the first that are known, and then nothing until all are
            return not announcement.said or Round.of(announcement).is_paired(t.id)
    return True


def _is_current(announcement: Announcement, t: models.Tournament) -> bool:
    """So that an outage ends in no flood."""
    match announcement.kind:
        case "created":
            return t.status == "open"
        case "pairings":
            return t.status in UNDER_WAY and not Round.of(announcement).is_over(t.id)
        case "started" | "results":
            later = announcement.chat.announcements.filter(
                tournament=t.id, position__gt=announcement.position
            )
            return t.status in UNDER_WAY and not later.filter(kind="results").exists()
    return True
