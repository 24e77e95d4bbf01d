"""What the admin shows of a roster before it is confirmed."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from duels.services import batches
from tests.console.operator import Review, about, text_of
from tests.helpers import duelctl
from tests.tournaments.evening import Evening
from tests.tournaments.sheets import field_of
from tournaments.admin import entering


@pytest.fixture(params=[batches.SIZE, 1], ids=["short", "long"])
def cup(request, olga, monkeypatch):
    monkeypatch.setattr(batches, "SIZE", request.param)
    return Evening(olga, [], start=False)


@pytest.fixture
def review(console, cup):
    def upload(content, **fields):
        url, fields = f"/admin/{about(cup, 'roster')}/", {"create": "on", **fields}
        page = console.client.post(url, fields | {"file": SimpleUploadedFile("club.csv", content)})
        return Review(console, url, fields, page)

    return upload


def test_an_encoding_and_a_column_can_be_named(cup, review):
    content = "\n".join(["Ник,username", "Иван,Ваня", "Ольга,Оля"]).encode("cp1251")
    assert "row 2: 'Âàíÿ' is an unlikely name" in review(content).text
    assert "'klingon' is not a known encoding" in review(content, encoding="klingon").text
    review(content, encoding="windows-1251", column="Ник").confirm()
    assert field_of(cup) == ["Иван", "Ольга"]


def test_another_way_of_reading_needs_the_file_again(cup, review):
    page = review(b"username,nick\nann,moth\nbob,bee").confirm(column="nick")
    assert ("Choose the file again" in page.text, field_of(cup)) == (True, [])


def test_guesses_and_new_usernames_are_shown_as_text_before_anything_is_saved(cup, review):
    shown = review("Name\nZoë Lee\n<b>Bo</b>".encode("cp1252"))
    for said in (
        "read as Windows-1252",
        "'Zoë Lee' depends on",
        "row 2: Zoë Lee gets the new account Zoë_Lee",
    ):
        assert shown.text.count(said) == 1
    assert ("<b>Bo" in shown.page.text, field_of(cup)) == (False, [])
    shown.confirm()
    assert field_of(cup) == ["Zoë_Lee", "b_Bo_b"]


def test_a_username_that_was_taken_since_the_review_is_not_entered(cup, review):
    shown = review(b"Name\nAnn Lee\nBo Kim")
    duelctl("player", "create", "Ann_Lee")
    page = text_of(shown.confirm().text)
    assert ("Ann Lee gets the new account Ann_Lee_2" in page, field_of(cup)) == (True, [])


def test_who_withdrew_is_left_out_of_a_roster_but_can_be_entered_by_name(console, cup, review):
    review(b"username\nann\nbob").confirm()
    duelctl("tournament", "withdraw", cup.id, "bob")
    again = review(b"username\nann\nbob")
    assert ("row 3: bob withdrew, and is left out." in again.text, again.ticket) == (True, None)
    console.decide(about(cup, "enter"), player="bob")
    assert field_of(cup) == ["ann", "bob"]


def test_a_long_list_of_remarks_is_cut_short(review, monkeypatch):
    monkeypatch.setattr(entering, "MAX_REMARKS", 2)
    text = review(b"Name\nAnn Lee\nBo Kim\nCy Fox").text
    assert ("row 3: Bo Kim" in text, "And 2 more" in text) == (False, True)


def test_a_refused_file_is_asked_for_again_in_the_forms_own_words(review):
    earlier = review(b"username\nann").page.context["form"]["parsed"].value()
    shown = review("\n".join(["username", "Иван"]).encode("cp1251"), parsed=earlier)
    assert ("(under Encoding)" in shown.text, "choose the file again" in shown.text) == (True, True)
    assert not shown.page.context["form"]["parsed"].value()
    text = review(b"Name\nAnn Lee", create="").text
    assert ("(under Column)" in text, "(tick the box)" in text, "(--" in text) == (True, True, False)


def test_warnings_come_before_routine_remarks(review):
    review(b"Name,Email\nSue Park,sue@example.org").confirm()
    remarks = review("Name\nZoë Lee\nSue Park".encode("cp1252")).page.context["form"].remarks()
    assert remarks[0].startswith("Warning: row 3: Sue Park may be Sue_Park,")
