"""Who runs a tournament or a schedule."""

from tournaments.models import Share


def organisers_of(id: str) -> list[str]:
    """Its creator first."""
    rows = Share.objects.filter(subject=id).order_by("-is_creator", "id")
    return list(rows.values_list("player__username", flat=True))


def is_hosted(id: str) -> bool:
    """By an ordinary player."""
    return Share.objects.filter(subject=id, player__is_staff=False, player__is_organiser=False).exists()
