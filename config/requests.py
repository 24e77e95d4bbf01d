"""Django's request, without its trust in the parameters of a header.

Django decodes with any codec that a client names, such as `charset=rot13`, and fails on a malformed name.
"""

import re
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from django.http.multipartparser import MultiPartParserError

_MULTIPART = re.compile(r'multipart/form-data\s*;.*?\bboundary=("[^"\\;]*"|[^\s";]+)', re.IGNORECASE)


class Request(WSGIRequest):
    def __init__(self, environ: dict[str, Any]) -> None:
        if ";" in environ.get("CONTENT_TYPE", ""):
            environ["CONTENT_TYPE"] = _plain(environ["CONTENT_TYPE"])
        super().__init__(environ)

    def accepts(self, media_type: str) -> bool:
        try:
            return super().accepts(media_type)
        except (LookupError, TypeError, ValueError):
            return True  # as if it had no Accept header

    def parse_file_upload(self, *arguments: Any) -> Any:
        try:
            return super().parse_file_upload(*arguments)
        except (LookupError, TypeError, ValueError) as error:
            raise MultiPartParserError("A part of the form has a malformed header.") from error


def _plain(content_type: str) -> str:
    """All text is read as UTF-8, so only a form's boundary matters."""
    if form := _MULTIPART.match(content_type):
        return f"multipart/form-data; boundary={form[1]}"
    return content_type.partition(";")[0]
