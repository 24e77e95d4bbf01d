"""What every API view has in common: JSON out, and open to read but signed in to write."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import msgspec
from rest_framework import exceptions, negotiation, permissions, renderers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from duels.players.models import SCOPES, Player, Scope
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority
from duels.services.authority import Need
from duels.web import idempotency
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


class Endpoint(APIView):
    authentication_classes = [BearerToken, Session]
    permission_classes = [permissions.IsAuthenticatedOrReadOnly]
    renderer_classes = [JsonRenderer]
    content_negotiation_class = AlwaysJson
    metadata_class = None
    # The services decide who may change what. These turn others away before anything is looked at.
    to_read: Need | None = None
    to_write: Need | None = None
    scope: Scope = "play"  # that a token needs to write. With `manage`, it needs that to read too
    is_short = False  # whether its POST is quick enough to be one transaction, with its Idempotency-Key

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        is_read, player = request.method in permissions.SAFE_METHODS, request.user
        need = self.to_read if is_read else self.to_write
        if not isinstance(player, Player):
            if need:
                raise exceptions.NotAuthenticated
            return
        if SCOPES.index(player.scope) < SCOPES.index(self.scope) and (self.scope == "manage" or not is_read):
            raise Refusal("forbidden", f"This token's scope is {player.scope}. That takes {self.scope}.")
        if need:
            authority.require(player, need)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method in permissions.SAFE_METHODS or self.is_preview:
            return
        if request.method == "POST" and hasattr(self, "post") and request.META.get("HTTP_IDEMPOTENCY_KEY"):
            vars(self)["post"] = partial(self._once, self.post)  # which DRF calls next

    def _once(self, post: Callable[..., Response], request: Request, **route: Any) -> Response:
        key, whole = (
            request.headers["Idempotency-Key"],
            f"{request.get_full_path()}\n".encode() + self.content,
        )
        serve = partial(post, request, **route)
        return idempotency.once(key, self.viewer, whole, serve, is_short=self.is_short)

    @property
    def content(self) -> bytes:
        return self.request.body

    @property
    def is_preview(self) -> bool:
        if "preview=" in self.request.META.get("QUERY_STRING", ""):
            raise Invalid({"preview": "This route has none, and would really do it. Leave this out."})
        return False

    @property
    def player(self) -> Player:
        assert isinstance(self.request.user, Player)
        return self.request.user

    @property
    def viewer(self) -> int | None:
        return self.request.user.pk
