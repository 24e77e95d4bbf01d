from django.contrib.auth import logout, update_session_auth_hash
from rest_framework import permissions
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors, shapes
from duels.models import Tally
from duels.players import accounts, tokens
from duels.players.models import Player
from duels.web.fields import Input, Text, read_body
from duels.web.pagination import Number, Page, PageQuery, page_by_key, page_by_position
from duels.web.schema import describe
from duels.web.serving import PASSWORDS
from duels.web.views import Endpoint

MAX_PASSWORD_LENGTH = 1_024


class Credentials(Input):
    username = Text(max_length=200)
    password = Text(max_length=MAX_PASSWORD_LENGTH)


class PasswordChange(Input):
    old = Text(max_length=MAX_PASSWORD_LENGTH)
    new = Text(max_length=MAX_PASSWORD_LENGTH)


def _address(request: Request) -> str:
    return str(request.META["REMOTE_ADDR"])


def _new_token(player: Player) -> Response:
    return Response(shapes.NewToken(player.username, tokens.issue(player)), 201)


class Players(Endpoint):
    serving = PASSWORDS
    authentication_classes = []
    permission_classes = []

    @describe("players_create", "Sign up", shapes.NewToken, status=[201], body=Credentials)
    def post(self, request: Request) -> Response:
        return _new_token(accounts.sign_up(address=_address(request), **read_body(request, Credentials)))


class Tokens(Endpoint):
    serving = PASSWORDS
    authentication_classes = []
    permission_classes = []

    @describe("players_sign_in", "Sign in", shapes.NewToken, status=[201], body=Credentials)
    def post(self, request: Request) -> Response:
        return _new_token(accounts.sign_in(address=_address(request), **read_body(request, Credentials)))


class CurrentToken(Endpoint):
    permission_classes = [permissions.IsAuthenticated]

    @describe("players_sign_out", "Sign out: revoke this token, or end this session", None)
    def delete(self, request: Request) -> Response:
        if isinstance(request.auth, str):
            tokens.revoke(request.auth)
        else:
            logout(request._request)
        return Response(status=204)


class Password(Endpoint):
    serving = PASSWORDS
    permission_classes = [permissions.IsAuthenticated]

    @describe("players_password", "Change my password, ending other sign-ins", None, body=PasswordChange)
    def post(self, request: Request) -> Response:
        token = request.auth if isinstance(request.auth, str) else None
        body = read_body(request, PasswordChange)
        accounts.change_password(player=self.player, address=_address(request), keep_token=token, **body)
        if not token:
            update_session_auth_hash(request._request, self.player)
        return Response(status=204)


class Profile(Endpoint):
    @describe("players_read", "A player's profile", shapes.Profile)
    def get(self, request: Request, username: str) -> Response:
        return Response(selectors.profile(accounts.find(username)))


class Ratings(Endpoint):
    @describe(
        "players_ratings", "A rating's history, oldest first", Page[shapes.RatingPoint], query=PageQuery
    )
    def get(self, request: Request, username: str) -> Response:
        history = selectors.rating_history(accounts.find(username))
        return Response(page_by_position(request, lambda part: history[part]))


class Leaderboard(Endpoint):
    @describe(
        "players_leaderboard", "Everyone with a rated duel, best first", Page[shapes.Profile], query=PageQuery
    )
    def get(self, request: Request) -> Response:
        def show(tallies: list[Tally]) -> list[shapes.Profile]:
            return [selectors.profile(tally.player) for tally in tallies]

        key = ("mu_change", "player_id")
        return Response(page_by_key(request, selectors.leaderboard(), key, show, tuple[Number, Number]))
