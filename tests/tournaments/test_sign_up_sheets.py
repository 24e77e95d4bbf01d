"""Rosters as organisers really have them: other headings, real names, and imported more than once."""

import re

import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from duels.logbook.models import LogEntry
from duels.players import names, origins
from duels.players.models import Origin, Player
from duels.services import batches
from tests.helpers import duelctl, refused
from tests.tournaments.evening import Evening
from tests.tournaments.sheets import field_of, read, xlsx
from tournaments.imports import rosters

REAL = {"Anna von Berg": "Anna_von_Berg", "O'Dell": "ODell", "_moth": "moth", "アンナ・リー": "アンナ_リー"}


@pytest.fixture(params=["at once", "in batches"])
def cup(request, olga, monkeypatch):
    if request.param == "in batches":
        monkeypatch.setattr(batches, "SIZE", 1)
    return Evening(olga, [], start=False)


@pytest.fixture
def import_(cup, tmp_path):
    def run(*lines, into=cup, options=("--create",)):
        (file := tmp_path / "sheet.csv").write_text("\n".join(lines), "utf-8")
        return duelctl("tournament", "import", into.id, file, *options)

    return run


@pytest.mark.parametrize(
    ("text", "username"),
    [
        ("Timestamp,Discord username\n2027/01/02 10:00:00,moth", "moth"),
        ("Timestamp;Name;What is your Discord username?\n1;Ann Lee;moth", "moth"),
        ("Discord username,Username\nmoth,ada", "ada"),
        ("First Name,Last Name\nAnn,Lee", "Ann_Lee"),
        ("Cognome\tNome\nLee\tAnn", "Ann_Lee"),
        ('Club,Full name\nRome,"Lee, Ann"', "Lee_Ann"),
        ("User,Name\n7,Ann Lee", "Ann_Lee"),
        ("username;\nada;", "ada"),
        ("Player,Club\nada,Rome", "ada"),
        ("Write your username below\nName,Notes\nAnn Lee,I lost my username", "Ann_Lee"),
        ("Name,Spring Cup,Rome\nusername\nada", "ada"),
        ("Username\nann.lee@example.org", "ann.lee"),
        ('Name;Notes\nAnn Lee;"two\nlines"', "Ann_Lee"),
    ],
)
def test_the_likely_column_is_found(text, username):
    assert read(text) == [(username, None)]


def test_a_sheet_headed_username_outranks_an_earlier_likely_one():
    assert read(xlsx([("Name",), ("Judge Dee",)], [("username",), ("ada",)])) == [("ada", None)]


def test_a_column_can_be_named_and_must_be_if_two_are_as_likely():
    text = "Имя,Фамилия,Discord username,Twitch username,C++\nAnn,Lee,moth,mothtv,pro"
    with refused("invalid_request", "under 'Discord username' or 'Twitch username'. Say which (--column)"):
        read(text)
    for column, username in {"twitch USERNAME": "mothtv", "Имя + Фамилия": "Ann_Lee", "C++": "pro"}.items():
        assert read(text, column=column) == [(username, None)]
    for column in ("Steam", "+"):
        with refused("invalid_request", f"no column headed {column!r}"):
            read(text, column=column)


def test_joined_columns_give_the_same_person_as_one_column():
    joined = rosters.read(b"A,B\nAnn,Lee", "roster", column="A+B")
    assert joined == rosters.read(b"Name\nAnn Lee", "roster")


@given(
    st.text("aZ9 _.-'@ßİ李½ﬁ™\u0308\u093e\u200d\u3164\ufe0f\u1100\u1161😀", max_size=60),
    st.integers(2, 50_000),
)
def test_any_derived_name_is_a_username(real_name, number):
    if derived := names.derive(real_name):
        assert len(derived) < names.MIN_LENGTH or not names.problem(derived)
        assert not names.problem(names.numbered(derived, number))


def test_a_persons_digest_never_changes():
    stored = "9c53b23befebe7fbc11192f4ffe9982a6fc83ae78938849ade95a024a4e98607"
    assert origins.digest("Ann O'Dell", "ann@example.org") == stored
    assert origins.digest("ANN  o\u2019dell", "Ann@Example.org") == stored


def test_each_new_account_is_shown_beside_its_real_name(cup, import_):
    with pytest.raises(CommandError, match=r"row 2: 'Anna von Berg' has no account.*--create"):
        import_("username", *REAL, options=())
    printed = import_("username", *REAL)
    assert dict(re.findall(r"row \d: (.+) gets the new account (.+)\.", printed)) == REAL
    assert field_of(cup) == list(REAL.values())
    entries = import_("username", *REAL, options=["--json"])
    assert {entry["real_name"]: entry["player"] for entry in entries} == REAL


