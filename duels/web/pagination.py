"""Lists paged by cursor: {"results": [...], "next": URL or null}."""

import base64
from collections.abc import Callable, Sequence
from datetime import UTC
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.conf import settings
from django.db.models import Model, Q, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from duels.rules.refusals import Invalid
from duels.shapes import Time
from duels.web.fields import Input, read_query
from ledger.store import ID_PATTERN

DEFAULT_LIMIT, MAX_LIMIT = 100, 500
Item = TypeVar("Item")
M = TypeVar("M", bound=Model)

# What a cursor may hold.
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**30)]
Number = Annotated[int, msgspec.Meta(gt=-(2**53), lt=2**53)]
TimeAndId = tuple[Time, Annotated[str, msgspec.Meta(pattern=f"^{ID_PATTERN}$")]]


class Page(msgspec.Struct, Generic[Item]):
    results: list[Item]
    next: str | None


class PageQuery(Input):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT)
    cursor = serializers.CharField(required=False, help_text="Follow `next` rather than set this.")


def page_by_key(
    request: Request,
    rows: QuerySet[M],
    key: tuple[str, str],
    show: Callable[[list[M]], list[Item]],
    key_type: Any = TimeAndId,
) -> Page[Item]:
    """In descending order of two columns. Rows added meanwhile make a reader neither skip nor repeat one."""
    limit, cursor = _read(request, key_type)
    major, minor = key
    if cursor:
        after = Q(**{f"{major}__lt": cursor[0]}) | Q(**{f"{minor}__lt": cursor[1]})
        rows = rows.filter(after, **{f"{major}__lte": cursor[0]})
    found = list(rows.order_by(f"-{major}", f"-{minor}")[: limit + 1])
    last = [getattr(found[limit - 1], column) for column in key] if len(found) > limit else None
    return Page(show(found[:limit]), _link(request, last))


def page_by_position(request: Request, fetch: Callable[[slice], Sequence[Item]]) -> Page[Item]:
    """For lists with an order of their own."""
    limit, cursor = _read(request, Count)
    start = cursor or 0
    found = fetch(slice(start, start + limit + 1))
    return Page(list(found[:limit]), _link(request, start + limit if len(found) > limit else None))


def _read(request: Request, cursor_type: Any) -> tuple[int, Any]:
    query = read_query(request, PageQuery)
    if "cursor" not in query:
        return query["limit"], None
    try:
        cursor = msgspec.json.decode(base64.urlsafe_b64decode(query["cursor"] + "=="), type=cursor_type)
        if cursor_type is TimeAndId:
            cursor = cursor[0].astimezone(UTC), cursor[1]  # an offset can take it past the year 9999
    except (ValueError, OverflowError):
        raise Invalid({"cursor": "This is not a cursor of this list. Follow `next` instead."}) from None
    return query["limit"], cursor


def _link(request: Request, cursor: object) -> str | None:
    if cursor is None:
        return None
    text = base64.urlsafe_b64encode(msgspec.json.encode(cursor)).decode().rstrip("=")
    return link_with(request, "cursor", text)


def link_with(request: Request, parameter: str, value: str) -> str:
    origin = settings.PUBLIC_URL if settings.PUBLIC_URL_IS_SET else f"http://{request.get_host()}"
    return replace_query_param(origin + request.get_full_path(), parameter, value)
