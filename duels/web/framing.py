"""The content security policy of every page, and the exception for one that other sites may frame."""

from django.http import HttpResponse

_WITHIN = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'"
POLICY = f"{_WITHIN}; frame-ancestors 'none'"


def allow(response: HttpResponse) -> HttpResponse:
    response["Content-Security-Policy"] = _WITHIN
    vars(response)["xframe_options_exempt"] = True
    return response
