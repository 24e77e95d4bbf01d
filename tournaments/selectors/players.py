"""What waits for a player, in duels and in tournaments."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from msgspec.structs import asdict

from duels import models as duel_models
from duels import selectors as duel_selectors
from duels.players.models import Player
from tournaments import models, shapes
from tournaments.rules.tournament import UNFINISHED


class Agenda(NamedTuple):
    to_play: list[str]
    waiting: list[str]
    invitations: list[str]
    tournaments: list[str]


def agendas(players: Sequence[int]) -> dict[int, Agenda]:
    """In three queries however many there are, since the event streams ask for all who listen."""
    found = {player: Agenda([], [], [], []) for player in players}
    seats = duel_models.Seat.objects.filter(player_id__in=players, over_at=None).order_by("duel__opened_at")
    for player, duel, to_play in seats.values_list("player_id", "duel_id", "to_play"):
        (found[player].to_play if to_play else found[player].waiting).append(duel)
    invited = duel_models.Duel.objects.filter(invited_id__in=players).order_by("opened_at")
    for guest, duel in invited.values_list("invited_id", "id"):
        assert guest
        found[guest].invitations.append(duel)
    entries = _entries(players).filter(absent=False).order_by("tournament__created_at")
    for player, tournament in entries.values_list("player_id", "tournament_id"):
        found[player].tournaments.append(tournament)
    return found


def me(player: Player, agenda: Agenda | None = None) -> shapes.Me:
    agenda = agenda or agendas([player.pk])[player.pk]
    return shapes.Me(**asdict(duel_selectors.profile(player)), is_staff=player.is_staff, **agenda._asdict())


def unfinished_of(player: int) -> list[str]:
    """With those in which the player is out for two no-shows, and might yet be reinstated."""
    return list(_entries([player]).values_list("tournament_id", flat=True))


def _entries(players: Sequence[int]) -> QuerySet[models.Entry]:
    return models.Entry.objects.filter(player_id__in=players, tournament__status__in=UNFINISHED)
