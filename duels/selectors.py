"""Reading duels and players. Whatever is to be shown has passed through `visibility`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from django.db.models import QuerySet

from duels import models, shapes, visibility
from duels.players import accounts
from duels.players.models import Player
from duels.projections import DUELS
from duels.rules.duel import Duel
from ledger import store

STARTING_RATING = 1_500


def state(duel_id: str) -> Duel:
    return store.read(DUELS, duel_id).state


def names_in(duels: Iterable[Duel]) -> dict[int, str]:
    return accounts.usernames(player for duel in duels for player in (*duel.players, duel.invited))


def shown(duel: Duel) -> shapes.Duel:
    return visibility.show_duel(duel, names_in([duel]))


def duels(ids: Sequence[str]) -> list[shapes.Duel]:
    """In the order given, with two queries however many there are."""
    states = store.read_states(DUELS, ids)
    names = names_in(states.values())
    return [visibility.show_duel(states[duel_id], names) for duel_id in ids if duel_id in states]


def search(*, status: str | None = None, player: Player | None = None) -> QuerySet[models.Duel]:
    found = models.Duel.objects.all()
    if status:
        found = found.filter(status=status)
    return found.filter(seats__player=player) if player else found


def game(*, duel_id: str, username: str, viewer: int | None) -> shapes.Game:
    duel, player = state(duel_id), accounts.find(username)
    return visibility.show_game(duel, player.pk, player.username, viewer=viewer)


def ledger(duel_id: str) -> shapes.Ledger:
    duel = state(duel_id)
    events = visibility.show_events(duel)
    names = accounts.usernames([*duel.players, *_players_named(events)])
    return shapes.Ledger({str(player): name for player, name in names.items()}, events)


def _players_named(events: Iterable[shapes.Event]) -> Iterator[int | None]:
    for event in events:
        yield event.data.get("player")
        yield event.data.get("note", {}).get("by")


def profile(player: Player) -> shapes.Profile:
    tally = getattr(player, "tally", None) or models.Tally()
    return shapes.Profile(player.username, STARTING_RATING, tally.wins, tally.draws, tally.losses)


def unfinished_seats(player: int) -> QuerySet[models.Seat]:
    return models.Seat.objects.filter(player_id=player, over_at=None)


def invitations(player: int) -> list[str]:
    invited = models.Duel.objects.filter(invited_id=player).order_by("opened_at")
    return list(invited.values_list("id", flat=True))


def last_sweep() -> datetime | None:
    return models.Heartbeat.objects.values_list("at", flat=True).first()
