from django.utils.translation import ngettext


def in_words(seconds: int) -> str:
    """In the largest unit that says it exactly, except that one day is 24 hours."""
    if seconds % 86_400 == 0 and seconds > 86_400:
        count = seconds // 86_400
        return ngettext("%(count)s day", "%(count)s days", count) % {"count": count}
    if seconds % 3_600 == 0:
        count = seconds // 3_600
        return ngettext("%(count)s hour", "%(count)s hours", count) % {"count": count}
    if seconds % 60 == 0:
        count = seconds // 60
        return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}
    return ngettext("%(count)s second", "%(count)s seconds", seconds) % {"count": seconds}
