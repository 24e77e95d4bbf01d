"""A session ends a fixed time after it was last used, not after signing in."""

from collections.abc import Callable

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]
LAST_USED = "last_used"


def sliding(get_response: Handler) -> Handler:
    """Django renews a session whenever it changes. Keeping the date in it makes that one write a day."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        session, today = request.session, timezone.now().date().isoformat()
        # After a failure the session may be unread, and the database away.
        is_in_use = response.status_code < 400 and session.accessed and SESSION_KEY in session
        if is_in_use and session.get(LAST_USED) != today:
            session[LAST_USED] = today
        return response

    return middleware
