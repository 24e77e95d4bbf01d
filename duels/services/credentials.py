"""Password links and tokens that operators hand out.

Whoever has one can sign in as that player and read their hidden game. So an operator gets none for an
opponent, and each duel that the player is in shows that there was one.
"""

from collections.abc import Collection, Sequence

from duels import selectors
from duels.models import Seat
from duels.players import accounts, links, mentions, tokens
from duels.players.models import PasswordLink, Player
from duels.rules import commands
from duels.rules.refusals import Refusal
from duels.services import writer
from duels.services.operated import OperatedDuel
from duels.services.operations import Operation, operation
from ledger.locks import writing


class HeldByOpponent(Refusal):
    pass


def make_link(*, player: Player, by: Player | None, reason: str = "", with_token: bool = False) -> str | None:
    """Returns the token, if one was asked for. `links.working` has the link."""
    accounts.require_person(player)
    who = mentions.of(player.pk)
    with operation("Make a password link", by, reason, about=who) as op:
        if obstacle := obstacle_to_link(player, by):
            raise Refusal("forbidden", obstacle)
        op.concerns([player.pk])
        op.say(f"Whoever has the new link can set {who}'s password. Any earlier link stops working.")
        give_links(op, [player])
        _flag_duels(op, [player.pk])
        return give_token(op, player) if with_token else None


def obstacle_to_link(player: Player, by: Player | None) -> str | None:
    if player.is_erased:
        return f"{player} is erased, so cannot sign in."
    if not player.is_active:
        return f"{player} is banned, so cannot sign in. Unban them first."
    if player.pk in opponents_of(by):
        why = f"You and {player} are in a duel that is not over, and a link would show you their game."
        return f"{why} Ask another operator, or wait until it is over."
    return None


def share_links(*, players: Sequence[Player], by: Player | None, about: str) -> list[PasswordLink]:
    """A link for each but the operator's opponents. One that still works is given again."""
    with operation("Save password links", by, about=about) as op:
        opponents = opponents_of(by)
        wanted = {player.pk: player for player in players if player.pk not in opponents}
        kept = {link.player_id: link for link in links.working(player__in=wanted)}
        for link in kept.values():
            if by and by.pk not in link.holders:
                link.holders.append(by.pk)
                op.write(link.save)
        give_links(op, [player for id, player in wanted.items() if id not in kept])
        op.say(*(f"The link that sets {mentions.of(id)}'s password is saved." for id in wanted))
        _flag_duels(op, wanted)
        return links.working(player__in=wanted)


def give_links(op: Operation, players: Sequence[Player]) -> None:
    op.write(lambda: links.make(players, key=op.key, holder=op.note.by))


def give_token(op: Operation, player: Player) -> str | None:
    op.say(f"{mentions.of(player.pk)} gets a new API token.")
    return None if op.is_preview else tokens.issue(player)


def use_link(*, player: Player, password: str) -> None:
    """A link may be older than the duel, so its use is checked and shown too."""
    holders = [holder for link in links.working(player=player) for holder in link.holders]
    started = selectors.unfinished_seats(player.pk).exclude(started_at=None).values("duel_id")
    if Seat.objects.filter(duel_id__in=started, player_id__in=holders).exclude(player=player).exists():
        raise HeldByOpponent("hidden", "The player's opponent was given this link, so it must wait.")
    with writing():  # first, and apart, since hashing the password is slow
        for duel_id, _ in _seats([player.pk]):
            duel = writer.lock(duel_id)
            duel.end_overdue()
            duel.run(commands.FlagCredentials(player.pk, by=player.pk))
    accounts.reset_password(player=player, password=password)


def opponents_of(operator: Player | None) -> set[int]:
    """Those with whom they share a duel that is not over."""
    if not operator:
        return set()
    duels = selectors.unfinished_seats(operator.pk).values("duel_id")
    return set(Seat.objects.filter(duel_id__in=duels).values_list("player_id", flat=True)) - {operator.pk}


def _flag_duels(op: Operation, players: Collection[int]) -> None:
    for duel_id, player in _seats(players):
        OperatedDuel(op, duel_id).run(commands.FlagCredentials(player, op.note.by))


def _seats(players: Collection[int]) -> list[tuple[str, int]]:
    seats = Seat.objects.filter(player_id__in=players, over_at=None).order_by("duel_id", "player_id")
    return list(seats.values_list("duel_id", "player_id"))
