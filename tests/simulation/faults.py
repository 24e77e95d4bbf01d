"""Crashes: at a statement, at a commit, or just after one, so that its answer is lost."""

from contextlib import ExitStack, contextmanager
from functools import partial
from unittest.mock import patch

from django.db import OperationalError, connection


class Crash(OperationalError):
    pass


class LostAnswer(Crash):
    pass


def after_commit(work, *arguments):
    """A request has taken effect by the time of this work, so a crash in it loses only the answer."""
    try:
        work(*arguments)
    except Crash as crash:
        raise LostAnswer("after a commit") from crash


class Saboteur:
    """Stands between the services and the database. It strikes at most once in each piece of work."""

    def __init__(self, rng):
        self.rng = rng
        self._fuse = self._at_commit = self._on_statement = None

    @contextmanager
    def installed(self):
        with ExitStack() as stack:
            stack.enter_context(connection.execute_wrapper(self._execute))
            stack.enter_context(patch.object(connection, "commit", partial(self._commit, connection.commit)))
            yield

    @contextmanager
    def armed(self, chance, on_statement=None):
        if self.rng.random() < chance:
            self._at_commit = self.rng.choice([None, None, None, Crash, LostAnswer, LostAnswer])
            # An action is a few statements, and moving a tournament on is dozens.
            self._fuse = None if self._at_commit else self.rng.randrange(self.rng.choice([5, 15, 60]))
        self._on_statement = on_statement
        try:
            yield
        finally:
            self._fuse = self._at_commit = self._on_statement = None

    @contextmanager
    def paused(self):
        held = self._fuse, self._on_statement
        self._fuse = self._on_statement = None
        try:
            yield
        finally:
            self._fuse, self._on_statement = held

    def _execute(self, execute, statement, *arguments, **options):
        if self._on_statement:
            self._on_statement()
        if self._fuse == 0 and statement != "ROLLBACK":  # which a real crash does too
            self._fuse = None
            raise Crash("at a statement")
        if self._fuse:
            self._fuse -= 1
        return execute(statement, *arguments, **options)

    def _commit(self, commit):
        fault, self._at_commit = self._at_commit, None
        if fault is not Crash:
            commit()
        if fault:
            raise fault("at a commit")
