"""Unicode's table of characters that can be taken for each other (UTS #39), made to ignore case."""

import json
from functools import cache
from importlib.resources import files

Table = dict[str, str]
_DIRECTION_MARK = r"\u200e"  # which the file has around each character that is written from the right


@cache
def table() -> Table:
    """For each character, what stands for all that look like it. A character that is missing is its own."""
    prototypes = _prototypes()
    # A prototype may be several characters, and a capital may lead to a small letter and on to a Latin one.
    each, case = str.maketrans(prototypes), str.maketrans(_other_case(prototypes))
    return {char: to.translate(each).translate(case).translate(case) for char, to in prototypes.items()}


def _prototypes() -> Table:
    # Not by importing the package's own module, which would keep every character's name in memory.
    # So of each {"c": character, "n": name} in its file, only the character is kept.
    text = (files("confusable_homoglyphs") / "confusables.json").read_text().replace(_DIRECTION_MARK, "")
    alike: dict[str, list[str]] = json.loads(text, object_hook=lambda it: it["c"] if len(it) == 2 else it)

    def prototype(char: str) -> str:
        """The file has each pair both ways round, so a prototype is known by having the most partners."""
        return min(char, alike[char][0], key=lambda c: (-len(alike[c]), -len(c), c))

    return {char: prototype(char) for char in alike if len(char) == 1}


def _other_case(prototypes: Table) -> Table:
    """Joins a letter's two cases, unless that would join two Latin letters, as Greek's N and v would."""
    joined = {}
    for char in sorted(prototypes):
        capital, small = (prototypes.get(case, case) for case in (char.upper(), char.lower()))
        source, target = (small, capital) if capital.isascii() else (capital, small)
        if len(source) == len(char.upper()) == 1 and not source.isascii() and source != target:
            joined[source] = target
    return joined
