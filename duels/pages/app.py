"""What lets a phone install the site. A service worker serves only the paths below its own."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.views.decorators.http import require_safe

WORKER = Path(__file__).parents[1] / "static/site/service-worker.js"
FELT = "#0b1a14"


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse(WORKER.read_bytes(), "text/javascript")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"site/icon-{n}.png"),
            "sizes": f"{n}x{n}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for n in (192, 512)
    ]
    names = {"name": "Blackjack duels", "short_name": "Duels"}
    looks = {"display": "standalone", "theme_color": FELT, "background_color": FELT, "icons": icons}
    return JsonResponse(
        {"id": "/", "start_url": "/", **names, **looks}, content_type="application/manifest+json"
    )
