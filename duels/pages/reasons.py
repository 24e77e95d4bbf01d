"""Why something was voided or cancelled, for a reader."""

from django.utils.translation import gettext, gettext_noop

# The ledger has these in English. An operator's own words are shown as they were typed.
SERVERS_OWN = (
    gettext_noop("There were fewer than two players at the start."),
    gettext_noop("The match was decided without it."),
    gettext_noop("A clock ran out across an outage."),
    gettext_noop("A start window ran out across a pause."),
    gettext_noop("The site was restored from a backup."),
)


def translated(reason: str) -> str:
    return gettext(reason) if reason in SERVERS_OWN else reason
