"""When two names look alike, in whatever case and script each is written.

Keys and digests are stored, and a digest cannot be worked out again. So a change here frees names that were
taken away, and needs a migration for the keys.
"""

import hashlib
import re
import unicodedata

from duels.players import confusables, names

STROKE = "I"  # an upright line, which reads as a capital i or as a small L
_OF_ASCII = {"0": "o", "1": "l", "m": "rn"}  # all that the table has for it, so most sites never load that
_DOTTED = re.compile("[iI]\u0307")  # a dot above an i makes it no different


def key(name: str) -> str:
    """Equal for names that look alike. It is also equal for Neil and Nell, whom `are_alike` tells apart."""
    return _outline(name).replace(STROKE, "l").replace("i", "l")


def digest(name: str) -> str:
    """Not keyed with the site's secret, so that it holds on any site that a backup is restored to."""
    return hashlib.sha256(key(name).encode(errors="replace")).hexdigest()


def are_alike(one: str, other: str) -> bool:
    pairs = zip(_outline(_as_read(one)), _outline(_as_read(other)), strict=True)
    return key(one) == key(other) and not any({a, b} == {"i", "l"} for a, b in pairs)


def _as_read(name: str) -> str:
    """Among capitals, a small L reads as a capital i."""
    return name.replace("l", STROKE) if name.replace("l", "").isupper() else name


def _outline(name: str) -> str:
    """In small letters, but for each `STROKE`."""
    if not name.isascii():
        plain = "".join(map(_prototype, unicodedata.normalize("NFD", names.tidy(name))))
        name = _DOTTED.sub("i", unicodedata.normalize("NFD", plain))
    outline = STROKE.join(map(str.lower, name.split(STROKE)))
    for char, prototype in _OF_ASCII.items():
        outline = outline.replace(char, prototype)
    return outline


def _prototype(char: str) -> str:
    if char.isascii():
        return char
    prototype = confusables.table().get(char, char)
    return STROKE if prototype == "l" else prototype
