"""Waiting for a page to hear its stream, and to report that its player is back."""

from contextlib import contextmanager

from tests.helpers import eventually

_COUNT_REQUESTS = """
const send = fetch;
window.unanswered = 0;
window.fetch = (...request) => (unanswered++, send(...request).finally(() => unanswered--));
"""
_LISTEN = """async () => {
  window.heard = null;
  const { watchMe } = await import("/static/site/live.js");
  watchMe((me) => (window.heard = me));
}"""


def hear_me(page):
    """Until a page has heard its first `me`, that it shows no call proves nothing."""
    page.evaluate(_LISTEN)
    eventually(lambda: page.evaluate("heard"))


def count_requests(context):
    """Call it before the pages that `coming_back` waits for are loaded."""
    context.add_init_script(_COUNT_REQUESTS)


@contextmanager
def coming_back(page):
    """The page must call off a grace. Then this waits until it has heard so, and has no repeat on its way.

    A repeat could otherwise overtake the page's next report, that it has gone.
    """
    with page.expect_response("**/start", timeout=60_000):
        yield
    hear_me(page)
    eventually(lambda: page.evaluate("heard.playing.length && !heard.away.length && !unanswered"))
