import pytest
from hypothesis import given
from hypothesis import strategies as st

from duels.players import confusables, looks

O, A, I, M = "\u043e", "\u0430", "\u0406", "\u041c"  # noqa: E741 (Cyrillic)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("olga", twin) for twin in (f"{O}lga", "OIga", "0lga", "o1ga", f"OLG{A.upper()}", f"o{I}ga")),
        *(("admin", twin) for twin in (f"AD{M}IN", "adrnin", "adm\u0131n", "admi\u0307n", f"{A}dm\u0456n")),
        ("Ivan", "lvan"),
        ("toma", "\u0422\u043e\u043c\u0430"),
        ("Иван", "ивaн"),
        ("José", f"J{O}se\u0301"),
        ("Søren", "So\u0338ren"),
        ("カ士", "力士"),
        ("محمد1", "محمدl"),
    ],
)
def test_these_look_alike(one, other):
    assert looks.are_alike(one, other)
    assert looks.are_alike(other, one)


def test_names_that_real_people_would_have_side_by_side_all_differ():
    people = "anna Anna_2 anna.2 anna-2 Анна Инна Neil Nell Elia Ella jose José Søren Soren Müller Muller"
    people += " Ольга Олег Иван Мария Марина Νίκος Νίκη Σοφία 山田 山本 田中 김민수 김민서 محمد أحمد דוד דן"
    field = people.split()
    assert [(a, b) for a in field for b in field if a < b and looks.are_alike(a, b)] == []
    assert len({looks.key(f"player{number}") for number in range(2_000)}) == 2_000


@given(st.text(), st.text())
def test_any_text_can_be_compared(one, other):
    assert looks.are_alike(one, one)
    assert looks.are_alike(one, other) == looks.are_alike(other, one)


def test_plain_names_follow_the_table_without_loading_it():
    confusables.table.cache_clear()
    plain = {char: looks.key(char) for char in map(chr, range(128)) if char.isalnum() or char in "_.-"}
    assert confusables.table.cache_info().currsize == 0
    assert {char: looks.key(confusables.table().get(char, char)) for char in plain} == plain


def test_keys_and_digests_stay_as_they_are_stored():
    assert [looks.key(name) for name in ("Mimi_10", "Иван", "Søren")] == ["rnlrnl_lo", "ᴎbah", "so\u0337ren"]
    assert looks.digest("Rude") == "1a88367105ff0f2e007a734e97d99e7b82b78fb876fb54148d96a56514b3c9a3"


def test_among_capitals_a_small_l_passes_for_an_i():
    assert looks.are_alike("ADMlN", "admin")
    assert looks.are_alike("dina", "DlNA")
    assert not looks.are_alike("dina", "Dlna")
