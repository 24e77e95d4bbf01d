"""Making rosters, reading them, and seeing whom they entered."""

import io

import openpyxl

from tournaments.imports import rosters

PLAIN = "username,seed\nZoë,2\n007,1\nbob,\n"
PLAYERS = [("Zoë", 2), ("007", 1), ("bob", None)]


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return [(row.username, row.seed) for row in rosters.read(content, "roster", **options)]


def xlsx(*sheets, change=lambda book: None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(out)
    return out.getvalue()


def field_of(cup):
    return [entry["player"] for entry in cup.all("entries") if entry["status"] == "entered"]
