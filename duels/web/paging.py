"""Long lists on a web page, a part at a time. Each has its own query parameter. The API has `pagination`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from django.http import QueryDict
from msgspec import Struct

Item = TypeVar("Item")
MAX_DIGITS = 6


class Page(Struct, Generic[Item]):
    """`previous` and `next` are links, or empty. They lead to the element whose id is `name`."""

    name: str
    items: list[Item]
    start: int
    previous: str
    next: str

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    @property
    def is_whole(self) -> bool:
        return not (self.previous or self.next)


def page_of(
    read: Callable[[slice], Iterable[Item]],
    size: int,
    query: QueryDict,
    name: str = "page",
    *,
    showing: int = 0,
) -> Page[Item]:
    """The page that the query asks for, or else the one with the index `showing`. Only it is read."""
    asked = query.get(name, "")
    is_number = asked.isdecimal() and len(asked) <= MAX_DIGITS and int(asked) > 0
    number = int(asked) if is_number else showing // size + 1
    start = (number - 1) * size
    found = list(read(slice(start, start + size + 1)))
    if start and not found:  # the list has shrunk since the link was made
        return page_of(read, size, _asking(query, name, 1), name)

    def link(to: int) -> str:
        return f"?{_asking(query, name, to).urlencode()}#{name}"

    previous, next = link(number - 1) if start else "", link(number + 1) if len(found) > size else ""
    return Page(name, found[:size], start, previous, next)


def _asking(query: QueryDict, name: str, number: int) -> QueryDict:
    changed = query.copy()
    changed[name] = str(number)
    return changed
