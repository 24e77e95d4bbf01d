"""Entering a file of players, and getting their password links."""

import re
from contextlib import suppress
from functools import cached_property, partial

from django.core.exceptions import TooManyFilesSent
from django.http.multipartparser import MultiPartParserError
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels.players import links
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services import authority
from duels.shapes import PasswordLink
from duels.web.decisions import Deciding
from duels.web.fields import Input, read_body, read_query
from duels.web.pagination import Page
from duels.web.schema import describe
from duels.web.serving import Serving
from tournaments import shapes
from tournaments.imports import rosters
from tournaments.services import imports, password_links

FILE = {"application/octet-stream": OpenApiTypes.BINARY}


class RosterQuery(Input):
    create = serializers.BooleanField(default=False, help_text="Make accounts for unknown names.")  # type: ignore[assignment]
    column = serializers.CharField(default="", max_length=200, help_text="The heading above the players.")
    encoding = serializers.CharField(default="", max_length=40, help_text="Of a CSV file that is not UTF-8.")


def _naming_parameters(sentence: str) -> str:
    """In place of the command line's options."""
    return re.sub(r"\(--(column|encoding)\)", r"(?\1=)", sentence).replace("(--create)", "(?create=true)")


class Roster(Deciding):
    to_read = to_write = authority.ORGANISER  # a GET is how the server asks whether to take a large body
    serving = Serving(
        max_body_bytes=rosters.MAX_BYTES, too_large=f"A roster is at most {rosters.MAX_BYTES // 2**20} MiB."
    )

    @cached_property
    def content(self) -> bytes:
        """The body, past the limit on an ordinary one, or else the one file of a form."""
        request = self.request._request
        if request.content_type != "multipart/form-data":
            return request.read()
        with suppress(MultiPartParserError, TooManyFilesSent, ValueError):
            [file] = (file for name in request.FILES for file in request.FILES.getlist(name))
            return bytes(file.read())
        raise Invalid({"body": "Send the file's bytes, or a form with just that one file."})

    @describe(
        "tournaments_import",
        "Enter the players of a CSV or xlsx file (staff)",
        shapes.Imported,
        body=FILE,
        query=RosterQuery,
        previews=True,
    )
    def post(self, request: Request, id: str) -> Response:
        try:
            return self._import(id)
        except Refusal as refusal:
            refusal.detail = _naming_parameters(refusal.detail)
            raise

    def _import(self, id: str) -> Response:
        query, remarks = read_query(self.request, RosterQuery), list[str]()
        create, source = query.pop("create"), "the roster"
        rows = rosters.read(self.content, source, tell=remarks.append, **query)
        enter = partial(
            imports.import_roster,
            tournament_id=id,
            rows=rows,
            source=source,
            create=create,
            by=self.player,
            tell=remarks.append,
        )

        def answer(made: list[Player]) -> shapes.Imported:
            return shapes.Imported(
                [PasswordLink(p.username, url) for p, url in links.urls(made).items()],
                list(map(_naming_parameters, remarks)),
            )

        return self.decide(enter, answer)


class Links(Deciding):
    to_write = authority.ORGANISER

    @describe(
        "tournaments_links",
        "Links for its players with no password (staff)",
        Page[PasswordLink],
        previews=True,
    )
    def post(self, request: Request, id: str) -> Response:
        read_body(request)

        def answer(_: None) -> Page[PasswordLink]:
            held = password_links.held(tournament_id=id, by=self.player)
            return Page([PasswordLink(link.player.username, links.url(link)) for link in held], None)

        return self.decide(partial(password_links.share, tournament_id=id, by=self.player), answer)
