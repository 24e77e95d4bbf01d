"""A client for tests of the API. It holds every answer to the OpenAPI schema."""

import functools
import json
import re
import threading

import jsonschema_rs
from django.test import Client

PREFIX = "/api/v1"
_generating = threading.Lock()  # drf-spectacular loads its extensions in a way that threads can upset


@functools.cache
def schema():
    from drf_spectacular.generators import SchemaGenerator

    with _generating:
        return json.loads(json.dumps(SchemaGenerator().get_schema(public=True)))


@functools.cache
def _validator(template, method, status, content_type):
    responses = schema()["paths"][template][method]["responses"]
    described = (responses.get(str(status)) or responses[f"{status // 100}XX"])["content"][content_type]
    whole = described["schema"] | {"components": schema()["components"]}
    return jsonschema_rs.Draft202012Validator(whole)


@functools.cache
def _patterns():
    templates = sorted(schema()["paths"], key=lambda template: template.count("{"))
    return {template: re.compile(re.sub(r"\{\w+\}", "[^/]+", template)) for template in templates}


def _template(method, path):
    bare = path.partition("?")[0].rstrip("/")
    for template, pattern in _patterns().items():
        if pattern.fullmatch(bare):
            return template if method in schema()["paths"][template] else None
    return None


class Api:
    def __init__(self, name=None, token=None, player=None):
        self.name, self.token, self.player = name, token, player

    @classmethod
    def of(cls, name, staff=False, bot=False):
        from duels.players import accounts, tokens  # late: benchmarks import this before Django is set up

        [player] = accounts.create_players(usernames=[name], staff=staff, bot=bot)
        return cls(name, tokens.issue(player), player)

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def send(self, method, path, content):
        return new_client().generic(method, path, content, "application/json", headers=self.headers)

    def call(self, method, path, body=None, *, expect=None):
        """`expect` is a status or an error's code. Without it, any success will do."""
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        response = self.send(method, PREFIX + path, content)
        status, answer = response.status_code, json.loads(response.content or "null")
        if isinstance(expect, str):
            assert (status >= 400 and answer["code"]) == expect, answer
        else:
            assert status == expect if expect else status < 300, answer
        if answer is not None and (template := _template(method.lower(), PREFIX + path)):
            _validator(template, method.lower(), status, response.headers["Content-Type"]).validate(answer)
        return answer

    get = functools.partialmethod(call, "GET")
    post = functools.partialmethod(call, "POST")
    patch = functools.partialmethod(call, "PATCH")
    delete = functools.partialmethod(call, "DELETE")

    def all(self, path):
        page = self.get(path)
        return page["results"] + (self.all(page["next"].partition(PREFIX)[2]) if page["next"] else [])

    def open(self, against=None):
        """A table's id, with the second seat taken if there is someone to take it."""
        duel = self.post("/duels", expect=201)["id"]
        if against:
            against.post(f"/duels/{duel}/join")
        return duel

    def start(self, duel, **options):
        return self.post(f"/duels/{duel}/start", **options)

    def act(self, duel, action, expect=None, **fields):
        return self.post(f"/duels/{duel}/actions", {"action": action, **fields}, expect=expect)

    def beat(self, other):
        """The id of a new duel that is over."""
        self.play(duel := self.open(against=other))
        other.leave(duel)
        return duel

    def leave(self, duel):
        """Scores 5,000, whatever the cards."""
        self.start(duel)
        return self.act(duel, "leave")

    def give_up(self, duel):
        """Leaves after one hand, so that the winner earns a rating. Scores about 6,000."""
        return self.act(duel, "leave") if (game := self.play_hands(duel, 1))["legal"] else game

    def play(self, duel, bet=10):
        """With the minimum bet, scores about 10,000: always more than leaving."""
        return self.play_hands(duel, None, bet)

    def play_hands(self, duel, count, bet=10):
        game = self.start(duel)
        while game["legal"] and (game["phase"], len(game["hands"])) != ("betting", count):
            action = {"betting": "deal", "insurance": "decline", "playing": "stand"}[game["phase"]]
            game = self.act(duel, action, step=game["step"], bets=[bet, 0, 0] if action == "deal" else None)
        return game


@functools.cache
def _loaded_handler():
    """Loading the middleware lists every static file, which is too slow to do for each request."""
    handler = Client().handler
    handler.load_middleware()
    return handler


def new_client():
    client = Client()
    client.handler = _loaded_handler()
    return client
