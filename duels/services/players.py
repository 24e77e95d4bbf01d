"""Operators looking after accounts. Bans and erasures reach into tournaments, so they are in that app."""

from collections.abc import Sequence

from duels.logbook import entries as log
from duels.players import accounts, mentions, names
from duels.players.models import Identity, Player
from duels.rules.refusals import Refusal
from duels.services import credentials
from duels.services.operations import Operation, operation
from ledger.locks import lock_name

RENAME, ERASE = "Rename a player", "Erase a player"
LATELY = 100


def add(
    *, usernames: Sequence[str], by: Player | None, staff: bool = False, with_tokens: bool = False
) -> dict[Player, str | None]:
    """All of them or none. Returns each with its token, if those were asked for."""
    with operation("Add players", by) as op:
        made = make_accounts(op, usernames, staff=staff)
        return {player: credentials.give_token(op, player) if with_tokens else None for player in made}


def add_known_as(*, username: str, external_id: str | None, by: Player | None) -> tuple[Player, str]:
    """For a backend that signs its own users in. The account has a token, and no password or link."""
    with operation("Add a player for a backend", by) as op:
        if external_id:
            op.write(lambda: lock_name(f"external id {external_id}"))
            if known := Identity.objects.filter(external_id=external_id).select_related("player").first():
                raise Refusal("external_id_taken", f"That is the external id of {known.player} already.")
        accounts.check_free([username])
        [player] = op.make_accounts([username], lambda: accounts.create_players(usernames=[username]))
        op.say(f"{mentions.of(player.pk)} gets a new account, with no password.")
        if external_id:
            op.write(lambda: Identity.objects.create(player=player, external_id=external_id))
        return player, credentials.give_token(op, player) or ""


def make_accounts(op: Operation, usernames: Sequence[str], *, staff: bool = False) -> list[Player]:
    accounts.check_free(usernames)
    made = op.make_accounts(usernames, lambda: accounts.create_players(usernames=usernames, staff=staff))
    kind = "an operator's account" if staff else "a new account"
    op.say(*(f"{mentions.of(player.pk)} gets {kind}, and a link to set its password." for player in made))
    credentials.give_links(op, made)
    return made


def rename(*, player: Player, username: str, by: Player | None, reason: str = "") -> None:
    accounts.require_not_erased(player)
    accounts.require_person(player)
    with operation(RENAME, by, reason, about=mentions.of(player.pk)) as op:
        accounts.check_free([username], but=player)
        op.concerns([player.pk])
        if (new := names.tidy(username)) != player.username:
            op.say(f"{player.username} becomes {new} everywhere, in past results too.")
            op.write(lambda: accounts.rename(player=player, username=new))
            op.concerns([player.pk])  # by the new name too


def lately_renamed() -> set[int]:
    """By the log's last entries, so that it costs the same however long the log is."""
    latest = log.newest().values_list("title", "about")[:LATELY]
    return {id for title, about in latest if title in (RENAME, ERASE) for id in mentions.players_in(about)}


def forget_names(player: Player) -> None:
    """A rename is the one entry of the log that has a player's names as text."""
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
