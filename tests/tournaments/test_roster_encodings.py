import pytest

from tests.helpers import refused
from tests.tournaments.sheets import read
from tournaments.imports import rosters

LEGACY = [
    ("windows-1251", "Иван"),
    ("koi8-r", "Ольга"),
    ("cp866", "Ольга"),
    ("windows-1250", "Łukasz"),
    ("iso-8859-2", "Wałęsa"),
    ("windows-1253", "Νίκος"),
    ("windows-1255", "דוד"),
    ("windows-1256", "محمد"),
    ("cp874", "สมชาย"),
    ("shift-jis", "アンナ"),
    ("gbk", "李明"),
    ("big5", "陳大文"),
    ("euc-kr", "민준"),
    ("mac-roman", "José"),
    ("cp850", "José"),
]
WESTERN = ["Zoë", "Niccolò", "Sæþór", "Conceição", "Jääskeläinen", "Šárka", "Zoë O\u2019Dell", "Maria à Beça"]
IVAN = "\n".join(["username", "Иван"])


def told(content, **options):
    said = []
    rosters.read(content, "club.csv", tell=said.append, **options)
    return said


@pytest.mark.parametrize(("encoding", "name"), LEGACY)
def test_another_encoding_is_refused_until_it_is_named(encoding, name):
    content = f"username\r\nada\r\n{name}\r\n".encode(encoding)
    with refused("invalid_request", "--encoding"):
        read(content)
    assert read(content, encoding=encoding) == [("ada", None), (name, None)]
    assert told(content, encoding=encoding) == []


def test_a_file_in_two_encodings_is_refused():
    with refused("invalid_request", "row 2: 'ZoÃ«' is an unlikely name"):
        read("username\nZoë\n".encode() + "José".encode("cp1252"))


def test_windows_1252_is_read_and_each_name_that_depends_on_it_is_shown():
    guess, *doubts = told("\n".join(["username", "ada", *WESTERN]).encode("cp1252"))
    assert ("Windows-1252" in guess, "--encoding" in guess) == (True, True)
    assert doubts == [
        f"row {number}: The spelling of {name!r} depends on the guessed encoding."
        for number, name in enumerate(WESTERN, start=3)
    ]


def test_only_the_names_are_judged():
    assert told(b"username,club\nada," + "Москва".encode("cp1251"))[1:] == [
        "No name depends on the guessed encoding."
    ]


def test_utf_16_is_a_guess_only_without_its_mark():
    assert "read as UTF-16-LE" in told(IVAN.encode("utf-16-le"))[0]
    for encoding in ("utf-16", "utf-8", "utf-8-sig"):
        assert told(IVAN.encode(encoding)) == []


def test_a_byte_order_mark_outranks_the_encoding_given():
    assert read(IVAN.encode("utf-8-sig"), encoding="cp1251") == [("Иван", None)]


@pytest.mark.parametrize("encoding", ["klingon", "rot13", "zlib", "punycode", "unicode_escape", "a\0"])
def test_what_is_no_encoding_of_files_is_refused(encoding):
    with refused("invalid_request", "is not a known encoding"):
        read("username\nada", encoding=encoding)


def test_a_file_that_is_not_in_the_encoding_given_is_refused():
    with refused("invalid_request", "is not text in utf-8"):
        read("username\nZoë".encode("cp1252"), encoding="utf-8")
