"""What every `duelctl` command has: help with an example, tables or `--json`, and no tracebacks.

It lives in the lowest app so that every app's commands can use it.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, cast

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser, DjangoHelpFormatter
from django.db import Error as DatabaseError
from rich import box
from rich.console import Console, RenderableType
from rich.progress import Progress
from rich.table import Table

from ledger import schema
from ledger.chain import Fault
from ledger.store import NoSuchStream

Handler = Callable[..., None]
_PIPE_WIDTH = 10_000  # so that a link or a token is never folded when a script reads it


class _HelpFormatter(DjangoHelpFormatter, argparse.RawDescriptionHelpFormatter):
    pass


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, title=title, title_justify="left", pad_edge=False, show_edge=False)
    for column in columns:
        drawn.add_column(column, overflow="fold")
    for row in rows:
        drawn.add_row(*("" if cell is None else str(cell) for cell in row))
    return drawn


class ConsoleCommand(BaseCommand):
    """A command with verbs overrides `add_verbs`. One without overrides `add_arguments` and `run`."""

    example = ""
    needs_database = True
    expected_errors: tuple[type[Exception], ...] = (NoSuchStream, Fault)
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(
            "duelctl", subcommand, formatter_class=_HelpFormatter, epilog=_example(self.example), **kwargs
        )
        parser.add_argument("--json", action="store_true", help="print JSON, for scripts")
        parser.set_defaults(handler=self.run, needs_database=self.needs_database)
        self._parser = parser
        self._verbs: Any = None
        self.add_verbs()
        return parser

    def add_verbs(self) -> None:
        pass

    def verb(self, handler: Handler, example: str, *, needs_database: bool = True) -> CommandParser:
        """A verb named after its handler, whose docstring is its help."""
        self._verbs = self._verbs or self._parser.add_subparsers(required=True, metavar="VERB")
        summary = (handler.__doc__ or "").partition("\n")[0]
        parser: CommandParser = self._verbs.add_parser(
            _verb_name(handler),
            help=summary,
            description="\n".join(line.strip() for line in (handler.__doc__ or "").splitlines()),
            epilog=_example(example),
            formatter_class=_HelpFormatter,
        )
        parser.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print JSON, for scripts"
        )
        parser.set_defaults(handler=handler, needs_database=needs_database)
        return parser

    def verb_on_one(self, noun: str, handler: Handler, more: str = "") -> CommandParser:
        """A verb whose first argument is an id."""
        parser = self.verb(handler, f"{noun} {_verb_name(handler)} k7m2x9qe4wtn {more}".rstrip())
        parser.add_argument("id", metavar="ID", help=f"the {noun}'s id")
        return parser

    def run(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        self.wants_json = options["json"]
        try:
            if options["needs_database"]:
                schema.migrate()
            options["handler"](**options)
        except self.expected_errors as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error
        except BrokenPipeError:
            # The reader has had enough, as with `| head`. Keep the final flush from complaining too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else error) from error

    def show(self, data: object, *for_people: RenderableType) -> None:
        if self.wants_json:
            self.write_bytes(msgspec.json.format(msgspec.json.encode(data)) + b"\n")
            return
        # Markup is off, so that a name such as "[red]" stays text.
        width = None if self.stdout.isatty() else _PIPE_WIDTH
        console = Console(width=width, markup=False, emoji=False, highlight=False)
        with console.capture() as capture:
            for renderable in for_people:
                console.print(renderable, soft_wrap=isinstance(renderable, str))
        self.stdout.write("\n".join(line.rstrip() for line in capture.get().splitlines()))

    def write_bytes(self, content: bytes) -> None:
        """Byte for byte, whatever the locale. A caller's own stream may take only text."""
        if binary := getattr(self.stdout, "buffer", None):
            self.stdout.flush()
            binary.write(content)
            binary.flush()
        else:
            self.stdout.write(content.decode(), ending="")

    @contextmanager
    def progress(self, description: str, total: int | None) -> Iterator[Callable[[int], None]]:
        """A bar on standard error, where that is a terminal."""
        console = Console(file=cast(IO[str], self.stderr._out))
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(description, total=total)
            yield lambda done: bar.advance(task, done)


def _verb_name(handler: Handler) -> str:
    return handler.__name__.strip("_").replace("_", "-")


def _example(example: str) -> str:
    return "example:\n" + "\n".join(f"  duelctl {line}" for line in example.splitlines())
