"""Logs that hold no secret."""

import logging
import re
import traceback
from collections.abc import Iterator

from django.db import InterfaceError, OperationalError

_SECRET_LINK = re.compile(r"/(password|confirm|unsubscribe)/\S+")
# These speak of the machine or the code. Any other may quote a row, a request or a hidden game.
_QUOTABLE = (OperationalError, InterfaceError, OSError, ImportError, NameError, RecursionError)


class RedactingFormatter(logging.Formatter):
    """Of an error it gives the kind and every line of code that led there, but seldom the message."""

    def format(self, record: logging.LogRecord) -> str:
        errors = list(_chain(record.exc_info[1] if record.exc_info else None))
        message = record.getMessage()
        for error in errors:  # Celery, for one, repeats the error in its own message
            for quoted in filter(None, (repr(error), str(error), str(error).partition("\n")[0])):
                message = re.sub(rf"(?<!\w){re.escape(quoted)}(?!\w)", type(error).__name__, message)
        bare = {"msg": message, "args": None, "exc_info": None, "exc_text": None}
        lines = [super().format(logging.makeLogRecord(vars(record) | bare))]
        for error in reversed(errors):
            frames = "".join(traceback.format_tb(error.__traceback__))
            lines.append(f"Traceback (most recent call last):\n{frames}{_summary(error)}")
        return _SECRET_LINK.sub(r"/\1/...", "\n".join(lines))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _summary(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, _QUOTABLE):
        return f"{kind}: {error}".partition("\n")[0]  # PostgreSQL quotes rows on the lines that follow
    constraint = getattr(getattr(error, "diag", None), "constraint_name", None)
    return f"{kind}: {constraint}" if constraint else kind
