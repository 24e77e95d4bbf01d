"""What a username may be, when two are the same, and how one is made from a real name."""

import re
import unicodedata
from functools import lru_cache

MIN_LENGTH, MAX_LENGTH = 2, 30
HOUSE = "house"
# No username can have a tilde, so names made with these are always free.
CREW, ERASED = "house~", "erased~"
MASTER = f"{CREW}master"
LEVELS = (HOUSE, MASTER)  # the bots that anyone can invite
APOSTROPHES = "['`\xb4\u2018\u2019\u02bc]"
EMAIL = r"([^@\s]+)@[^@\s]+\.\w+"


def tidy(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def key(name: str) -> str:
    """Equal for names that differ only in case or Unicode form. SQLite's `lower` knows only ASCII."""
    return tidy(tidy(name).casefold())


def is_bot(name: str) -> bool:
    return name == HOUSE or name.startswith(CREW)


def problem(name: str) -> str | None:
    name = tidy(name)
    if not MIN_LENGTH <= len(name) <= MAX_LENGTH:
        return f"A username has {MIN_LENGTH} to {MAX_LENGTH} characters."
    if not name[0].isalnum() or not all(map(_is_allowed, name)):
        return "A username has letters, digits, '_', '.' and '-', and starts with a letter or digit."
    return None


def derive(real_name: str) -> str:
    """`Anna O'Dell` gives `Anna_ODell`. It may be taken or too short, and is empty if there is no letter."""
    text = tidy(re.sub(APOSTROPHES, "", real_name))
    text = re.sub(EMAIL, r"\1", text) if "@" in text else text  # a username is public, and an address is not
    words = "".join(character if _is_allowed(character) else " " for character in text).split()
    joined = "_".join(filter(None, (word.strip("_.-") for word in words)))
    return tidy(re.sub(r"^[\W_]+", "", joined))[:MAX_LENGTH].rstrip("_.-")


def numbered(name: str, number: int) -> str:
    """The first of a name has no number."""
    ending = f"_{number}" if number > 1 else ""
    return name[: MAX_LENGTH - len(ending)] + ending


@lru_cache(maxsize=4096)
def _is_allowed(character: str) -> bool:
    if "FILLER" in (name := unicodedata.name(character, "")) or "VARIATION" in name or "JOINER" in name:
        return False  # letters and marks by category, but invisible: they would let one name pass for another
    return character.isalnum() or character in "_.-" or unicodedata.category(character) in ("Mn", "Mc")
