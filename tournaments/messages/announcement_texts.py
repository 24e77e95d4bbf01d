"""An announcement in words: a heading, some lines and a link, in as few messages as the service needs."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.outbox.chat_services import as_text
from tournaments import selectors, shapes
from tournaments.layout import titles
from tournaments.messages.announcements import OF_A_ROUND, Round
from tournaments.messages.times import in_zone
from tournaments.models import Announcement, Chat, Schedule

MOST_MESSAGES = 3
MATCHES_READ = 300  # more than those messages can hold
PODIUM, MOST_ON_THE_PODIUM = 3, 8  # a place can be shared
_CORRECTED = gettext_lazy("corrected")


class Text(NamedTuple):
    """`more` counts the lines that were not even read."""

    heading: str
    lines: Sequence[str] = ()
    more: int = 0


def of_test(chat: Chat) -> str:
    with translation.override(chat.language):
        return _("Tournaments will be announced here.") + f"\n{settings.PUBLIC_URL}"


def in_words(announcement: Announcement, longest: int) -> tuple[str, list[str]]:
    """A digest of what there is to say, and the messages that say it."""
    if announcement.kind == "test":
        return "test", [of_test(announcement.chat)]
    t, kind = selectors.tournament(announcement.tournament), announcement.kind
    with translation.override(announcement.chat.language):
        if not (text := _of_round(t, announcement) if kind in OF_A_ROUND else _of_tournament(t, kind)):
            return "", []
        # No line begins with a name, which could then pass for the mark of a list.
        heading = f"♠ {as_text(t.name)}: {text.heading}"
        if announcement.said and kind != "pairings":
            heading += f" ({_CORRECTED})"
        messages = _cut(text._replace(heading=heading), f"{settings.PUBLIC_URL}/tournaments/{t.id}", longest)
    return hashlib.sha256(repr(text).encode()).hexdigest(), messages


def _cut(text: Text, link: str, longest: int) -> list[str]:
    """Between lines. What does not fit is counted, and the link leads to it."""
    room = longest - len(link) - len(_and_more(text.more + len(text.lines))) - 2
    parts, left_out = [text.heading[:room]], text.more
    for number, line in enumerate(text.lines):
        if len(parts[-1]) + 1 + len(line) <= room:
            parts[-1] += f"\n{line}"
        elif len(parts) < MOST_MESSAGES and len(line) <= room:
            parts.append(line)
        else:
            left_out += len(text.lines) - number
            break
    ending = [parts[-1], *[_and_more(left_out)] * bool(left_out), link]
    return [*parts[:-1], "\n".join(ending)]


def _and_more(count: int) -> str:
    return _("And %(count)s more.") % {"count": count}


def _of_tournament(t: shapes.Tournament, kind: str) -> Text | None:
    match kind:
        case "created":
            heading = _("entries are open") if t.entry == "open" else _("coming up")
            return Text(
                heading, [_("Start: %(time)s") % {"time": _time(t, t.starts_at)}] if t.starts_at else []
            )
        case "started":
            lines = [_("Players: %(count)s") % {"count": t.players}]
            lines += [_("Drop in until %(time)s.") % {"time": _time(t, t.ends_at)}] if t.ends_at else []
            return Text(_("play has begun"), lines)
        case "champion":
            with selectors.opened(t.id) as state:
                best = selectors.standings(state, None, slice(MOST_ON_THE_PODIUM))
            won = _("%(name)s is the champion!") % {"name": as_text(t.champion or "")}
            return Text(
                won if t.champion else _("it has ended, with no champion"),
                [f"({x.rank}) {as_text(x.player)}" for x in best if x.rank <= PODIUM],
            )
        case "cancelled":
            return Text(
                _("cancelled"),
                [f"• {as_text(why)}"] if (why := t.cancellation and t.cancellation.reason) else [],
            )
    return None


def _of_round(t: shapes.Tournament, announcement: Announcement) -> Text | None:
    round = Round.of(announcement)
    with selectors.opened(t.id) as state:
        rows = round.matches(t.id).exclude(phase="unfilled").order_by("position")
        keys = list(rows.values_list("key", flat=True)[:MATCHES_READ])
        if not keys:
            return None  # an operator has undone it
        matches = selectors.matches(state, state.matches_named(keys))
        more = rows.count() - len(keys)
        last_round = len(state.stages[round.stage - 1].widths.get(round.bracket, ()))
    plan = t.stages[round.stage - 1]
    names = (
        titles.stage_title(t.stages, round.stage) if t.stages[1:] else "",
        titles.bracket_titles(plan).get(round.bracket),
        titles.round_title(plan, round.bracket, round.number, last_round),
    )
    title, is_over = ", ".join(filter(None, names)), announcement.kind == "results"
    if is_over and not any(all(match.players) for match in matches):
        return None  # only byes, which can be decided long before their round
    lines = _listed(matches, plan, is_over)
    if not is_over and (closes_at := matches[0].closes_at):
        lines.insert(0, _("Play by %(time)s.") % {"time": _time(t, closes_at)})
    if is_over:
        heading = _("%(round)s, results")
    else:
        heading = _("%(round)s, pairings") if round.is_paired(t.id) else _("%(round)s, the first pairings")
    return Text(heading % {"round": title}, lines, more)


def _listed(matches: Sequence[shapes.Match], plan: titles.Plan, is_over: bool) -> list[str]:
    lines = []
    for match in matches:
        if any(match.players):
            has_groups = match.group and plan["groups"] > 1
            group = titles.group_title(match.group or 0, is_tier=plan.get("grouping") == "tiers")
            lines.append(
                f"• {f'{group}: ' if has_groups else ''}{_result(match) if is_over else _pairing(match)}"
            )
    return lines


def _pairing(match: shapes.Match) -> str:
    one, *others = (as_text(name) for name in match.players if name)
    if not others:
        return _("%(name)s has a bye") % {"name": one}
    return _("%(one)s v %(other)s") % {"one": one, "other": others[0]}


def _result(match: shapes.Match) -> str:
    if not all(match.players) or not match.decided_by:
        return _pairing(match)
    one, other = (
        as_text(name or "") for name in sorted(match.players, key=lambda name: name != match.winner)
    )
    if match.decided_by == "forfeit":
        said = (
            _("%(one)s beats %(other)s by forfeit")
            if match.winner
            else _("%(one)s and %(other)s both forfeit")
        )
    else:
        said = _("%(one)s beats %(other)s") if match.winner else _("%(one)s and %(other)s draw")
    scores = _scores(match) if match.decided_by == "play" else ""
    return said % {"one": one, "other": other} + (f" ({scores})" if scores else "")


def _scores(match: shapes.Match) -> str:
    """Of each duel that both played, with the winner's first."""
    pairs = (pair[::-1] if match.winner == match.players[1] else pair for pair in match.scores)
    return ", ".join(
        _("%(one)s to %(other)s") % {"one": a, "other": b} for a, b in pairs if None not in (a, b)
    )


def _time(t: shapes.Tournament, moment: datetime) -> str:
    schedule = Schedule.objects.filter(id=t.schedule).first() if t.schedule else None
    return in_zone(moment, t.timezone or (schedule.timetable.timezone if schedule else "UTC"))
