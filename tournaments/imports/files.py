"""Reading the files that organisers bring, as they really save them."""

import codecs
import json
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from duels.rules.refusals import Refusal

MAX_DEFINITION_BYTES = 64 * 1024
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
WESTERN = "Windows-1252"
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined")
_ACCENTED = "ªºÀ-ÖØ-öø-ÿŒœŠšŽžŸ"
_NOT_WESTERN = re.compile(
    rf"""[^\0-\x7f{_ACCENTED}\xa0·\xb4\u2013\u2019“”]  # a sign that no name has: £ukasz
    | (?<![^\W\d_]) [{_ACCENTED}]{{2,}} (?![^\W\d_])  # a word with no plain letter: Èâàí
    | [{_ACCENTED}]{{4}}
    | [a-z] [ŒŠŽŸ] (?![a-z])  # a capital that ends a word: JosŽ
    """,
    re.VERBOSE,
)


class Decoded(NamedTuple):
    text: str  # with Unix line ends
    guess: str  # the encoding, if nothing confirmed it


def read(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return within(limit, file.read(limit + 1), path.name)


def within(limit: int, content: bytes, name: str) -> bytes:
    if len(content) > limit:
        raise Refusal("too_large", f"{name} is over the limit of {limit // 1024:,} KiB.")
    return content


def unreadable(name: str, why: str) -> Refusal:
    return Refusal("invalid_request", f"{name} {why}.")


def decode(content: bytes, name: str, encoding: str = "", *, advice: str = "Save it as UTF-8") -> Decoded:
    """By its byte-order mark, or else in the encoding given, or else as UTF-8, UTF-16 or Windows-1252."""
    if marked := [known for mark, known in _MARKS.items() if content.startswith(mark)]:
        candidates = marked
    elif encoding:
        candidates = [encoding]
    elif 0 in content[:2]:
        candidates = ["UTF-16-BE" if content[0] == 0 else "UTF-16-LE"]
    else:
        candidates = ["UTF-8", WESTERN]
    for candidate in candidates:
        try:
            text = content.decode(candidate)
        except UnicodeError:
            continue
        if "\0" not in text:
            is_sure = marked or encoding or candidate == "UTF-8"
            return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), "" if is_sure else candidate)
    raise unreadable(name, f"is not text in {' or '.join(candidates)}. {advice}")


def is_encoding(name: str) -> bool:
    try:
        return codecs.lookup(name).name not in _NOT_FOR_FILES and bool("a".encode(name))
    except (LookupError, ValueError):
        return False


def looks_western(name: str) -> bool:
    """Nearly any bytes can be read as Windows-1252, but those of another alphabet make no likely name."""
    return not _NOT_WESTERN.search(name)


def read_definition(path: Path) -> Any:
    """JSON or TOML, told apart by what is in the file rather than by its name."""
    # Text pasted from a page has no-break spaces, which nobody can see and neither syntax allows.
    text = decode(read(path, MAX_DEFINITION_BYTES), path.name).text.replace("\xa0", " ")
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
