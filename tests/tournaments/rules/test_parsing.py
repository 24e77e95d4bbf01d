import pytest

from duels.rules.refusals import Invalid
from duels.rules.settings import Rules
from tests.tournaments.rules.hall import KNOCKOUT, LEAGUE, SWISS
from tournaments.rules.duration import longest_seconds
from tournaments.rules.parsing import parse

CUP = {"name": "Cup", "stages": [KNOCKOUT]}


@pytest.mark.parametrize(
    ("change", "field", "hint"),
    [
        ({"name": None}, "name", "Required"),
        ({"name": "\x1b[2J"}, "name", "1 to 100"),
        ({"max_player": 8}, "max_player", "Did you mean max_players?"),
        ({"max_players": "8"}, "max_players", "from 2 to 50,000"),
        ({"max_players": 50_001}, "max_players", "from 2 to 50,000"),
        ({"starts_at": "2027-01-08 20:00"}, "starts_at", "with its offset"),
        ({"starts_at": "9999-12-31T23:59-10:00"}, "starts_at", "with its offset"),
        ({"check_in_minutes": 15}, "check_in_minutes", "Needs starts_at"),
        ({"seeding": ["rating"]}, "seeding", "random, rating, entry"),
        ({"rules": []}, "rules", "object"),
        ({"rules": {"penalty": 10}}, "rules.penalty", "from 11"),
        ({"rules": {"max_bet": 25}}, "rules.max_bet", "multiple of 10"),
        ({"rules": {"start_seconds": 5}}, "rules.start_seconds", "beside rules"),
        ({"stages": []}, "stages", "list of 1 to 8"),
        ({"stages": ["swiss"]}, "stages[0]", "object"),
        ({"stages": [{"format": "ladder"}]}, "stages[0].format", "single_elimination"),
        ({"stages": [KNOCKOUT | {"duels": 10}]}, "stages[0].duels", "from 1 to 9"),
        ({"stages": [KNOCKOUT | {"rounds": 3}]}, "stages[0].rounds", "Only a swiss"),
        ({"stages": [KNOCKOUT | {"third_place": 1}]}, "stages[0].third_place", "true or false"),
        ({"stages": [SWISS | {"advance": 2}]}, "stages[0].advance", "last stage"),
        ({"stages": [SWISS, KNOCKOUT]}, "stages[0].advance", "Required"),
        ({"stages": [SWISS | {"advance": 1}, KNOCKOUT]}, "stages[0].advance", "at least 2"),
        ({"max_players": 4, "stages": [SWISS | {"advance": 8}, KNOCKOUT]}, "stages[0].advance", "at most 4"),
        ({"max_players": 33, "stages": [LEAGUE]}, "stages[0].groups", "need 2"),
        ({"stages": [SWISS | {"advance": 64}, LEAGUE]}, "stages[1].groups", "lower stages[0].advance"),
    ],
)
def test_a_bad_definition_names_the_field_and_what_would_be_right(change, field, hint):
    with pytest.raises(Invalid) as caught:
        parse(CUP | change)
    assert hint in caught.value.errors[field]


def test_a_definition_reads_back_as_itself():
    definition = parse(
        CUP | {"starts_at": "2027-01-08T20:00+01:00", "stages": [LEAGUE | {"advance": 4}, SWISS]}
    )
    assert parse(definition.as_fields()) == definition
    assert definition.capacity == 32


def test_with_the_default_clocks_a_round_can_take_fifty_minutes():
    swiss = parse(CUP | {"stages": [SWISS | {"rounds": 3, "break_seconds": 60}]})
    assert longest_seconds(swiss, Rules(), 16) == 3 * 50 * 60 + 2 * 60
    assert longest_seconds(parse(CUP), Rules(), 4) == 2 * (1 + 3) * 50 * 60
