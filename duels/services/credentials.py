"""Password links and tokens that operators hand out.

Whoever has one can sign in as that player and read their hidden game. So an operator gets none for an
opponent, and each duel that the player is in shows that there was one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from duels import selectors
from duels.models import Seat
from duels.players import accounts, links, mentions, tokens
from duels.players.models import PasswordLink, Player
from duels.players.queries import among
from duels.rules import commands
from duels.rules.refusals import Refusal
from duels.services import batches, writer
from duels.services.operated import OperatedDuel
from duels.services.operations import Operation, operation
from ledger.locks import writing

SHARE = "Get password links"
DUELS_PER_BATCH = 20  # marking a duel costs about ten times as much as making a link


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


def make_token(*, player: Player, by: Player | None, reason: str = "", **options: Any) -> str:
    """`options` are those of `tokens.issue`. In a preview the token is empty."""
    accounts.require_person(player)
    with operation("Make a token", by, reason, about=mentions.of(player.pk)) as op:
        if obstacle := obstacle_to_link(player, by):
            raise Refusal("forbidden", obstacle)
        op.concerns([player.pk])
        _flag_duels(op, [player.pk])
        return give_token(op, player, **options) or ""


def obstacle_to_link(player: Player, by: Player | None) -> str | None:
    if player.is_erased:
        return f"{player} is erased, so cannot sign in."
    if not player.is_active:
        return f"{player} is banned, so cannot sign in. Unban them first."
    if player.pk in opponents_of(by):
        why = f"You and {player} are in a duel that is not over, and you could then see their game."
        return f"{why} Ask another operator, or wait until it is over."
    return None


def share_links(*, players: Sequence[Player], by: Player, about: str) -> None:
    """A link for each but the operator's opponents. One that still works is given again."""
    if len(players) > batches.SIZE:
        _share_in_batches(players, by, about)
        return
    with operation(SHARE, by, about=about) as op:
        left_out = opponents_of(by) & {player.pk for player in players}
        op.say(*_about_the_file(len(players) - len(left_out), left_out))
        _share(op, [player for player in players if player.pk not in left_out], by)


def _share_in_batches(players: Sequence[Player], by: Player, about: str) -> None:
    ids = {player.pk for player in players}
    left_out = opponents_of(by) & ids
    needed = links_lacking(by, ids)
    seated = {player for _, player in _seats(needed)}
    parts = [
        *batches.split([p for p in players if p.pk in needed and p.pk not in seated], batches.SIZE),
        *batches.split([p for p in players if p.pk in seated], DUELS_PER_BATCH),
    ]

    def work(op: Operation, batch: Sequence[Player]) -> batches.Counts:
        opponents = opponents_of(by)  # a duel may have opened since
        return Counter(new=_share(op, [player for player in batch if player.pk not in opponents], by))

    def tell(counts: batches.Counts) -> list[str]:
        total = len(ids) - len(left_out) - len(needed) + counts["new"]
        return [*_about_the_file(total, left_out), f"Links that are new to you: {counts['new']:,}."]

    # With nothing new, one empty batch still puts it in the log.
    batches.run(
        SHARE, by, about=about, batches=parts or [[]], work=work, tell=tell, expected=Counter(new=len(needed))
    )


def _about_the_file(count: int, left_out: Collection[int]) -> list[str]:
    return [
        f"Links in the file: {count:,}. Those that were handed out already still work.",
        *(f"{mentions.of(id)} is left out, since your duel is not over." for id in sorted(left_out)),
    ]


def _share(op: Operation, players: Sequence[Player], by: Player) -> int:
    """Returns how many links were new to the operator."""
    holders = links.holders(player.pk for player in players)
    new = [player for player in players if by.pk not in holders.get(player.pk, ())]
    op.say(*(f"You get a link that sets {mentions.of(player.pk)}'s password." for player in new))
    op.write(lambda: _add_holder({p.pk: holders[p.pk] for p in new if p.pk in holders}, by))
    give_links(op, [player for player in new if player.pk not in holders])
    _flag_duels(op, [player.pk for player in new])
    return len(new)


def _add_holder(holders_by_player: Mapping[int, list[int]], operator: Player) -> None:
    alike = defaultdict(list)
    for player, holders in holders_by_player.items():
        alike[tuple(holders)].append(player)
    for earlier, players in alike.items():
        PasswordLink.objects.filter(player__in=players).update(holders=[*earlier, operator.pk])


def links_lacking(operator: Player, players: set[int]) -> set[int]:
    """Those for whom the operator may have a link, and has none that works."""
    held = {player for player, holders in links.holders(players).items() if operator.pk in holders}
    return players - held - opponents_of(operator)


def links_held(operator: Player, **filters: object) -> Iterator[PasswordLink]:
    """Those that work and that this operator was given, less those of their present opponents."""
    opponents, found = opponents_of(operator), links.each_working(**filters)
    return (link for link in found if operator.pk in link.holders and link.player_id not in opponents)


def give_links(op: Operation, players: Sequence[Player]) -> None:
    op.write(lambda: links.make(players, key=op.key, holder=op.note.by))


def give_token(op: Operation, player: Player, **options: Any) -> str | None:
    op.say(f"{mentions.of(player.pk)} gets a new API token.")
    return None if op.is_preview else tokens.issue(player, **options)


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
    seats = Seat.objects.filter(player_id__in=among(players), over_at=None)
    return list(seats.order_by("duel_id", "player_id").values_list("duel_id", "player_id"))
