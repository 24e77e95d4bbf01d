"""OpenAPI. Answers are described by the very classes that are sent, so the two cannot drift apart."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from duels.shapes import Preview, Problem
from duels.web import problems
from duels.web.fields import Input
from duels.web.live.sources import Ping
from duels.web.live.views import CONTENT_TYPE as EVENT_STREAM

View = TypeVar("View", bound=Callable[..., Any])
_REF = "#/components/schemas/{name}"
_PREVIEW = OpenApiParameter("preview", bool, description="Say what it would do, and change nothing.")
_IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key", str, OpenApiParameter.HEADER, description="A repeat gets the first answer."
)
_shapes: dict[Any, None] = {}
_changes: dict[str, Any] = {}


def describe(
    name: str,
    summary: str,
    answer: Any,
    *,
    status: Sequence[int] = (200,),
    body: Any = None,
    query: type[Input] | None = None,
    previews: bool = False,
) -> Callable[[View], View]:
    """`name` is the operation's id, and begins with its tag. `answer` None stands for 204."""
    responses: dict[Any, Any] = {}
    for code in status if answer else (204,):
        responses[code] = OpenApiResponse(
            answer and reference(answer), "Created." if code == 201 else "Done."
        )
    if previews:
        either = (
            {"anyOf": [reference(Preview), reference(answer)]} if 200 in responses else reference(Preview)
        )
        responses[200] = OpenApiResponse(either, "With `preview`, a Preview.")
    extras = [*[_PREVIEW] * previews, *[_IDEMPOTENCY_KEY] * (201 in status)]
    return _operation(name, summary, responses, body, query, extras)


def describe_file(name: str, summary: str, *, query: type[Input] | None = None) -> Callable[[View], View]:
    """First as bytes, whatever its type, so that a generated client tries to parse none."""
    forms = {"application/octet-stream": OpenApiTypes.BINARY, "*/*": OpenApiTypes.ANY}
    answers = {(200, type): OpenApiResponse(form, "The file.") for type, form in forms.items()}
    return _operation(name, summary, answers, None, query)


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
    name: str,
    summary: str,
    answers: dict[Any, Any],
    body: Any,
    query: type[Input] | None,
    extras: Sequence[OpenApiParameter] = (),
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
        parameters=[*filter(None, [query]), *extras],
        responses=refusals | answers,
    )


def reference(shape: Any) -> dict[str, Any]:
    _shapes[shape] = None
    return msgspec.json.schema_components([shape], ref_template=_REF)[0][0]


def changes_to(shape: type[msgspec.Struct]) -> dict[str, Any]:
    """The body of a PATCH: any of a shape's fields."""
    reference(shape)
    _changes[name := f"{shape.__name__}Changes"] = shape
    return {"$ref": _REF.format(name=name)}


def add_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A drf-spectacular hook that defines what `reference` pointed to."""
    _refs, components = msgspec.json.schema_components(list(_shapes), ref_template=_REF)
    _refs, sent = msgspec.json.schema_components(list(_changes.values()), ref_template=_REF)
    components |= {name: _with_defaults_in_words(component) for name, component in sent.items()}
    components |= {name: _any_fields_of(components[whole.__name__]) for name, whole in _changes.items()}
    result["components"].setdefault("schemas", {}).update(_for_generators(components))
    return result


def _with_defaults_in_words(component: dict[str, Any]) -> dict[str, Any]:
    """Given a default, one generator sends the field every time, and another makes its caller send it."""
    for field in component["properties"].values():
        if (default := field.pop("default", None)) is not None:
            field["description"] = f"Default: {msgspec.json.encode(default).decode()}."
    return component


def _any_fields_of(whole: dict[str, Any]) -> dict[str, Any]:
    null, fields = {"type": "null"}, {}
    for name, field in whole["properties"].items():
        is_settled = name in whole["required"] or null in field.get("anyOf", ())
        fields[name] = field if is_settled else {"anyOf": [field, null]}
    about = f"Any fields of a {whole['title']}. Null puts one back to its default."
    return {"type": "object", "description": about, "properties": fields}


def _for_generators(schema: Any) -> Any:
    """Without `"items": false`, which some cannot read. A tuple's `maxItems` says the same."""
    if isinstance(schema, dict):
        return {k: _for_generators(v) for k, v in schema.items() if not (k == "items" and v is False)}
    return list(map(_for_generators, schema)) if isinstance(schema, list) else schema
