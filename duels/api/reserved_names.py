from functools import partial

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from duels import shapes
from duels.players import reserved
from duels.services import reserved_names
from duels.web.decisions import ForOperators, Reason
from duels.web.fields import Text, read_body
from duels.web.pagination import Page, PageQuery, page_by_position
from duels.web.schema import describe


class NamesToReserve(Reason):
    usernames = serializers.ListField(
        child=Text(max_length=200), allow_empty=False, max_length=reserved_names.MOST_AT_ONCE
    )


class NameToRelease(Reason):
    username = Text(max_length=200)


class ReservedNames(ForOperators):
    @describe("names_list", "Reserved names, oldest first", Page[shapes.ReservedName], query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = reserved.in_order()
        return Response(
            page_by_position(request, lambda part: [shapes.ReservedName(r.name or None) for r in rows[part]])
        )

    @describe("names_reserve", "Refuse these at sign-up", None, body=NamesToReserve, previews=True)
    def post(self, request: Request) -> Response:
        body = read_body(request, NamesToReserve)
        return self.decide(partial(reserved_names.reserve, by=self.player, **body))


class Release(ForOperators):
    @describe("names_release", "Free a reserved or taken-away name", None, body=NameToRelease, previews=True)
    def post(self, request: Request) -> Response:
        body = read_body(request, NameToRelease)
        return self.decide(partial(reserved_names.release, by=self.player, **body))
