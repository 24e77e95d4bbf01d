from django.contrib.auth import logout
from msgspec.structs import asdict
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors, shapes
from duels.players import accounts, limits, tokens
from duels.players.models import SCOPES, Player
from duels.web.fields import Input, Moment, Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe
from duels.web.serving import PASSWORDS
from duels.web.views import Endpoint

MAX_PASSWORD_LENGTH = 1_024


class TokenOptions(Input):
    name = Text(required=False, allow_blank=True, max_length=100, help_text="To know it by, in a list.")
    scope = serializers.ChoiceField(SCOPES, required=False, help_text="Left out: manage.")
    expires_at = Moment(required=False, allow_null=True)


class Credentials(TokenOptions):
    username = Text(max_length=200)
    password = Text(max_length=MAX_PASSWORD_LENGTH)


def shown_token(player: Player, token: str) -> shapes.NewToken:
    return shapes.NewToken(player.username, token, str(player.pk), tokens.id_of(token))


class Tokens(Endpoint):
    serving = PASSWORDS
    authentication_classes = []
    permission_classes = []

    @describe("players_sign_in", "Sign in", shapes.NewToken, status=[201], body=Credentials)
    def post(self, request: Request) -> Response:
        body, address = read_body(request, Credentials), request.META["REMOTE_ADDR"]
        player = accounts.sign_in(
            username=body.pop("username"), password=body.pop("password"), address=address
        )
        return Response(shown_token(player, tokens.issue(player, **body)), 201)


class Current(Endpoint):
    permission_classes = [permissions.IsAuthenticated]
    scope = "read"

    @describe("players_sign_out", "Sign out: revoke this token, or end this session", None)
    def delete(self, request: Request) -> Response:
        if isinstance(request.auth, str):
            tokens.revoke(request.auth)
        else:
            logout(request._request)
        return Response(status=204)


class Mine(Endpoint):
    is_short = True
    permission_classes = [permissions.IsAuthenticated]
    scope = "manage"

    @describe("tokens_list", "My tokens that work, newest first", Page[shapes.Token], query=PageQuery)
    def get(self, request: Request) -> Response:
        current = request.auth if isinstance(request.auth, str) else ""
        return Response(
            page_by_position(request, lambda part: selectors.tokens_of(self.player, part, current))
        )

    @describe("tokens_create", "Make another", shapes.MadeToken, status=[201], body=TokenOptions)
    def post(self, request: Request) -> Response:
        options = read_body(request, TokenOptions)
        limits.spend(limits.NEW_TOKENS, self.player.pk)
        token = tokens.issue(self.player, **options)
        shown = selectors.token(tokens.working().get(digest=tokens.digest(token)))
        return Response(shapes.MadeToken(**asdict(shown), token=token), 201)


class OneOfMine(Endpoint):
    permission_classes = [permissions.IsAuthenticated]
    scope = "manage"

    @describe("tokens_revoke", "Revoke it", None)
    def delete(self, request: Request, id: str) -> Response:
        tokens.revoke_by_id(self.player, id)
        return Response(status=204)
