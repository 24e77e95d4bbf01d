from functools import partial

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import AnonymousUser
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors, shapes
from duels.api.tokens import MAX_PASSWORD_LENGTH, shown_token
from duels.models import ESTABLISHED_OPPONENTS, Tally
from duels.players import accounts, tokens
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority, players
from duels.web.authentication import BearerToken
from duels.web.decisions import Deciding
from duels.web.fields import Boolean, Input, Text, read_body, read_query
from duels.web.pagination import Number, Page, PageQuery, page_by_key, page_by_position
from duels.web.schema import describe
from duels.web.serving import PASSWORDS
from duels.web.views import Endpoint


class NewPlayer(Input):
    username = Text(max_length=200)
    password = Text(required=False, max_length=MAX_PASSWORD_LENGTH)
    external_id = Text(required=False, allow_null=True, max_length=255, help_text="Your own id for them.")
    bot = Boolean(required=False, help_text="Mark the account as a program's. This cannot be undone.")


class AccountQuery(PageQuery):
    external_id = Text(required=False, max_length=255)


class LeaderboardQuery(PageQuery):
    established = serializers.BooleanField(
        default=False, help_text=f"Only those who have met {ESTABLISHED_OPPONENTS} opponents in rated duels."
    )
    bots = serializers.BooleanField(default=False, help_text="The marked bots, in place of the people.")


class PasswordChange(Input):
    old = Text(max_length=MAX_PASSWORD_LENGTH)
    new = Text(max_length=MAX_PASSWORD_LENGTH)


def _address(request: Request) -> str:
    return str(request.META["REMOTE_ADDR"])


class Players(Deciding):
    serving = PASSWORDS
    authentication_classes = [BearerToken]
    permission_classes = [permissions.AllowAny]
    to_read, to_write = authority.OPERATOR, None

    def perform_authentication(self, request: Request) -> None:
        """Someone who signs up may still be sending a token that has been revoked."""
        try:
            super().perform_authentication(request)
        except Refusal:
            if request.method != "POST":
                raise
            request.user, request.auth = AnonymousUser(), None
        self.is_short = request.method == "POST" and b'"password"' not in request.body  # none to hash

    @describe("players_list", "Accounts, oldest first (staff)", Page[shapes.Account], query=AccountQuery)
    def get(self, request: Request) -> Response:
        found = Player.objects.select_related("identity").order_by("id")
        if "external_id" in request.query_params:  # even if it is empty, which must not find everyone
            found = found.filter(
                identity__external_id=read_query(request, AccountQuery).get("external_id", "")
            )
        return Response(page_by_position(request, lambda part: list(map(selectors.account, found[part]))))

    @describe(
        "players_create",
        "Sign up. An operator leaves out the password, to make an account for their own backend's user",
        shapes.NewToken,
        status=[201],
        body=NewPlayer,
        previews=True,
    )
    def post(self, request: Request) -> Response:
        body = read_body(request, NewPlayer)
        if "password" not in body and request.user.is_authenticated:
            add = partial(players.add_known_as, **{"external_id": None} | body, by=self.player)
            return self.decide(add, lambda made: shown_token(*made), 201)
        if body.get("external_id") or self.is_preview:
            raise Refusal("forbidden", "That takes an operator's token, and a body with no password.")
        if "password" not in body:
            raise Invalid({"password": "This field is required."})
        player = accounts.sign_up(
            username=body["username"],
            password=body["password"],
            address=_address(request),
            bot=body.get("bot", False),
        )
        return Response(shown_token(player, tokens.issue(player)), 201)


class Password(Endpoint):
    serving, scope = PASSWORDS, "manage"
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
        "players_leaderboard",
        "Every person, or every marked bot, with a rated duel, best first",
        Page[shapes.Profile],
        query=LeaderboardQuery,
    )
    def get(self, request: Request) -> Response:
        def show(tallies: list[Tally]) -> list[shapes.Profile]:
            return [selectors.profile(tally.player) for tally in tallies]

        query = read_query(request, LeaderboardQuery)
        ranked = selectors.leaderboard(established=query["established"], bots=query["bots"])
        key = ("mu_change", "player_id")
        return Response(page_by_key(request, ranked, key, show, tuple[Number, Number]))
