"""Small workbooks whose shape would make them slow to read, or large in memory. A benchmark uses them too."""

import io
import zipfile

import openpyxl

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
STRINGS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"


def with_parts(content, parts):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, data)
    return out.getvalue()


def changed(content, part, old, new):
    text = zipfile.ZipFile(io.BytesIO(content)).read(part).decode()
    assert old in text
    return with_parts(content, {part: text.replace(old, new)})


def row(text, more=""):
    return f'<row><c t="inlineStr"><is><t>{text}</t></is></c>{more}</row>'


def book(rows="", *, before="", after=""):
    """A roster of `ada` alone, and then this XML."""
    cells = f"<sheetData>{row('username')}{row('ada')}{rows}</sheetData>"
    openpyxl.Workbook().save(empty := io.BytesIO())
    return with_parts(empty.getvalue(), {SHEET: f"<worksheet {NAMESPACE}>{before}{cells}{after}</worksheet>"})


def with_strings(strings):
    listed = f'<Override PartName="/{STRINGS}" ContentType="{STRINGS_TYPE}"/></Types>'
    content = changed(book(), "[Content_Types].xml", "</Types>", listed)
    return with_parts(content, {STRINGS: f"<sst {NAMESPACE}>{strings}</sst>"})


def sheets_of_one_part():
    sheets = "".join(f'<sheet name="s{n}" sheetId="{n}" r:id="rId1"/>' for n in range(2, 1_000))
    return changed(book(row("", "<c/>" * 90_000)), "xl/workbook.xml", "</sheets>", f"{sheets}</sheets>")


def numbers(count):
    return "".join(f"<c><v>{number}</v></c>" for number in range(count))


def attributes(count):
    return " ".join(f'a{number}=""' for number in range(count))


# Each with a part of its refusal.
REFUSED = {
    "3.9 million empty cells in a row": (
        lambda: book(f"<row>{'<c/>' * 3_900_000}</row>"),
        "empty or repeated",
    ),
    "empty cells in many rows": (lambda: book(f"<row>{'<c/>' * 100}</row>" * 30_000), "empty or repeated"),
    "empty rows": (lambda: book("<row/>" * 2_000_000), "empty or repeated"),
    "one value in every cell": (
        lambda: book(f"<row>{'<c><v>1</v></c>' * 100}</row>" * 10_000),
        "empty or repeated",
    ),
    "a long row of numbers": (lambda: book(f"<row>{numbers(100_000)}</row>"), "cells in one row"),
    "empty strings": (lambda: with_strings("<si/>" * 2_000_000), "empty or repeated"),
    "one string many times": (lambda: with_strings("<si><t>a</t></si>" * 500_000), "empty or repeated"),
    "styles": (
        lambda: changed(book(), "xl/styles.xml", "</cellXfs>", "<xf/>" * 1_000_000 + "</cellXfs>"),
        "empty or repeated",
    ),
    "merged cells": (
        lambda: book(after="<mergeCells>" + '<mergeCell ref="C1:D1"/>' * 150_000 + "</mergeCells>"),
        "too much formatting",
    ),
    "attributes": (lambda: book(f"<row {attributes(1_000)}/>" * 1_000), "empty or repeated"),
    "a long cell": (lambda: book(row("x" * 10_000_000)), "far too long"),
    "many parts": (lambda: with_parts(book(), {f"p{n}": "" for n in range(2_000)}), "over 1,000 sheets"),
    "many sheets in one part": (sheets_of_one_part, "not a readable xlsx"),
    "a row past Excel's last": (lambda: book('<row r="4000000000"/>'), "100,000 rows"),
}
READ = {
    "the largest dimensions": lambda: book(before='<dimension ref="A1:XFD1048576"/>'),
    "a formatted last row": lambda: book('<row r="1048576"><c r="A1048576" s="0"/></row>'),
    "a formatted last column": lambda: book(
        "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(3, 5_000))
    ),
    "a formatted whole row": lambda: book(f"<row>{'<c/>' * 16_384}</row>"),
}
