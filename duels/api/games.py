import re
from typing import Any, get_args

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors, shapes
from duels.rules import events
from duels.rules.game import Move
from duels.rules.settings import BOXES
from duels.rules.shoe import CLIENT_SEED_PATTERN
from duels.services import games
from duels.web.fields import Input, Integer, Text, read_body
from duels.web.schema import describe
from duels.web.serving import PLAY, REVIEWS
from duels.web.views import Endpoint

IS_PUBLIC_ACTION = "duels.is_public_action"  # only those are counted in the metrics


class NewGame(Input):
    client_seed = Text(
        default="",
        allow_blank=True,
        help_text="Up to 64 printable ASCII characters. The first player's counts.",
    )

    def validate_client_seed(self, seed: str) -> str:
        if not re.fullmatch(CLIENT_SEED_PATTERN, seed):
            raise serializers.ValidationError("Must be up to 64 printable ASCII characters.")
        return seed


class Action(Input):
    action = serializers.ChoiceField(
        get_args(events.Action),
        error_messages={"invalid_choice": f"Must be one of: {', '.join(get_args(events.Action))}."},
    )
    bets = serializers.ListField(
        child=Integer(),
        min_length=BOXES,
        max_length=BOXES,
        default=None,
        allow_null=True,
        help_text="With `deal` only: one bet for each box, 0 for none.",
    )
    step = Integer(default=None, allow_null=True, help_text="The step last seen, which makes a retry safe.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (attrs["action"] == "deal") != (attrs["bets"] is not None):
            raise serializers.ValidationError({"bets": "Send bets with deal only, such as [500, 0, 10]."})
        return attrs


class Start(Endpoint):
    serving = PLAY

    @describe("games_start", "Start my game, and its clock", shapes.Game, body=NewGame)
    def post(self, request: Request, id: str) -> Response:
        return Response(games.start(duel_id=id, player=self.player, **read_body(request, NewGame)))


class Actions(Endpoint):
    serving = PLAY

    @describe("games_act", "Take an action in my game", shapes.Game, body=Action)
    def post(self, request: Request, id: str) -> Response:
        body = read_body(request, Action)
        move = Move(body["action"], body["bets"] and tuple(body["bets"]))
        game = games.act(duel_id=id, player=self.player, move=move, step=body["step"])
        request.META[IS_PUBLIC_ACTION] = not game.first
        return Response(game)


class Game(Endpoint):
    @describe("games_read", "A game. The first is hidden from others until the duel is over", shapes.Game)
    def get(self, request: Request, id: str, username: str) -> Response:
        return Response(selectors.game(duel_id=id, username=username, viewer=self.viewer))


class Away(Endpoint):
    serving = PLAY

    @describe("games_away", "My window closed: end my game unless I start or act within the grace", None)
    def post(self, request: Request, id: str) -> Response:
        read_body(request)
        games.close_window(duel_id=id, player=self.player)
        return Response(status=204)


class Replay(Endpoint):
    @describe("games_replay", "Each game after each of its steps, once the duel is over", shapes.Replay)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.replay(id))


class Review(Endpoint):
    serving = REVIEWS

    @describe("games_review", "What each choice cost, once the duel is over", shapes.Review)
    def get(self, request: Request, id: str) -> Response:
        return Response(selectors.review(id))
