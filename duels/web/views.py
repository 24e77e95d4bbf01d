"""What every API view has in common: JSON out, and open to read but signed in to write."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from rest_framework import negotiation, permissions, renderers
from rest_framework.request import Request
from rest_framework.views import APIView

from duels.players.models import Player
from duels.web.authentication import BearerToken, Session


class JsonRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


class AlwaysJson(negotiation.DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[Any], format_suffix: str | None = None
    ) -> tuple[Any, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class StaffToWrite(permissions.BasePermission):
    message = "Only an operator can do this."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.method in permissions.SAFE_METHODS or bool(request.user.is_staff)


class StaffOnly(StaffToWrite):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return bool(request.user.is_staff)


class Endpoint(APIView):
    authentication_classes = [BearerToken, Session]
    permission_classes = [permissions.IsAuthenticatedOrReadOnly]
    renderer_classes = [JsonRenderer]
    content_negotiation_class = AlwaysJson
    metadata_class = None

    @property
    def player(self) -> Player:
        assert isinstance(self.request.user, Player)
        return self.request.user

    @property
    def viewer(self) -> int | None:
        return self.request.user.pk
