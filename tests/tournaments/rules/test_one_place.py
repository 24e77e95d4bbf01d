"""A format is one file, and a field of a definition is described once."""

import re
from pathlib import Path
from typing import get_args

import pytest

from tests.helpers import refused
from tests.tournaments.rules.hall import SWISS, Hall
from tournaments.admin.decisions import Create
from tournaments.rules.definition import COMMON_OPTIONS, Definition, Format, StagePlan
from tournaments.rules.formats import FORMATS
from tournaments.rules.options import options_of
from tournaments.rules.parsing import parse

ROOT = Path(__file__).parents[3]


def test_no_code_outside_formats_compares_with_a_formats_name():
    name = "|".join([*FORMATS, "elimination"])
    comparison = re.compile(rf'(==|!=|case|in \(?) ?"({name})"|"({name})" (not )?in ')
    files = [path for app in ("tournaments", "duels") for path in (ROOT / app).rglob("*.py")]
    assert [p.name for p in files if p.parent.name != "formats" and comparison.search(p.read_text())] == []


def test_every_format_and_every_field_is_accounted_for():
    assert tuple(FORMATS) == get_args(Format)
    options = {option for rules in FORMATS.values() for option in rules.options}
    assert options | set(COMMON_OPTIONS) == {field.name for field in options_of(StagePlan)}
    described = {field.name for field in options_of(Definition)}
    assert set(Definition.__struct_fields__) - described == {"stages", "rules"}
    assert {field.name for field in options_of(StagePlan)} == set(StagePlan.__struct_fields__)


def test_a_format_gives_its_table_as_it_did_when_released():
    t = Hall(4, SWISS).play_out().t
    assert FORMATS["swiss"].table(t, t.stage) == list(t.stage.table)


def test_the_form_has_every_field():
    form = Create(subject=None, operator=None)
    wanted = [f.name for f in options_of(Definition)] + [f"stages_0_{f.name}" for f in options_of(StagePlan)]
    assert set(wanted) <= set(form.fields)


@pytest.mark.parametrize("field", [f for f in options_of(Definition) if f.type is int], ids=lambda f: f.name)
def test_the_parser_keeps_to_each_fields_limits(field):
    fields = {"name": "Cup", "stages": [SWISS], "starts_at": "2027-01-08T20:00Z"}
    least, most = field.option.limits
    for value in (least, most):
        assert getattr(parse(fields | {field.name: value}), field.name) == value
    for value in (least - 1, most + 1):
        with refused("invalid_request", field.name):
            parse(fields | {field.name: value})