def test_the_column_that_was_guessed_is_named(import_):
    assert "read from 'First Name' and 'Last Name'" in import_("First Name,Last Name", "Ann,Lee")


def test_similar_names_get_an_account_each(cup, import_):
    long = "Maria de los Angeles Fernandez"
    import_("username", "O'Dell", "O\u2019De'll", "ODell", f"{long} Ruiz", f"{long} Diaz", "李", "@house")
    derived = ["Maria_de_los_Angeles_Fernandez", "Maria_de_los_Angeles_Fernand_2", "李_2", "house_2"]
    assert field_of(cup) == ["ODell_2", "ODell_3", "ODell", *derived]


def test_a_real_name_never_enters_a_strangers_account(cup, import_, ada):
    duelctl("player", "create", "ann_lee", "Ann_Lee_2")
    with pytest.raises(CommandError, match=r"'Ada' has no account.*head its column 'username'"):
        import_("Name", "Ada", options=())
    import_("Name", "Ann Lee", "Ada")
    assert field_of(cup) == ["Ann_Lee_3", "Ada_2"]


@pytest.mark.parametrize(
    ("heading", "one", "other"), [("Email", "a@example.org", "b@example.org"), ("Member no.", "17", "18")]
)
def test_namesakes_are_told_apart_by_their_contact_or_refused(cup, import_, olga, heading, one, other):
    for same in ("", one):
        with pytest.raises(CommandError, match=r"row 3: 'ann lee' is already in row 2\. If they are two"):
            import_(f"Name,{heading}", f"Ann Lee,{same}", f"ann  lee,{same}")
    import_(f"Name,{heading}", f"Ann Lee,{one}", f"Ann Lee,{other}")
    assert field_of(cup) == ["Ann_Lee", "Ann_Lee_2"]
    import_(f"Name,{heading}", f"Ann Lee,{other}", into=(later := Evening(olga, [], start=False)))
    assert field_of(later) == ["Ann_Lee_2"]


def test_a_username_that_is_another_rows_account_is_refused(import_):
    import_("username", "_moth")
    with pytest.raises(CommandError, match="row 3: 'moth' and row 2's '_moth' are one account"):
        import_("username", "_moth", "moth")


def test_a_sheet_finds_the_same_accounts_however_it_has_changed(cup, import_, olga):
    import_("Name,Paid", "O'Dell,no", "ODell,no", "Ann Lee,no")
    duelctl("player", "rename", "Ann_Lee", "ann")
    later = Evening(olga, [], start=False)
    for into in (cup, later):
        printed = import_("Paid;First name;Last name", "no;;O'De'll", "yes;Ann;Lee", "no;;ODell", into=into)
        assert "row 3: Ann Lee has the account ann, from an earlier import." in printed
    assert field_of(cup) == ["ODell", "ODell_2", "ann", "ODell_3"]
    assert field_of(later) == ["ODell_3", "ann", "ODell_2"]
    assert Player.objects.count() == 5


def test_a_real_name_is_not_logged_and_erasure_forgets_it(import_):
    import_("Name", "Ann Lee", "Bo Kim")
    duelctl("player", "erase", "Ann_Lee")
    assert [origin.player.username for origin in Origin.objects.all()] == ["Bo_Kim"]
    assert not re.search("Lee|Kim", repr(list(LogEntry.objects.values())))


def test_those_who_left_stay_out_and_are_named_by_row(cup, import_):
    sheet = ("username,seed", "ann,", "bob,1", "cy,2", "Di Fox,")
    import_(*sheet)
    duelctl("tournament", "withdraw", cup.id, "bob")
    duelctl("tournament", "disqualify", cup.id, "cy", "--reason", "Cheated")
    duelctl("player", "ban", "Di_Fox")
    assert re.findall("row .* left out", import_(*sheet, "ed,")) == [
        "row 3: bob withdrew, and is left out",
        "row 4: cy was disqualified, and is left out",
        "row 5: Di Fox (Di_Fox) withdrew, and is left out",
    ]
    assert field_of(cup) == ["ann", "ed"]


def test_a_late_import_does_not_bring_back_those_who_missed_check_in(import_, olga, clock):
    swiss = {"format": "swiss", "rounds": 3}
    cup = Evening(olga, 5, swiss, start=False, starts_at="2027-01-08T22:00Z", check_in_minutes=600)
    for name in ("p1", "p2", "p3", "p4"):
        duelctl("tournament", "check-in", cup.id, name)
    duelctl("tournament", "start", cup.id)
    assert "row 2: p5 did not check in, and is left out." in import_("username", "p5", "late", into=cup)
    assert field_of(cup) == ["p1", "p2", "p3", "p4", "late"]


