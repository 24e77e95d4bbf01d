from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from config import health
from duels.players.pages import SetPassword
from duels.web.views import AlwaysJson, JsonRenderer
from tournaments.admin.front_page import front_page

schema = SpectacularJSONAPIView.as_view(renderer_classes=[JsonRenderer], content_negotiation_class=AlwaysJson)
docs = SpectacularSwaggerSplitView.as_view(url_name="schema", content_negotiation_class=AlwaysJson)

urlpatterns = [
    path("api/v1/", include("duels.api.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("api/v1/schema", schema, name="schema"),
    path("api/v1/docs", docs),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("admin/", admin.site.admin_view(front_page)),
    path("admin/", admin.site.urls),
    path("password/<str:uidb64>/<str:token>", SetPassword.as_view(), name="set-password"),
    path("", RedirectView.as_view(url="/api/v1/docs")),
]
handler404 = "config.errors.not_found"
handler500 = "config.errors.server_error"
