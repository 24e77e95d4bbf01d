"""An operator at the admin, through Django's test client."""

import html
import re
from contextlib import contextmanager
from html.parser import HTMLParser

from django.db import connection
from django.utils.html import strip_tags

from duels.logbook.models import LogEntry
from ledger.models import Event


def text_of(markup):
    return html.unescape(strip_tags(markup))


def about(cup, decision):
    return f"tournaments/tournament/{cup.id}/decide/{decision}"


@contextmanager
def writing_nothing():
    """SQLite counts rows that were rolled back too. On PostgreSQL a preview is a read-only transaction."""

    def writes():
        return (
            getattr(connection.connection, "total_changes", 0),
            Event.objects.count(),
            LogEntry.objects.count(),
        )

    before = writes()
    yield
    assert writes() == before


class _Inputs(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.within = {}, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in ("select", "textarea"):
            self.within = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.within not in self.values):
            self.values[self.within] = [attrs["value"]]
        elif tag == "input" and "name" in attrs and (attrs["type"] != "checkbox" or "checked" in attrs):
            ticked = "on" * (attrs["type"] == "checkbox")
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", ticked))

    def handle_data(self, data):
        if self.within and self.lasttag == "textarea":
            self.values[self.within] = [data]

    def handle_endtag(self, tag):
        self.within = None if tag in ("select", "textarea") else self.within


class Review:
    def __init__(self, operator, url, fields, page):
        self.operator, self.url, self.fields, self.page = operator, url, fields, page
        self.ticket = (re.findall(r'name="confirmed" value="([^"]+)"', page.text) or [None])[0]
        self.markup = " ".join(page.context["consequences"])
        self.said = [text_of(sentence) for sentence in page.context["consequences"]]
        self.text = text_of(page.text)

    def confirm(self, **changes):
        """The page that follows."""
        assert self.ticket, self.text
        hidden = {field.name: field.value() or "" for field in self.page.context["form"].hidden_fields()}
        sent = {name: value for name, value in self.fields.items() if name != "file"} | hidden | changes
        return self.operator.client.post(self.url, sent | {"confirmed": self.ticket}, follow=True)


class Operator:
    def __init__(self, client):
        self.client = client

    def get(self, url):
        page = self.client.get(f"/admin/{url}")
        assert page.status_code == 200
        return page

    def form(self, url):
        """What a browser with no script would send from this form, untouched."""
        inputs = _Inputs()
        inputs.feed(self.get(url).text.partition('class="decision"')[2])
        return {name: values for name, values in inputs.values.items() if name != "reason"}

    def review(self, url, /, **fields):
        url, fields = f"/admin/{url}/", {"reason": "Because", **fields}
        with writing_nothing():
            page = self.client.post(url, fields)
        assert page.status_code == 200
        return Review(self, url, fields, page)

    def decide(self, url, /, **fields):
        """What Review said."""
        review = self.review(url, **fields)
        done = review.confirm()
        assert done.redirect_chain, text_of(done.text)
        return " ".join(review.said)

    def buttons(self, url):
        return [title for title, _ in self.get(f"{url}/change/").context["buttons"]]
