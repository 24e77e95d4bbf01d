import pytest
from django.core.management import CommandError

from tests.helpers import duelctl, refused
from tournaments.imports import files

FIELDS = {"name": "Café €", "stages": [{"format": "swiss", "rounds": 3}]}
TEXTS = {
    "json": '\n{"name": "Café €",\n "stages": [{"format": "swiss", "rounds": 3}]}\n',
    "toml": '# Fridays\nname = "Café €"\n[[stages]]\nformat = "swiss"\nrounds = 3',
}


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_definition_reads_the_same_however_it_was_saved(saved, kind, encoding):
    for end in ("\n", "\r\n", "\r"):
        for name in (f"cup.{kind}", f"CUP.{kind.upper()}", f"cup.{kind}.txt"):
            assert files.read_definition(saved(name, TEXTS[kind].replace("\n", end), encoding)) == FIELDS


@pytest.mark.parametrize("kind", TEXTS)
def test_no_break_spaces_are_spaces(saved, kind):
    assert files.read_definition(saved("cup", TEXTS[kind].replace(" ", "\xa0"))) == FIELDS


@pytest.mark.parametrize("kind", TEXTS)
def test_a_whole_number_may_have_a_point_but_is_never_rounded(db, saved, kind):
    made = duelctl("tournament", "create", saved("cup", TEXTS[kind].replace("3", "3.0")), "--json")
    assert made["stages"][0]["rounds"] == 3
    with pytest.raises(CommandError, match="rounds: Must be a whole number"):
        duelctl("tournament", "create", saved("cup", TEXTS[kind].replace("3", "3.5")))


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("cup.json", '{"name": "Cup",\r\n oops}', "line 2"),
        ("cup.json", "", "cup.json is not valid JSON"),
        ("cup.json", '{"name": "A", "name": "B"}', "'name' is given twice"),
        ("cup.json", "[" * 50_000, "cup.json is not valid JSON"),  # how deep it reads depends on the Python
        ("cup.toml", "stages = " + "[" * 50_000, "nested too deep"),
        ("cup.toml", '\r\nname = "Cup', "cup.toml is not valid TOML"),
        ("cup.toml", "name\0", "is not text"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_definition_is_refused_with_the_cause(saved, name, text, why):
    with refused("invalid_request", why):
        files.read_definition(saved(name, text))


def test_a_definition_may_fill_the_size_limit_but_not_pass_it(saved):
    full = "#" * files.MAX_DEFINITION_BYTES
    assert files.read_definition(saved("cup.toml", full)) == {}
    with refused("too_large", "64 KiB"):
        files.read_definition(saved("cup.toml", full + "#"))


def test_each_bad_field_has_its_own_line(db, saved):
    with pytest.raises(CommandError) as caught:
        duelctl("tournament", "create", saved("cup.toml", 'nmae = "Cup"'))
    assert [line.partition(":")[0] for line in str(caught.value).splitlines()] == ["nmae", "name", "stages"]
