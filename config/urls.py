from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from config import health, metrics
from duels.web.serving import PASSWORDS, TABLE, served
from duels.web.views import AlwaysJson, JsonRenderer
from tournaments.admin.front_page import front_page

schema = SpectacularJSONAPIView.as_view(renderer_classes=[JsonRenderer], content_negotiation_class=AlwaysJson)
docs = SpectacularSwaggerSplitView.as_view(url_name="schema", content_negotiation_class=AlwaysJson)
translations = served(TABLE)(JavaScriptCatalog.as_view(packages=["duels"]))

urlpatterns = [
    path("api/v1/", include("duels.api.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("api/v1/schema", schema, name="schema"),
    path("api/v1/docs", docs),
    path("healthz", served(TABLE)(health.healthz)),
    path("readyz", served(TABLE)(health.readyz)),
    path("metrics", metrics.Metrics.as_view()),
    path("admin/", admin.site.admin_view(front_page)),
    path("admin/login/", served(PASSWORDS)(admin.site.login)),
    path("admin/", admin.site.urls),
    path("language", set_language, name="language"),
    path("translations.js", translations, name="translations"),
    path("", include("duels.pages.urls")),
    path("", include("tournaments.pages.urls")),
]
handler404 = "config.errors.not_found"
handler500 = "config.errors.server_error"
