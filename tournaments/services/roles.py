"""Making someone an organiser or an operator, and taking that away."""

from duels.players import accounts, mentions
from duels.players.models import ROLES, Player, Role
from duels.projections import player_topic
from duels.rules.refusals import Invalid, Refusal
from duels.services.operations import Operation, operation
from ledger import changes
from ledger.locks import lock_name
from tournaments.models import Share

_MEANING = {
    "player": "is a player, and no longer runs any tournament or schedule.",
    "organiser": "is an organiser, who creates tournaments and schedules, and runs their own.",
    "operator": "is an operator, who can do everything.",
}


def set_role(*, player: Player, role: Role, by: Player | None, reason: str = "") -> None:
    with operation("Change a role", by, reason, about=mentions.of(player.pk)) as op:
        if role not in ROLES:
            raise Invalid({"role": f"Must be one of: {', '.join(ROLES)}."})
        accounts.require_not_erased(player)
        accounts.require_person(player)
        op.concerns([player.pk])
        if role != player.role:
            require_another_operator(op, player)
            op.say(f"{mentions.of(player.pk)} {_MEANING[role]}")
            op.write(lambda: _save(player, role))


def require_another_operator(op: Operation, player: Player) -> None:
    op.write(lambda: lock_name("operators"))  # or two could remove each other
    if list(Player.objects.filter(is_staff=True, is_active=True).values_list("id", flat=True)[:2]) == [
        player.pk
    ]:
        raise Refusal("wrong_status", f"{player} is the last operator. Make someone else one first.")


def _save(player: Player, role: Role) -> None:
    player.is_staff, player.is_organiser = role == "operator", role == "organiser"
    player.save(update_fields=["is_staff", "is_organiser"])
    changes.announce([player_topic(player.pk)])
    if role == "player":
        Share.objects.filter(player=player).delete()
