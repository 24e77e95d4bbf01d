"""How a field of a definition describes itself. The parser and the admin's form are both made from this."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from msgspec import NODEFAULT, Struct, structs


class Option(NamedTuple):
    """Limits apply to what organisers give, and never to what is stored, so they can change."""

    label: str
    limits: tuple[int, int] = (0, 0)
    labels: tuple[str, ...] = ()  # one for each choice
    help: str = ""
    if_empty: str = ""  # what it means to give none, where that is not simply the default
    section: str = ""
    read_as: str = ""  # for text that is not a plain line: the method of `reading.Fields` that takes it


class Described(NamedTuple):
    """`type` is int, bool, str, datetime, a Literal of the choices, or a tuple of such a Literal."""

    name: str
    type: Any
    default: object
    is_required: bool
    option: Option


@cache
def options_of(struct: type[Struct]) -> list[Described]:
    hints, described = get_type_hints(struct, include_extras=True), []
    for field in structs.fields(struct):
        if get_origin(hints[field.name]) is Annotated:
            type, option = get_args(hints[field.name])
            if isinstance(type, UnionType):
                [type] = set(get_args(type)) - {NoneType}
            default = None if field.default is NODEFAULT else field.default
            described.append(Described(field.name, type, default, field.required, option))
    return described