def test_the_command_takes_an_encoding_and_a_column(cup, tmp_path):
    (file := tmp_path / "sheet.csv").write_text("\n".join(["Клуб,Ник", "Тула,Иван"]), "cp1251")
    duelctl("tournament", "import", cup.id, file, "--create", "--encoding", "cp1251", "--column", "Ник")
    assert field_of(cup) == ["Иван"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Tom Hill", "Maria de los Angeles Fernandez Ruiz"])
@pytest.mark.parametrize("contact", ["new@example.org", ""])
@pytest.mark.parametrize(
    ("verb", "how"), [("disqualify", "was disqualified"), ("withdraw", "withdrew")], ids=["out", "gone"]
)
def test_a_changed_contact_does_not_let_a_leaver_back_in(cup, import_, name, contact, verb, how):
    duelctl("player", "create", names.derive(name))
    import_("Name,Email", f"{name},old@example.org", "Bo Kim,")
    account = field_of(cup)[0]
    duelctl("tournament", verb, cup.id, account, "--reason", "Because")
    last = import_("Name,Email", f"{name},{contact}", "Bo Kim,", "Cy Fox,").splitlines()[-1]
    assert last.startswith(f"Warning: row 2: {name} is left out, and may be {account}, who {how}.")
    assert "Enter a player" in last
    assert (field_of(cup), Origin.objects.count()) == (["Bo_Kim", "Cy_Fox"], 3)


def test_a_leavers_account_from_another_tournament_stays_out_too(cup, import_, olga):
    import_("Name,Email", "Tom Hill,old@example.org")
    import_("Name,Email", "Tom Hill,new@example.org", into=Evening(olga, [], start=False))
    duelctl("tournament", "withdraw", cup.id, "Tom_Hill")
    assert "may be Tom_Hill, who withdrew" in import_("Name,Email", "Tom Hill,new@example.org")
    assert field_of(cup) == []


def test_a_name_that_may_be_entered_twice_is_warned_of_once(cup, import_):
    import_("Name,Email", "Sue Park,sue@example.org")
    sheet = ("Name,Email", "Bo Kim,", "Sue Park,")
    assert "Warning: row 3: Sue Park may be Sue_Park, who is already entered." in import_(*sheet)
    duelctl("tournament", "withdraw", cup.id, "Sue_Park")
    assert "Warning" not in import_(*sheet)
    assert field_of(cup) == ["Bo_Kim", "Sue_Park_2"]


def test_a_namesake_is_entered_if_the_leaver_has_a_row_or_made_their_own_account(cup, import_):
    import_("Name,Email", "Tom Hill,a@example.org")
    import_("username", "Bo_Kim")
    for name in field_of(cup):
        duelctl("tournament", "withdraw", cup.id, name)
    printed = import_("Name,Email", "Tom Hill,b@example.org", "Tom Hill,a@example.org", "Bo Kim,")
    assert ("may be" in printed, field_of(cup)) == (False, ["Tom_Hill_2", "Bo_Kim_2"])


def test_a_row_with_only_its_number_is_empty():
    rows = [("#", "First name", "Surname"), (1, "Ann", "Lee"), (2,), ("3.", "", " ")]
    assert read(xlsx(rows)) == read("No,Name\n1,Ann Lee\n2,\n3") == [("Ann_Lee", None)]
    for text in ("#,Name,Club\n1,,Rome", "Member no.,Name\n17,"):
        with refused("invalid_request", "row 2: The name is empty."):
            read(text)


@pytest.mark.parametrize("answer", ["", "none", "N/A", "-", "No Discord"])
def test_no_answer_under_discord_is_refused_with_the_way_out(answer):
    text = f"Name,Discord username (optional)\nAnn Lee,{answer}"
    with refused("invalid_request", "or name another column (--column)"):
        read(text)
    assert read(text, column="Name") == [("Ann_Lee", None)]


def test_an_account_named_none_is_warned_of_only_when_it_is_made(cup, import_, olga):
    printed = import_("username", "none", "n/a")
    assert re.findall("Warning: row (.): '(.+)' may mean", printed) == [("2", "none"), ("3", "n/a")]
    assert "Warning" not in import_("username", "none", into=(later := Evening(olga, [], start=False)))
    assert field_of(later) == ["none"]


@pytest.mark.parametrize("heading", ["Discord username (optional)", "Handle"])
def test_a_handle_may_have_its_at_sign(cup, import_, ada, heading):
    import_(heading, "@ada")
    assert field_of(cup) == ["ada"]
