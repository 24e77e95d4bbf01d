"""Plain links to the stages, brackets, groups, rounds and pages that are not shown."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from django.http import QueryDict
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import astuple

from duels.web.paging import Page, page_of

Item = TypeVar("Item")
ALL_LINKED = 16
STEPS = (0, 1, 2, 10, 100, 1_000)  # from the present one, where there are too many to link them all


class Link(Struct):
    """`title` says in full what a `text` that is only a number leads to."""

    text: str
    href: str
    is_current: bool
    title: str = ""
    is_next: bool = False
    follows_gap: bool = False


class NumberedPage(Page[Item]):
    links: list[Link]


def href(query: QueryDict, anchor: str, **choices: object) -> str:
    """A choice of None is dropped, so that the page decides it again."""
    changed = query.copy()
    for name, value in choices.items():
        changed.pop(name, None)
        if value is not None:
            changed[name] = str(value)
    return f"?{changed.urlencode()}#{anchor}"


def number_asked(query: QueryDict, name: str, count: int) -> int | None:
    asked = query.get(name, "")
    return int(asked) if asked.isdecimal() and 1 <= int(asked) <= count else None


def numbered(count: int, current: int, to: Callable[[int], str], title: Callable[[int], str]) -> list[Link]:
    """None where there is no other to go to."""
    near = {1, count, *(current + sign * step for step in STEPS for sign in (1, -1))}
    numbers = range(1, count + 1) if count <= ALL_LINKED else sorted(n for n in near if 1 <= n <= count)
    return [
        Link(
            text=title(n) if n == current else str(n),
            href=to(n),
            is_current=n == current,
            title=title(n),
            is_next=n == current + 1,
            follows_gap=n > 1 and n - 1 not in numbers,
        )
        for n in numbers
        if count > 1
    ]


def _page_title(number: int) -> str:
    return _("Page %(number)s") % {"number": number}


def numbered_page(
    read: Callable[[slice], Iterable[Item]],
    query: QueryDict,
    name: str,
    *,
    total: int,
    size: int,
    showing: Callable[[], int | None] = lambda: None,
    title: Callable[[int], str] = _page_title,
) -> NumberedPage[Item]:
    """`showing` gives the index to open at. It is called only if the query and the total leave a choice."""
    count = -(-total // size)
    index = showing() if count > 1 and name not in query else None
    page = page_of(read, size, query, name, showing=index or 0)
    links = numbered(count, page.start // size + 1, lambda n: href(query, name, **{name: n}), title)
    return NumberedPage(*astuple(page), links)  # type: ignore[call-arg]
