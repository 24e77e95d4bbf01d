"""Every sign-in comes through here, the admin's too, so none escapes the lockout."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from duels.players import lockout
from duels.players.models import Player


class Backend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **credentials: Any,
    ) -> Player | None:
        address = request.META["REMOTE_ADDR"] if request else credentials.get("address", "")
        lockout.attempt(username or "", address)
        if player := super().authenticate(request, username, password):
            lockout.forgive(player.username, address)
        return player
