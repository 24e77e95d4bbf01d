"""A long list within a page of the admin."""

from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


class Paged(NamedTuple):
    page: Page[Any]
    previous: str
    next: str


def paged(request: HttpRequest, items: Any, *, name: str, size: int) -> Paged:
    """`name` is the query parameter that holds its page's number, and the id of the element to return to."""
    page = Paginator(items, size).get_page(request.GET.get(name))

    def link(number: int) -> str:
        query = request.GET.copy()
        query[name] = str(number)
        return f"?{query.urlencode()}#{name}" if number in page.paginator.page_range else ""

    return Paged(page, link(page.number - 1), link(page.number + 1))
