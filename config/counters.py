"""Numbers that the web processes of one `serve` add up: a row for each process, in memory that all share.

The memory is a file with no name, which `serve` holds open and each process inherits. So nothing that cleans
a folder can remove it, and a process that is started again carries on with the row of the one that died.
"""

import mmap
import os
import tempfile
from typing import IO

PLACE = "DUELS_COUNTERS"  # "descriptor:row", from `serve` to a web process
ROW_NUMBERS = 512
ROW_BYTES = 8 * ROW_NUMBERS


def new_file(rows: int) -> IO[bytes]:
    file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (the caller closes it)
    file.write(bytes(rows * ROW_BYTES))  # now, since a hole filled on a full disk would crash a process
    return file


def environment(file: IO[bytes], row: int) -> dict[str, str]:
    return {PLACE: f"{file.fileno()}:{row}"}


class Counters:
    """Only one thread of a process may change them."""

    def __init__(self, *names: object) -> None:
        assert len(names) <= ROW_NUMBERS
        if place := os.environ.get(PLACE):
            descriptor, row = map(int, place.split(":"))
            memory = mmap.mmap(descriptor, 0)
        else:
            memory, row = mmap.mmap(-1, ROW_BYTES), 0
        self._columns = {name: column for column, name in enumerate(names)}
        self._all = memoryview(memory).cast("d")
        self._own = self._all[row * ROW_NUMBERS :]

    def add(self, name: object, amount: float = 1) -> None:
        self._own[self._columns[name]] += amount

    def reset(self, name: object) -> None:
        self._own[self._columns[name]] = 0

    def total(self, name: object) -> float:
        return sum(self._all[self._columns[name] :: ROW_NUMBERS])
