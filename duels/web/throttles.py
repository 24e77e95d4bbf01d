"""Whose allowance a request spends: its player's, or else its address's."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from duels.players import limits

if TYPE_CHECKING:
    from rest_framework.views import APIView  # which imports this module, by its settings

CHARGED = "duels.charged"  # in the WSGI environ; no header can have this name


def charge(request: HttpRequest, *, is_bad_token: bool = False) -> None:
    """Once for a request, however often it is called."""
    if not settings.RATE_LIMITS or CHARGED in request.META:
        return
    request.META[CHARGED] = True
    if is_bad_token:
        limits.spend(limits.BAD_TOKENS, request.META["REMOTE_ADDR"])
    elif hasattr(request, "user") and request.user.is_authenticated:
        limits.spend(limits.PLAYER, request.user.pk)
    else:
        limits.spend(limits.VISITOR, request.META["REMOTE_ADDR"])


def exempt(request: HttpRequest) -> None:
    request.META[CHARGED] = True


class Throttle(BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        charge(request._request)
        return True
