"""Operators looking after accounts. Bans and erasures reach into tournaments, so they are in that app."""

import re
from collections.abc import Sequence

from django.db.models import Q

from duels.logbook import entries as log
from duels.logbook.models import LogEntry
from duels.models import Outage
from duels.players import accounts, looks, mentions, names, reserved
from duels.players.models import Identity, Player
from duels.rules.refusals import Invalid, Refusal
from duels.services import credentials
from duels.services.operations import Operation, operation
from duels.services.reserved_names import RELEASE, RESERVE
from ledger.locks import lock_name

RENAME, ERASE = "Rename a player", "Erase a player"
LATELY = 100
IN_PLACE_OF_A_NAME = "(a name taken away)"


def add(
    *,
    usernames: Sequence[str],
    by: Player | None,
    staff: bool = False,
    with_tokens: bool = False,
    bot: bool = False,
) -> dict[Player, str | None]:
    """All of them or none. Returns each with its token, if those were asked for."""
    with operation("Add players", by) as op:
        made = make_accounts(op, usernames, staff=staff, bot=bot)
        return {player: credentials.give_token(op, player) if with_tokens else None for player in made}


def add_known_as(
    *, username: str, external_id: str | None, by: Player | None, bot: bool = False
) -> tuple[Player, str]:
    """For a backend that signs its own users in. The account has a token, and no password or link."""
    with operation("Add a player for a backend", by) as op:
        if external_id:
            op.write(lambda: lock_name(f"external id {external_id}"))
            if known := Identity.objects.filter(external_id=external_id).select_related("player").first():
                raise Refusal("external_id_taken", f"That is the external id of {known.player} already.")
        accounts.check_free([username])
        [player] = op.make_accounts(
            [username], lambda: accounts.create_players(usernames=[username], bot=bot)
        )
        op.say(
            f"{mentions.of(player.pk)} gets a new account, with no password.", *_told_of_mark([player], bot)
        )
        if external_id:
            op.write(lambda: Identity.objects.create(player=player, external_id=external_id))
        return player, credentials.give_token(op, player) or ""


def make_accounts(
    op: Operation, usernames: Sequence[str], *, staff: bool = False, bot: bool = False
) -> list[Player]:
    accounts.check_free(usernames)
    made = op.make_accounts(
        usernames, lambda: accounts.create_players(usernames=usernames, staff=staff, bot=bot)
    )
    kind = "an operator's account" if staff else "a new account"
    op.say(*(f"{mentions.of(player.pk)} gets {kind}, and a link to set its password." for player in made))
    op.say(*_told_of_mark(made, bot))
    credentials.give_links(op, made)
    return made


def _told_of_mark(made: Sequence[Player], bot: bool) -> list[str]:
    return [f"{mentions.of(player.pk)} is marked as a bot, for good." for player in made if bot]


def rename(
    *, player: Player, username: str, by: Player | None, reason: str = "", take_away: bool = False
) -> None:
    accounts.require_not_erased(player)
    accounts.require_person(player)
    with operation(RENAME, by, reason, about=mentions.of(player.pk)) as op:
        accounts.check_free([username], but=player)
        op.concerns([player.pk])
        if take_away and looks.key(username) == looks.key(player.username):
            raise Invalid({"username": "The new name looks like the one that is being taken away."})
        if (new := names.tidy(username)) != player.username:
            old = "The player" if take_away else player.username
            op.say(f"{old} becomes {new} everywhere, in past results too.")
            if take_away:
                forget_in_reasons(op, player)
                take_name_away(op, player)
            op.write(lambda: accounts.rename(player=player, username=new))
            op.concerns([player.pk])  # by the new name too


def take_name_away(op: Operation, player: Player) -> None:
    """Call it while the player still has the name."""
    op.say(
        "The old name is taken away: no account can get it again, or one that looks like it.",
        "It is removed from the log, and kept only as a hash.",
    )
    op.write(lambda: reserved.take_away(player.username))
    op.write(lambda: _blank_out(player.username))


def _blank_out(name: str) -> None:
    """In the entries that have names as text. Someone else may have had this one before."""
    key = looks.key(name)
    for entry in LogEntry.objects.filter(title__in=(RENAME, RESERVE, RELEASE)):
        what = re.sub(
            r"\S+", lambda word: IN_PLACE_OF_A_NAME if looks.key(word[0]) == key else word[0], entry.what
        )
        if what != entry.what:
            LogEntry.objects.filter(pk=entry.pk).update(what=what)


def forget_in_reasons(op: Operation, player: Player) -> list[LogEntry]:
    """Returns the entries that had the name: they did not concern the player, or are from release 0.1.0."""
    changed: list[LogEntry | Outage] = []
    for model in (LogEntry, Outage):
        for row in model.objects.filter(reason__icontains=player.username).order_by("id"):
            if (reason := mentions.by_id(row.reason, Q(id=player.pk))) != row.reason:
                row.reason = reason
                op.write(row.save)
                changed.append(row)
    return [row for row in changed if isinstance(row, LogEntry)]


def lately_renamed() -> set[int]:
    """By the log's last entries, so that it costs the same however long the log is."""
    latest = log.newest().values_list("title", "about")[:LATELY]
    return {id for title, about in latest if title in (RENAME, ERASE) for id in mentions.players_in(about)}


def last_rename() -> int | None:
    """The id of its entry in the log, if that is among the last."""
    latest = log.newest().values_list("id", "title")[:LATELY]
    return next((id for id, title in latest if title in (RENAME, ERASE)), None)


def forget_names(player: Player) -> None:
    """A rename is the one entry about a player that has their names as text."""
    renames = log.about("player", player.pk).filter(title=RENAME, about=mentions.of(player.pk))
    renames.update(what=f"{mentions.of(player.pk)} is renamed.")


def unban(*, player: Player, by: Player | None, reason: str = "") -> None:
    accounts.require_not_erased(player)
    who = mentions.of(player.pk)
    with operation("Lift a ban", by, reason, about=who) as op:
        op.concerns([player.pk])
        if not player.is_active:
            op.say(f"{who} can sign in and play again, but is not entered again in anything.")
            op.write(lambda: accounts.set_active(player=player, active=True))
