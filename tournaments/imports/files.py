"""Reading the files that organisers bring, as they really save them."""

import codecs
import json
import tomllib
from pathlib import Path
from typing import Any

from duels.rules.refusals import Refusal

MAX_DEFINITION_BYTES = 64 * 1024
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def read(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return within(limit, file.read(limit + 1), path.name)


def within(limit: int, content: bytes, name: str) -> bytes:
    if len(content) > limit:
        raise Refusal("too_large", f"{name} is over the limit of {limit // 1024:,} KiB.")
    return content


def decode(content: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with Unix line ends."""
    encodings = [encoding for mark, encoding in _MARKS.items() if content.startswith(mark)]
    if not encodings and 0 in content[:2]:  # UTF-16 without its mark
        encodings = ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Refusal("invalid_request", f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")


def read_definition(path: Path) -> Any:
    """JSON or TOML, told apart by what is in the file rather than by its name."""
    # Text pasted from a page has no-break spaces, which nobody can see and neither syntax allows.
    text = decode(read(path, MAX_DEFINITION_BYTES), path.name).replace("\xa0", " ")
    is_json = text.lstrip().startswith("{") or path.suffix.lower() == ".json"
    try:
        if is_json:
            return json.loads(text, object_pairs_hook=_no_repeats, parse_float=_number)
        return tomllib.loads(text, parse_float=_number)
    except (ValueError, RecursionError) as error:
        why = "it is nested too deep" if isinstance(error, RecursionError) else error
        raise Refusal(
            "invalid_request", f"{path.name} is not valid {'JSON' if is_json else 'TOML'}: {why}"
        ) from None


def _number(text: str) -> int | float:
    """Some programs write 16 as 16.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"the field {name!r} is given twice")
        fields[name] = value
    return fields
