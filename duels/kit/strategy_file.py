"""Loading a bot writer's file, and asking it for moves."""

import reprlib
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from duels.kit.errors import StrategyError
from duels.rules.events import Action
from duels.rules.game import Move

MOVE_SECONDS = 30
_EXAMPLES = 'Return a dict such as {"action": "hit"} or {"action": "deal", "bets": [500, 0, 0]}.'


class _Body(msgspec.Struct, forbid_unknown_fields=True):
    """What the API takes. `step` is ignored, since the kit sends its own."""

    action: Action
    bets: tuple[int, int, int] | None = None
    step: int | None = None


class TooSlow(BaseException):
    """Not an Exception, so that a strategy's own `except Exception` lets it through."""


class StrategyFile:
    """Each has its own copy of the file's globals. Use it in the main thread, which gets the alarm."""

    def __init__(self, path: str, move_seconds: int = MOVE_SECONDS) -> None:
        self.path, self._move_seconds = path, move_seconds
        choose = getattr(_load(path), "choose", None)
        if not callable(choose):
            raise StrategyError(f"{path} has no function `choose`. Add `def choose(game):` to it.")
        self._choose = choose
        signal.signal(signal.SIGALRM, self._interrupt)

    def move(self, game: dict[str, Any]) -> Move:
        signal.alarm(self._move_seconds)
        try:
            answer = self._choose(game)
        except TooSlow as error:
            late = f"It made no move in {self._move_seconds} s. To allow more, raise --move-seconds."
            raise StrategyError(f"{late}\n{_traceback(error)}") from None
        except (Exception, SystemExit) as error:
            raise StrategyError(f"It raised an exception.\n{_traceback(error)}") from None
        finally:
            signal.alarm(0)
        return _as_move(answer)

    def _interrupt(self, *_: object) -> None:
        raise TooSlow("It was stopped here.")


def illegal(move: Move, why: str) -> StrategyError:
    return StrategyError(f"{msgspec.json.encode(move).decode()} is illegal. {why}")


def _as_move(answer: object) -> Move:
    if not isinstance(answer, dict):
        raise StrategyError(f"It returned {reprlib.repr(answer)}. {_EXAMPLES}")
    try:
        body = msgspec.convert(answer, _Body)
    except msgspec.ValidationError as error:
        advice = "Each bet must be a plain int: use int(...)." if "$.bets[" in str(error) else _EXAMPLES
        raise StrategyError(f"It returned {reprlib.repr(answer)}: {error}. {advice}") from None
    move = Move(body.action, body.bets)
    if (move.action == "deal") != (move.bets is not None):
        raise illegal(move, f"A deal needs bets, and no other action takes them. {_EXAMPLES}")
    return move


def _load(path: str) -> ModuleType:
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        hint = "" if path.endswith(".py") else " Offline, the house's levels are `house` and `house~master`."
        raise StrategyError(f"{path}: {error.strerror}.{hint}") from None
    if b"\0" in source:
        raise StrategyError(f"{path} is not text in UTF-8. Save it again with that encoding.")
    module = sys.modules["__strategy__"] = ModuleType("__strategy__")  # dataclasses look it up there
    module.__file__ = path
    try:
        with _own_imports(Path(path).resolve().parent):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{path} could not be loaded.\n{_traceback(error)}") from None
    return module


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """A file can import those beside it. They are then forgotten, as another may have the same names."""
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    known = set(sys.modules)
    yield
    for name in set(sys.modules) - known:
        package = name.partition(".")[0]
        if package not in known and ((folder / f"{package}.py").is_file() or (folder / package).is_dir()):
            del sys.modules[name]


def _traceback(error: BaseException) -> str:
    """Without this file's own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    return "".join(report.format()).rstrip()
