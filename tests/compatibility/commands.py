"""Every command, verb and flag of `duelctl`, as lines that can be compared between releases."""

import argparse

from django.core.management import get_commands, load_command_class

APPS = ("config", "duels", "ledger", "tournaments")


def listed():
    ours = {name: app for name, app in get_commands().items() if app.partition(".")[0] in APPS}
    parsers = {
        name: load_command_class(app, name).create_parser("duelctl", name) for name, app in ours.items()
    }
    return sorted(line for name, parser in parsers.items() for line in lines_of(name, parser))


def lines_of(words, parser):
    yield words
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for verb, its_parser in action.choices.items():
                yield from lines_of(f"{words} {verb}", its_parser)
        elif action.help != argparse.SUPPRESS:
            for flag in action.option_strings:
                yield f"{words} {flag}"
                if not isinstance(action.choices, range):
                    yield from (f"{words} {flag} {choice}" for choice in action.choices or ())
