"""Who is asking: a bearer token, or the session of a web page."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication
from rest_framework.request import Request

from duels.players import tokens
from duels.players.models import Player
from duels.rules.refusals import Refusal


class BearerToken(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Player, str] | None:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = token.strip()
        if player := tokens.owner(token):
            return player, token
        raise Refusal(
            "unauthenticated", "This token is unknown, expired or revoked. Get one from POST /api/v1/tokens."
        )


class Session(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # On Django's own request, so that DRF does not parse the body in search of a form field.
        request._request.body  # noqa: B018 (read now: Django cannot once it has parsed a multipart form)
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


class _BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class _SessionScheme(OpenApiAuthenticationExtension):
    target_class = Session
    name = "session"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": "sessionid", "description": "With X-CSRFToken."}
