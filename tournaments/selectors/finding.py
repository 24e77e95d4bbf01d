"""Finding a tournament's players by name."""

from django.db.models import Exists, OuterRef, QuerySet

from duels.players import names
from duels.players.models import Player
from tournaments import models
from tournaments.rules.tournament import Tournament

LARGEST_FIELD_SCANNED = 1_000


def player_named(t: Tournament, name: str) -> Player | None:
    """The player in the field who has this name, however it was typed."""
    key = _key(name)
    player = Player.objects.filter(name_key=key).first() if key else None
    return player if player and _is_in_field(t, player) else None


def players_like(t: Tournament, text: str, limit: int) -> list[Player]:
    """The one with this name, or else those whose names have it: in a big field, at their start."""
    if exact := player_named(t, text):
        return [exact]
    if not (key := _key(text)):
        return []
    if t.players <= LARGEST_FIELD_SCANNED:
        entered = Player.objects.filter(id__in=_entrants(t).values("player_id"), name_key__contains=key)
        found = list(entered.order_by("name_key")[:limit])
    else:
        # A range, since SQLite uses no index for Django's `startswith`.
        entered = Player.objects.filter(Exists(_entrants(t).filter(player=OuterRef("pk"))), name_key__gte=key)
        found = [player for player in entered.order_by("name_key")[:limit] if player.name_key.startswith(key)]
    return [player for player in found if _is_in_field(t, player)]


def _key(text: str) -> str:
    return "" if "\0" in text else names.key(text.strip())  # PostgreSQL refuses a NUL


def _entrants(t: Tournament) -> QuerySet[models.Entrant]:
    entrants = models.Entrant.objects.filter(tournament_id=t.id)
    return entrants if t.stages else entrants.filter(status="entered")


def _is_in_field(t: Tournament, player: Player) -> bool:
    return t.line_of(player.pk, 1) is not None if t.stages else t.is_in(player.pk)
