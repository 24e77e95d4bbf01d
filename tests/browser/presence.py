"""Waiting for a page to report that its player is back.

That report and the next one, that the page has gone, can cross. So a test waits before it leaves a page.
"""

from contextlib import contextmanager

from tests.helpers import eventually

_COUNT_REQUESTS = """
const send = fetch;
window.unanswered = 0;
window.fetch = (...request) => (unanswered++, send(...request).finally(() => unanswered--));
"""
_LISTEN = """async () => {
  window.isBack = false;
  const { watchMe } = await import("/static/site/live.js");
  watchMe((me) => (window.isBack = me.playing.length > 0 && me.away.length === 0));
}"""


def count_requests(context):
    """Call it before the pages that `coming_back` waits for are loaded."""
    context.add_init_script(_COUNT_REQUESTS)


@contextmanager
def coming_back(page):
    """The page must call off a grace. Then this waits until it has heard so, and has no repeat on its way."""
    with page.expect_response("**/start", timeout=60_000):
        yield
    page.evaluate(_LISTEN)
    eventually(lambda: page.evaluate("isBack && !unanswered"))
