"""Writes docs/events.md from the code. A test fails while the two differ."""

import os
import re
import textwrap
from pathlib import Path

import django
from msgspec import inspect

PAGE = Path(__file__).parents[1] / "docs/events.md"
PLAIN = {
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.StrType: "text",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
    inspect.DateTimeType: "time",
    inspect.AnyType: "any",
}
OPENING = """# Events

Every type of event in [the ledger](ledger.md) and of item in [the feed](feed.md), with its fields.
This page is made from the code. A field with `?` has a default. Events name a player by the number that is
the `id` of their profile.
"""


class Writer:
    def __init__(self):
        self.parts = {}

    def type(self, info):
        match info:
            case inspect.Metadata():
                return self.type(info.type)
            case inspect.StructType():
                self.parts[info.cls] = info
                return f"[{info.cls.__name__}](#parts)"
            case inspect.UnionType():
                return " or ".join(map(self.type, info.types))
            case inspect.LiteralType():
                return " or ".join(f'"{value}"' for value in info.values) if len(info.values) < 20 else "text"
            case inspect.TupleType():
                return f"[{', '.join(map(self.type, info.item_types))}]"
            case inspect.DictType():
                return f"map to ({self.type(info.value_type)})"
            case inspect.CollectionType():
                return f"list of ({self.type(info.item_type)})"
        return PLAIN[type(info)]

    def row(self, name, cls):
        fields = (
            f"`{field.encode_name}`{'?' * (not field.required)}: {self.type(field.type)}"
            for field in inspect.type_info(cls).fields
        )
        about = " ".join((cls.__doc__ or "").partition("\n\n")[0].split())
        return f"| {name} | {re.sub(r'[(]([a-z]+)[)]', _bare, '; '.join(fields))} | {about} |"

    def table(self, title, rows, about=""):
        return "\n".join(
            [
                f"## {title}\n",
                *[f"{textwrap.fill(about, 120)}\n"] * bool(about),
                "| Type | Fields | Note |",
                "|---|---|---|",
                *rows,
                "",
            ]
        )


def _bare(found):
    return found[1]


def page():
    from duels.projections import DUELS
    from duels.shapes import Duel
    from tournaments import news, shapes
    from tournaments.projections import TOURNAMENTS

    writer, sections = Writer(), [OPENING]
    for title, kind in (("A duel's events", DUELS), ("A tournament's events", TOURNAMENTS)):
        sections.append(
            writer.table(title, [writer.row(f"`{name}`", cls) for name, cls in kind.codec.classes.items()])
        )
    subjects = {"duel": Duel, "match": shapes.FeedMatch, "tournament": shapes.Tournament}
    types = {
        noun: ", ".join(f"`{name}`" for name in news.PUBLIC if name.startswith(noun)) for noun in subjects
    }
    rows = [writer.row(types[noun], cls) for noun, cls in subjects.items()]
    rows.append(writer.row("Any of a match that has been removed", shapes.RemovedMatch))
    sections.append(
        writer.table(
            "The feed's items",
            rows,
            "Each has `id`, `type`, `at` and `data`. These are the fields of `data`.",
        )
    )
    rows = {}
    while missing := [cls for cls in writer.parts if cls not in rows]:
        rows |= {cls: writer.row(cls.__name__, cls) for cls in missing}
    return "\n".join([*sections, writer.table("Parts", sorted(rows.values()))])


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    PAGE.write_text(page())
