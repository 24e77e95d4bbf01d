"""The API's side of an operator's decision: it is carried out or, with `?preview=true`, only described."""

import difflib
from collections.abc import Callable
from typing import TypeVar

from rest_framework import permissions
from rest_framework.response import Response

from duels import shapes
from duels.logbook.references import Reader
from duels.rules.refusals import Invalid
from duels.services import authority, operations
from duels.services.authority import Need
from duels.web.fields import Boolean, Input, Text
from duels.web.views import Endpoint

Done = TypeVar("Done")


class Reason(Input):
    reason = Text(
        required=False, allow_blank=True, help_text="For the log, and for any ledger that it changes."
    )


class NeededReason(Input):
    reason = Text(help_text="It is public, in the ledger.")


def cascade() -> Boolean:
    return Boolean(required=False, help_text="Also undo the later matches that depend on it.")


class Deciding(Endpoint):
    to_write: Need | None = authority.OPERATOR

    @property
    def is_preview(self) -> bool:
        """Strictly, since a misspelt preview must not be carried out."""
        query = self.request.query_params
        for name in query:
            if name != "preview" and difflib.get_close_matches(name[:20].lower(), ["preview", "dry_run"]):
                raise Invalid({name[:20]: "Unknown parameter. To change nothing, send preview=true."})
        given = query.getlist("preview")
        if given not in ([], ["true"], ["false"]):
            raise Invalid({"preview": "Must be true or false."})
        return given == ["true"]

    def decide(
        self, service: Callable[[], Done], answer: Callable[[Done], object] | None = None, status: int = 200
    ) -> Response:
        if not self.is_preview:
            done = service()
            return Response(answer(done), status) if answer else Response(status=204)
        told = operations.preview(service)
        return Response(shapes.Preview(list(map(Reader(told).plain, told))))


class ForOperators(Deciding):
    permission_classes = [permissions.IsAuthenticated]
    to_read = authority.OPERATOR
