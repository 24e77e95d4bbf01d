from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels.pages.durations import in_words


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    """A site sets its own clocks, so the page takes them from the settings."""
    context = {
        "game_time": in_words(settings.RULES.game_seconds),
        "start_time": in_words(settings.RULES.start_seconds),
        "invite_time": in_words(settings.INVITE_SECONDS),
        "away_time": in_words(settings.AWAY_SECONDS),
    }
    return render(request, "rules.html", context)
