"""Which organisers run a tournament or a schedule. Whoever runs a schedule runs its tournaments too."""

from contextlib import AbstractContextManager
from typing import Literal

from duels.logbook import references
from duels.players import mentions
from duels.players.models import Player
from duels.rules.refusals import Invalid
from duels.services import authority
from duels.services.operations import Operation, operation
from tournaments import selectors
from tournaments.models import Share

Kind = Literal["tournament", "schedule"]


def give_to_creator(op: Operation, id: str, by: Player | None) -> None:
    if by:
        op.write(lambda: Share.objects.create(subject=id, player=by, is_creator=True))


def share(*, kind: Kind, id: str, player: Player, by: Player | None, reason: str = "") -> None:
    with _operating(kind, id, f"Share a {kind}", by, reason) as op:
        if player.role == "player":
            raise Invalid({"player": f"{player} is not an organiser. An operator can make them one."})
        if not Share.objects.filter(subject=id, player=player).exists():
            op.say(f"{mentions.of(player.pk)} can run it too.")
            op.write(lambda: Share.objects.get_or_create(subject=id, player=player))


def unshare(*, kind: Kind, id: str, player: Player, by: Player | None, reason: str = "") -> None:
    with _operating(kind, id, f"Stop sharing a {kind}", by, reason) as op:
        if row := Share.objects.filter(subject=id, player=player).first():
            if row.is_creator and by != player:
                authority.require(by, authority.OPERATOR)
            op.say(f"It is no longer shared with {mentions.of(player.pk)}.")
            op.write(row.delete)


def require_runs(kind: Kind, id: str, by: Player | None) -> None:
    authority.require(by, authority.Need("organiser", kind, id))
    (selectors.row if kind == "tournament" else selectors.schedule)(id)  # or it is not found


def _operating(
    kind: Kind, id: str, title: str, by: Player | None, reason: str
) -> AbstractContextManager[Operation]:
    require_runs(kind, id, by)
    return operation(title, by, reason, about=references.to(kind, id), needs=authority.ORGANISER)
