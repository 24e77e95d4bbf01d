import argparse
import json
import shlex

import pytest
from django.core.management import execute_from_command_line, get_commands, load_command_class

from config.cli import OVERVIEW
from tests.tournaments.evening import Evening

OURS = {
    name: app for name, app in get_commands().items() if app in ("config", "duels", "ledger", "tournaments")
}


def with_its_verbs(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            yield from action.choices.values()


@pytest.mark.parametrize("name", sorted(OURS))
def test_each_command_and_verb_has_help_with_an_example_that_takes_json(name):
    command = load_command_class(OURS[name], name).create_parser("duelctl", name)
    for parser in with_its_verbs(command):
        assert parser.description, parser.prog
        examples = parser.format_help().partition("\nexample:\n")[2].splitlines()
        assert any(example.strip().startswith(parser.prog) for example in examples), parser.prog
        for example in (line for line in examples if line.strip().startswith(parser.prog)):
            words = shlex.split(example.partition(" >")[0].partition(" |")[0], comments=True)
            assert command.parse_args([*words[2:], "--json"]).json, example


def test_the_overview_lists_every_command_but_the_parts_of_serve():
    listed = {line.split()[0] for line in OVERVIEW.split("\n\n")[1].splitlines()}
    assert listed == set(OURS) - {"web", "worker", "beat"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tournament create missing.toml", "missing.toml: No such file"),
        ("tournament create folder", "folder: Is a directory"),
        ("tournament create ''", "the file's name is empty"),
        ("tournament show ''", "There is no tournament ''"),
        ("tournament start k7m2x9qe4wtn", "There is no tournament 'k7m2x9qe4wtn'"),
        ("tournament import nope roster.csv", "There is no tournament 'nope'"),
        ("tournament import ID folder", "folder: Is a directory"),
        ("tournament export nope", "There is no tournament 'nope'"),
        ("tournament export ID --output folder", "folder: Is a directory"),
        ("tournament export ID --output missing/cup.csv", "missing/cup.csv: No such file"),
        ("tournament withdraw ID olga", "olga never entered"),
        ("tournament rule nope --draw --reason why", "There is no match 'nope'"),
        ("player create ''", "A username has 2 to 30 characters"),
        ("player link ''", "There is no player named ''"),
        ("player erase nobody", "There is no player named 'nobody'"),
        ("schedule add missing.toml", "missing.toml: No such file"),
        ("schedule pause nope", "There is no schedule 'nope'"),
        ("schedule standings nope --from 1/2/27", "'1/2/27' is not a date such as"),
        ("schedule standings nope --from 2027-02-01 --to 2027-01-01", "must not be later than --to"),
        ("outage declare --from 20:10 --reason why", "is not a time with its offset"),
    ],
)
def test_a_failure_exits_non_zero_with_one_message(olga, tmp_path, monkeypatch, capsys, line, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)  # the test's transaction needs it
    (tmp_path / "folder").mkdir()
    (tmp_path / "roster.csv").write_text("username\nada\n")
    words = shlex.split(line.replace("ID", Evening(olga, 0, start=False).id))
    with pytest.raises(SystemExit) as ended:
        execute_from_command_line(["duelctl", *words])
    out, error = capsys.readouterr()
    [said] = [text for text in error.splitlines() if not text.startswith(("usage:", " "))]
    assert (bool(ended.value.code), out) == (True, "")
    assert message in said


@pytest.mark.slow
def test_a_terminal_without_a_names_letters_breaks_neither_text_nor_json(site):
    assert site.run("player", "create", "Zoë", PYTHONIOENCODING="ascii").stdout.startswith("Zo?\n")
    [listed] = json.loads(site.run("player", "list", "--json", PYTHONIOENCODING="ascii").stdout)
    assert listed["username"] == "Zoë"
