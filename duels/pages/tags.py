"""Tags for every template."""

from django.template import Library

from ledger import clock

register = Library()


@register.simple_tag
def site_now() -> str:
    """For countdowns, which must follow the clock that judges the deadline."""
    return clock.now().isoformat()
