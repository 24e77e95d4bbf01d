"""OpenAPI. Answers are described by the very classes that are sent, so the two cannot drift apart."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from drf_spectacular.utils import OpenApiResponse, extend_schema

from duels.shapes import Problem
from duels.web import problems
from duels.web.fields import Input
from duels.web.live.sources import Ping
from duels.web.live.views import CONTENT_TYPE as EVENT_STREAM

View = TypeVar("View", bound=Callable[..., Any])
_REF = "#/components/schemas/{name}"
_shapes: dict[Any, None] = {}


def describe(
    name: str,
    summary: str,
    answer: Any,
    *,
    status: Sequence[int] = (200,),
    body: Any = None,
    query: type[Input] | None = None,
) -> Callable[[View], View]:
    """`name` is the operation's id, and begins with its tag. `answer` None stands for 204."""
    responses: dict[Any, Any] = {}
    for code in status if answer else (204,):
        responses[code] = OpenApiResponse(
            answer and reference(answer), "Created." if code == 201 else "Done."
        )
    return _operation(name, summary, responses, body, query)


def describe_stream(
    name: str, summary: str, events: Mapping[str, Any], *, query: type[Input] | None = None
) -> Callable[[View], View]:
    """`events` has the shape of the data for each name of event. Every stream also has `ping`."""
    events = {**events, "ping": Ping}
    data = {"anyOf": [reference(shape) for shape in dict.fromkeys(events.values())]}
    names = ", ".join(f"`{event}`" for event in events)
    answer = OpenApiResponse(data, f"Server-Sent Events ({names}), each with the whole object as its data.")
    return _operation(name, summary, {(200, EVENT_STREAM): answer}, None, query)


def _operation(
    name: str, summary: str, answers: dict[Any, Any], body: Any, query: type[Input] | None
) -> Callable[[View], View]:
    refusals = {
        (errors, problems.CONTENT_TYPE): OpenApiResponse(reference(Problem), "A problem: see its `code`.")
        for errors in ("4XX", "5XX")
    }
    return extend_schema(
        operation_id=name,
        tags=[name.partition("_")[0]],
        summary=summary,
        request=body,
        parameters=[query] if query else None,
        responses=refusals | answers,
    )


def reference(shape: Any) -> dict[str, Any]:
    _shapes[shape] = None
    return msgspec.json.schema_components([shape], ref_template=_REF)[0][0]


def add_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A drf-spectacular hook that defines what `reference` pointed to."""
    _refs, components = msgspec.json.schema_components(list(_shapes), ref_template=_REF)
    result["components"].setdefault("schemas", {}).update(components)
    return result
