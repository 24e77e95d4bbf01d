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


def share_links(*, players: Sequence[Player], by: Player, about: str) -> None:
    """A link for each but the operator's opponents. One that still works is given again."""
    with operation("Get password links", by, about=about) as op:
        left_out = opponents_of(by) & {player.pk for player in players}
        wanted = {player.pk: player for player in players if player.pk not in left_out}
        kept = {link.player_id: link for link in links.working(player__in=wanted)}
        new_to_them = [id for id in wanted if id not in kept or by.pk not in kept[id].holders]
        op.say(f"Links in the file: {len(wanted):,}. Those that were handed out already still work.")
        op.say(*(f"{mentions.of(id)} is left out, since your duel is not over." for id in sorted(left_out)))
        op.say(*(f"You get a link that sets {mentions.of(id)}'s password." for id in new_to_them))
        for link in (kept[id] for id in new_to_them if id in kept):
            link.holders.append(by.pk)
            op.write(link.save)
        give_links(op, [wanted[id] for id in new_to_them if id not in kept])
        _flag_duels(op, new_to_them)


def links_held(operator: Player, **filters: object) -> list[PasswordLink]:
    """Those that work and that this operator was given, less those of their present opponents."""
    opponents = opponents_of(operator)
    return [x for x in links.working(**filters) if operator.pk in x.holders and x.player_id not in opponents]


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
