"""A player's own data: downloading it, and erasing it."""

from django.contrib.auth import logout
from rest_framework import permissions
from rest_framework.request import Request
from rest_framework.response import Response

from duels.api.tokens import MAX_PASSWORD_LENGTH
from duels.players import limits
from duels.web.fields import Input, Text, read_body
from duels.web.schema import describe
from duels.web.serving import PASSWORDS
from duels.web.views import Endpoint
from tournaments import shapes
from tournaments.selectors.own_data import own_data
from tournaments.services import moderation


class Erasure(Input):
    username = Text(max_length=200, help_text="My own, to confirm.")
    password = Text(required=False, max_length=MAX_PASSWORD_LENGTH, help_text="If the account has one.")


class Data(Endpoint):
    permission_classes = [permissions.IsAuthenticated]
    scope = "manage"

    @describe("players_data", "All my data", shapes.OwnData)
    def get(self, request: Request) -> Response:
        limits.spend(limits.DOWNLOADS, self.player.pk)
        return Response(
            own_data(self.player), headers={"Content-Disposition": 'attachment; filename="my-data.json"'}
        )


class Erase(Endpoint):
    permission_classes = [permissions.IsAuthenticated]
    serving, scope = PASSWORDS, "manage"

    @describe("players_erase_me", "Erase my account, for good", None, body=Erasure)
    def post(self, request: Request) -> Response:
        moderation.erase_own(
            player=self.player, address=request.META["REMOTE_ADDR"], **read_body(request, Erasure)
        )
        if not request.auth:
            logout(request._request)
        return Response(status=204)
