"""Any site may call the API from a browser, with a token or as a visitor.

Never with cookies: a browser refuses `*` for a request that has them, and X-CSRFToken is not allowed.
"""

from django.http import HttpRequest, HttpResponse

_ANY_ORIGIN = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After, Content-Disposition, Idempotent-Replayed",
}
_ALLOWED = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key, Last-Event-ID",
    "Access-Control-Max-Age": "86400",
}


def preflight(request: HttpRequest) -> HttpResponse | None:
    is_one = request.method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in request.META
    return HttpResponse(status=204, headers=_ALLOWED) if is_one else None


def allow(response: HttpResponse) -> HttpResponse:
    for name, value in _ANY_ORIGIN.items():
        response[name] = value
    return response
