"""Strict input. DRF's own fields would take "10" and 10.0 for 10, and ignore a misspelt name."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

import msgspec
from django.conf import settings
from rest_framework import serializers
from rest_framework.request import Request

from duels.rules.refusals import Invalid
from duels.shapes import Time
from duels.web.problems import too_large

MAX_NESTING = 16


class Integer(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            raise serializers.ValidationError("Must be a JSON integer, such as 10.")
        return data


class Text(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("Must be a JSON string.")
        return data


class Boolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise serializers.ValidationError("Must be true or false.")
        return data


class Moment(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        try:
            # In a query, a plus that was not escaped arrives as a space.
            return msgspec.convert(value.replace(" ", "+"), Time).astimezone(UTC)
        except (AttributeError, ValueError, OverflowError):
            raise serializers.ValidationError("Must be a time such as 2027-01-08T19:00:00Z.") from None


class Input(serializers.Serializer[Any]):
    # With no fields, the body of a POST that takes none. A docstring here would describe every subclass.
    pass


def json_object(request: Request) -> dict[str, Any]:
    """The body, read as JSON whatever its Content-Type, since `curl -d` calls everything a form."""
    if len(request.body) > settings.MAX_BODY_BYTES:
        raise too_large()
    if not request.body.strip():
        return {}
    try:
        body = msgspec.json.decode(request.body)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise Invalid({"body": f"Send JSON, in UTF-8. {error}"}) from None
    if not isinstance(body, dict):
        raise Invalid({"body": "Send a JSON object."})
    _check_nesting(body, MAX_NESTING)
    return body


def read_body(request: Request, shape: type[Input] = Input) -> dict[str, Any]:
    body, fields = json_object(request), _serializer(shape).fields
    if unknown := [name for name in body if name not in fields]:
        known = ", ".join(fields) or "none"
        raise Invalid({name[:40]: f"Unknown field. The fields here are: {known}." for name in unknown[:10]})
    return _validated(shape, body)


def read_query(request: Request, shape: type[Input]) -> dict[str, Any]:
    """An empty parameter counts as left out."""
    return _validated(shape, {name: value for name, value in request.query_params.items() if value})


@cache
def _serializer(shape: type[Input]) -> Input:
    """One for all requests: building it copies every field, and `run_validation` keeps no state."""
    return shape()


def _validated(shape: type[Input], data: dict[str, Any]) -> dict[str, Any]:
    try:
        return dict(_serializer(shape).run_validation(data))
    except serializers.ValidationError as error:
        errors = serializers.as_serializer_error(error)
        raise Invalid({field: _sentence(found) for field, found in errors.items()}) from None


def _sentence(errors: Any) -> str:
    if isinstance(errors, Mapping):  # the items of a list, by index
        return _sentence(next(iter(errors.values())))
    return " ".join(str(error)[:200] for error in errors)


def _check_nesting(value: object, depth_left: int) -> None:
    if isinstance(value, (dict, list)):
        if not depth_left:
            raise _too_deep()
        for item in value.values() if isinstance(value, dict) else value:
            _check_nesting(item, depth_left - 1)


def _too_deep() -> Invalid:
    return Invalid({"body": f"JSON may be nested at most {MAX_NESTING} deep."})
