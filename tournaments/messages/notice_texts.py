"""Notices in words. They are made from what the player's own `/me` and anyone's Duel would show."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from duels import selectors as duel_selectors
from duels.players import addresses, mail, push
from duels.players.models import Contact, Notice
from duels.shapes import Duel, Result
from ledger import clock
from tournaments import models, selectors
from tournaments.messages.times import in_zone

LINES_IN_A_MAIL, LINES_IN_A_PUSH = 20, 4
LONGEST_KEPT = timedelta(days=1)
ABOUT_A_DUEL = ("turn", "deadline", "invitation", "result")
_PRESSING_FIRST = ("deadline", "turn", "check_in", "invitation", "place", "result", Notice.WELCOME)


class Line(NamedTuple):
    """After `until` it is no longer worth showing."""

    title: str
    detail: str
    path: str
    until: datetime | None = None
    is_urgent: bool = True


class Facts:
    """The present state of all that some notices are about, read together."""

    def __init__(self, notices: Collection[Notice]) -> None:
        ids = list({notice.subject for notice in notices if notice.kind in ABOUT_A_DUEL})
        self.duels = {duel.id: duel for duel in duel_selectors.duels(ids)}
        self.agendas = selectors.agendas(list({notice.player_id for notice in notices}))
        wanted = {notice.subject for notice in notices} | {d.tournament or "" for d in self.duels.values()}
        self.tournaments = models.Tournament.objects.defer("definition").in_bulk(wanted)

    def still_holds(self, notice: Notice) -> bool:
        agenda = self.agendas[notice.player_id]
        match notice.kind:
            case "turn" | "deadline":
                return notice.subject in agenda.start_by
            case "invitation":
                return notice.subject in agenda.invitations
            case "check_in":
                return notice.subject in agenda.check_ins
            case "place":
                return notice.subject in agenda.tournaments
            case "result":
                return self.duels[notice.subject].status == "finished"
        return True

    def lines(self, notices: Sequence[Notice], contact: Contact) -> list[Line]:
        """One for each duel or tournament, and for all of a league match's duels."""
        found: dict[tuple[str, str], Line] = {}
        told = set()
        for notice in sorted(notices, key=lambda n: (_PRESSING_FIRST.index(n.kind), n.at, n.pk)):
            if notice.subject not in told:
                told.add(notice.subject)
                line = self._line(notice, contact)
                found.setdefault((line.title, line.detail), line)
        return list(found.values())

    def _line(self, notice: Notice, contact: Contact) -> Line:
        if notice.kind == Notice.WELCOME:
            return Line(_("Notifications are on"), "", "/notifications", is_urgent=False)
        if notice.kind in ABOUT_A_DUEL:
            duel = self.duels[notice.subject]
            line = _of_duel(notice.kind, duel, contact)
            event = self.tournaments[duel.tournament].name if duel.tournament else ""
            return line._replace(detail=" · ".join(filter(None, (event, line.detail))))
        t = self.tournaments[notice.subject]
        start = _("Start: %(time)s") % {"time": in_zone(t.starts_at, contact.timezone)} if t.starts_at else ""
        detail, path = " · ".join(filter(None, (t.name, start))), f"/tournaments/{t.id}"
        if notice.kind == "check_in":  # also for those on the waiting list, who have no place to keep
            return Line(_("Check-in is open"), detail, path, t.starts_at)
        if t.id in self.agendas[notice.player_id].check_ins:
            return Line(_("You have a place. Check in to keep it"), detail, path, t.starts_at)
        return Line(_("You have a place"), detail, path)


def _of_result(result: Result, me: str, other: str, path: str) -> Line:
    mine, theirs, name = result.scores[me], result.scores[other], {"name": other}
    if result.winner == me:
        title = _("You beat %(name)s")
    else:
        title = _("You drew with %(name)s") if mine == theirs is not None else _("You lost to %(name)s")
    if mine is None or theirs is None:
        detail = _("You did not start in time.") if mine is None else _("%(name)s did not start.") % name
    else:
        detail = _("%(one)s to %(other)s") % {"one": mine, "other": theirs}
    return Line(title % name, detail, path, is_urgent=False)


def _of_duel(kind: str, duel: Duel, contact: Contact) -> Line:
    me, path = contact.player.username, f"/duels/{duel.id}"
    other = next(name for name in duel.players if name != me)
    if duel.result:
        return _of_result(duel.result, me, other, path)
    is_second = duel.games.get(other) == "finished"
    turn = _("%(name)s has played. It is your turn") if is_second else _("It is your turn against %(name)s")
    until = duel.invitation.until if kind == "invitation" and duel.invitation else duel.start_by
    title, by = {
        "invitation": (_("%(name)s invites you to a duel"), _("Answer by %(time)s.")),
        "turn": (turn, _("Start by %(time)s.")),
        "deadline": (_("Time is running out to play %(name)s"), _("Start by %(time)s.")),
    }[kind]
    detail = by % {"time": in_zone(until, contact.timezone)} if until else ""
    return Line(title % {"name": other}, detail, path, until)


def as_push(lines: Sequence[Line]) -> push.Message:
    first, others = lines[0], lines[1:LINES_IN_A_PUSH]
    body = [first.detail, *(line.title for line in others), _and_more(len(lines) - LINES_IN_A_PUSH)]
    now = clock.now()
    keep = min(max((line.until or now + LONGEST_KEPT) for line in lines) - now, LONGEST_KEPT)
    seconds = max(0, int(keep.total_seconds()))
    return push.Message(first.title, "\n".join(filter(None, body)), first.path, seconds, first.is_urgent)


def as_mail(lines: Sequence[Line], contact: Contact) -> EmailMessage:
    told = [(line.title, line.detail, settings.PUBLIC_URL + line.path) for line in lines[:LINES_IN_A_MAIL]]
    paragraphs = [
        *("\n".join(filter(None, parts)) for parts in told),
        _and_more(len(lines) - LINES_IN_A_MAIL),
        _("Choose what you are told of: %(link)s") % {"link": f"{settings.PUBLIC_URL}/notifications"},
    ]
    subject = lines[0].title + (f" (+{len(lines) - 1})" if lines[1:] else "")
    return mail.letter(
        contact.address, subject, "\n\n".join(filter(None, paragraphs)), key=contact.unsubscribe_key
    )


def _and_more(count: int) -> str:
    return _("And %(count)s more.") % {"count": count} if count > 0 else ""


def asked_for(kind: str, contact: Contact) -> EmailMessage:
    """The mail that confirms an address, or the one for a forgotten password."""
    name, not_you = {"name": contact.player.username}, _("If that was not you, ignore this mail.")
    if kind == Notice.CONFIRM:
        why = _("The player %(name)s gave this address. To confirm it, follow this link within a day:") % name
        body = f"{why}\n\n{settings.PUBLIC_URL}/confirm/{contact.confirm_key}\n\n{not_you}"
        return mail.letter(contact.new_address, _("Confirm your address"), body, key=contact.confirm_key)
    why = _("Someone asked for a new password for %(name)s. To set one, follow this link:") % name
    body = f"{why}\n\n{addresses.reset_link(contact.player)}\n\n{not_you}"
    return mail.letter(contact.address, _("Set a new password"), body, key=contact.unsubscribe_key)
