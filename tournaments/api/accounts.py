"""What operators decide about an account. It is here because a ban reaches into tournaments."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import asdict
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors
from duels.api.tokens import TokenOptions, shown_token
from duels.players import accounts, links
from duels.players.models import ROLES, Player
from duels.services import credentials, players
from duels.shapes import Account, BannedAccount, NewToken, PasswordLink
from duels.web.decisions import Deciding, Reason
from duels.web.fields import Boolean, Input, Text, read_body
from duels.web.schema import describe
from tournaments.services import moderation, roles


class NameGoes(Reason):
    take_away = Boolean(required=False, help_text="For abuse: no account can get the present name again.")


class NewName(NameGoes):
    username = Text(max_length=200)


class BanOptions(Reason):
    refund = Boolean(required=False, help_text="Also give their opponents back the rating that they lost.")


class NewRole(Reason):
    role = serializers.ChoiceField(ROLES)


class TokenForPlayer(Reason, TokenOptions):
    pass


def _describe(verb: str, summary: str, body: type[Input] = Reason) -> Callable[..., Any]:
    return describe(f"players_{verb}", f"{summary} (staff)", Account, body=body, previews=True)


class OnAccount(Deciding):
    def run(self, service: Callable[..., object], name: str, shape: type[Input] = Reason) -> Response:
        player = accounts.find(name)
        carry_out = partial(service, player=player, by=self.player, **read_body(self.request, shape))
        return self.decide(carry_out, lambda _: selectors.account(Player.objects.get(id=player.pk)))


class Ban(Deciding):
    @describe(
        "players_ban",
        "Shut a player out, and withdraw them from every unfinished tournament (staff)",
        BannedAccount,
        body=BanOptions,
        previews=True,
    )
    def post(self, request: Request, username: str) -> Response:
        player = accounts.find(username)

        def answer(done: moderation.Refunded) -> BannedAccount:
            account = selectors.account(Player.objects.get(id=player.pk))
            return BannedAccount(**asdict(account), **done._asdict())

        ban = partial(moderation.ban, player=player, by=self.player, **read_body(request, BanOptions))
        return self.decide(ban, answer)


class Unban(OnAccount):
    @_describe("unban", "Let a player back in")
    def post(self, request: Request, username: str) -> Response:
        return self.run(players.unban, username)


class Rename(OnAccount):
    @_describe("rename", "Change a username, in past results too", NewName)
    def post(self, request: Request, username: str) -> Response:
        return self.run(players.rename, username, NewName)


class Erase(OnAccount):
    @_describe("erase", "Remove all that names a player, for good", NameGoes)
    def post(self, request: Request, username: str) -> Response:
        return self.run(moderation.erase, username, NameGoes)


class Role(OnAccount):
    @_describe("role", "Make them a player, an organiser or an operator", NewRole)
    def post(self, request: Request, username: str) -> Response:
        return self.run(roles.set_role, username, NewRole)


class Link(Deciding):
    is_short = True

    @describe(
        "players_link",
        "A link that sets their password (staff)",
        PasswordLink,
        status=[201],
        body=Reason,
        previews=True,
    )
    def post(self, request: Request, username: str) -> Response:
        player = accounts.find(username)
        make = partial(credentials.make_link, player=player, by=self.player, **read_body(request, Reason))
        return self.decide(make, lambda _: PasswordLink(player.username, links.urls([player])[player]), 201)


class Tokens(Deciding):
    is_short = True

    @describe(
        "players_token",
        "A token to act as a player (staff)",
        NewToken,
        status=[201],
        body=TokenForPlayer,
        previews=True,
    )
    def post(self, request: Request, username: str) -> Response:
        player = accounts.find(username)
        make = partial(
            credentials.make_token, player=player, by=self.player, **read_body(request, TokenForPlayer)
        )
        return self.decide(make, partial(shown_token, player), 201)
