"""Bans and erasures. They live here because either withdraws the player from unfinished tournaments."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Q
from msgspec.structs import replace

from duels import selectors as duel_selectors
from duels.logbook import references
from duels.logbook.models import LogEntry
from duels.players import accounts, lockout, mentions, names
from duels.players.models import Player
from duels.rules import commands as duel_commands
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority, players, refunds, reports
from duels.services.operated import OperatedDuel
from duels.services.operations import Operation, operation
from duels.shapes import Refund
from ledger.models import Event
from tournaments import models, selectors
from tournaments.models import Share
from tournaments.rules import commands
from tournaments.rules.dependents import CLOSED
from tournaments.services import roles
from tournaments.services.operated import OperatedTournament, catch_up

OUT_OF_REACH = "Not removed: any other spelling of the name, and backups, exports and ledgers already saved."


class Refunded(NamedTuple):
    """`tournaments` has the ids of those in which the banned player played."""

    refunds: list[Refund]
    tournaments: list[str]


def ban(*, player: Player, by: Player | None, reason: str = "", refund: bool = False) -> Refunded:
    """With `refund`, their opponents get back the rating that they lost. That can also be done later."""
    catch_up(*selectors.unfinished_of(player.pk))
    title = "Ban and refund" if refund else "Ban a player"
    with operation(title, by, reason, about=mentions.of(player.pk)) as op:
        op.concerns([player.pk])
        _shut_out(op, player, is_reason_public=True)
        return _refund(op, player) if refund else Refunded([], [])


def _refund(op: Operation, player: Player) -> Refunded:
    done = Refunded(refunds.refund_opponents(op, player.pk), duel_selectors.tournaments_played_by(player.pk))
    if op.said:  # a repeat that changes nothing is not logged
        for id in done.tournaments:
            op.say(
                f"{mentions.of(player.pk)} played in {references.to('tournament', id)}, whose results stand."
            )
    return done


def erase(*, player: Player, by: Player | None, reason: str = "", take_away: bool = False) -> list[str]:
    """Returns a sentence for each place from which the name cannot be removed."""
    accounts.require_person(player)
    if take_away:
        accounts.require_not_erased(player)
    who = mentions.of(player.pk)
    needs = authority.ANYONE if by == player and not take_away else authority.OPERATOR
    catch_up(*selectors.unfinished_of(player.pk))
    with operation(players.ERASE, by, reason, about=who, needs=needs) as op:
        op.concerns([player.pk])
        _shut_out(op, player, is_reason_public=False)
        if player.is_erased:
            return []
        op.say(f"{who}'s name, password and tokens are removed, from the log too. This cannot be undone.")
        op.say("Any email address, external id and push subscriptions go with them.")
        kept = [*dict.fromkeys(_forget_in_reasons(op, player)), *_titles_with_name(player), OUT_OF_REACH]
        if take_away:
            players.take_name_away(op, player)
        op.say(*kept)
        op.write(lambda: players.forget_names(player))
        op.write(lambda: reports.forget(player))
        op.write(lambda: accounts.erase(player=player))
        op.write(Share.objects.filter(player=player).delete)
    return kept


def erase_own(*, player: Player, username: str, password: str = "", address: str = "") -> None:
    """They type their name, and their password if they have one, since this cannot be undone."""
    if names.key(username) != names.key(player.username):
        raise Invalid({"username": "Give your own username, to confirm."})
    lockout.require_any_password(player, password, address)
    erase(player=player, by=player)


def _shut_out(op: Operation, player: Player, *, is_reason_public: bool) -> None:
    if op.note.by:  # the command line can always make a new one
        roles.require_another_operator(op, player)
    if player.is_active:
        op.say(f"{mentions.of(player.pk)} can no longer sign in or play. Past results stand.")
        op.write(lambda: accounts.set_active(player=player, active=False))
    tournaments = [OperatedTournament(op, id) for id in sorted(selectors.unfinished_of(player.pk))]
    why = op.note if is_reason_public and op.note.reason else replace(op.note, reason=CLOSED)
    # A refusal means that it is over, or is a duel under way, which its clock will end.
    for tournament in tournaments:
        with suppress(Refusal):
            tournament.run(commands.Withdraw(player.pk, why))
    for duel_id in duel_selectors.invitations(player.pk):
        with suppress(Refusal):
            OperatedDuel(op, duel_id).run(duel_commands.Decline(player.pk))
    for seat in duel_selectors.unfinished_seats(player.pk).filter(duel__status="open").order_by("duel_id"):
        with suppress(Refusal):
            OperatedDuel(op, seat.duel_id).run(duel_commands.Cancel(player.pk))


def _forget_in_reasons(op: Operation, player: Player) -> Iterator[str]:
    for entry in players.forget_in_reasons(op, player):
        for stream in _ledgers_with_name(entry, player):
            yield f"Not removed: the name in a reason in the public ledger of {stream}."


def _ledgers_with_name(entry: LogEntry, player: Player) -> Iterator[str]:
    for subject in entry.subjects.filter(kind__in=("duel", "tournament")).order_by("kind", "subject"):
        noted = Event.objects.filter(stream_id=subject.subject, data__contains='"note":')
        reasons = {json.loads(data)["note"]["reason"] for data in noted.values_list("data", flat=True)}
        if any(_has_name(reason, player) for reason in reasons):
            yield references.to(subject.kind, subject.subject)


def _has_name(text: str, player: Player) -> bool:
    return mentions.of(player.pk) in mentions.by_id(text.replace("[player ", ""), Q(id=player.pk))


def _titles_with_name(player: Player) -> Iterator[str]:
    for kind, model in (("tournament", models.Tournament), ("schedule", models.Schedule)):
        for id, name in (
            model.objects.filter(name__icontains=player.username).order_by("id").values_list("id", "name")
        ):
            if _has_name(name, player):
                yield f"Not removed: the name in the title of the {kind} {references.to(kind, id)}."
