"""What a tournament's draw follows from: its secret seed, and the ratings."""

from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from duels.models import Seed, Tally
from duels.services import seeds
from tournaments.models import Entrant
from tournaments.rules import draw as rules
from tournaments.rules import events
from tournaments.rules.commands import Draw
from tournaments.rules.tournament import Tournament


def of(t: Tournament) -> Draw | None:
    """None after the start, and for a tournament that release 0.1.0 made."""
    secret = Seed.objects.filter(duel=t.id).values_list("secret", flat=True).first()
    return Draw(bytes.fromhex(secret), _ratings(t)) if secret else None


def order(t: Tournament, draw: Draw | None) -> tuple[int, ...]:
    """With no committed seed, the site's key gives one, so a preview still shows the real draw."""
    return rules.order(t, draw or Draw(salted_hmac(__name__, t.id, algorithm="sha256").digest(), _ratings(t)))


def forget_if_used(tournament_id: str, decided: Sequence[events.Event]) -> None:
    if any(isinstance(event, events.TournamentStarted | events.TournamentCancelled) for event in decided):
        seeds.forget(tournament_id)


def _ratings(t: Tournament) -> dict[int, int]:
    if t.definition.seeding != "rating":
        return {}
    entrants = Entrant.objects.filter(tournament=t.id).values("player_id")
    tallies = Tally.objects.filter(player__in=entrants).exclude(mu_change=0)
    return dict(tallies.values_list("player_id", "mu_change"))
