"""Where players came in finished tournaments, and the seasons that these places add up to."""

from datetime import date
from zoneinfo import ZoneInfo

from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet, Sum, Window
from django.db.models.functions import Rank, TruncDate

from duels.players.models import Player
from tournaments import models, shapes
from tournaments.selectors.tournaments import EVERYTHING


def places(player: Player) -> QuerySet[models.Place]:
    """The latest first."""
    found = models.Place.objects.filter(player=player).select_related("tournament")
    entry = models.Entrant.objects.filter(tournament=OuterRef("tournament_id"), player=player)
    found = found.annotate(is_disqualified=Exists(entry.filter(status="disqualified")))
    return found.order_by("-started_at", "-tournament_id")


def season(
    row: models.Schedule, since: date | None = None, until: date | None = None
) -> list[shapes.SeasonStanding]:
    """Over the finished tournaments that started on those local days, both included."""
    return part_of_season(row, EVERYTHING, since, until)


def part_of_season(
    row: models.Schedule, part: slice, since: date | None = None, until: date | None = None
) -> list[shapes.SeasonStanding]:
    played = models.Place.objects.alias(day=TruncDate("started_at", tzinfo=ZoneInfo(row.timetable.timezone)))
    played = played.filter(
        tournament__schedule=row.id, season_points__gt=0, day__range=(since or date.min, until or date.max)
    )
    totals = played.values("player_id").annotate(
        points=Sum("season_points"),
        played=Count("tournament_id"),
        titles=Count("tournament_id", filter=Q(tournament__champion=F("player_id"))),
        first_played=Min("started_at"),
    )
    lines = totals.annotate(place=Window(Rank(), order_by="-points"))
    lines = lines.order_by("-points", "-titles", "first_played", "player_id")
    lines = lines.annotate(bot=Q(player__is_bot=True) | Q(player__is_marked_bot=True))
    columns = ("place", "player__username", "points", "played", "titles", "bot")
    return [shapes.SeasonStanding(*line) for line in lines.values_list(*columns)[part]]
