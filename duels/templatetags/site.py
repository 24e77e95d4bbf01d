from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def public_url() -> str:
    return settings.PUBLIC_URL


@register.simple_tag
def players_may_host() -> bool:
    return settings.PLAYER_TOURNAMENTS
