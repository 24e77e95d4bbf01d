"""Handing one mail to the SMTP server."""

import logging
import smtplib
from email.utils import make_msgid, parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)


def letter(to: str, subject: str, body: str, *, key: str) -> EmailMessage:
    """With one-click unsubscribe, as RFC 8058 has it."""
    link = f"{settings.PUBLIC_URL}/unsubscribe/{key}"
    headers = {
        "List-Unsubscribe": f"<{link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
        "Message-ID": make_msgid(domain=parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]),
    }
    footer = _("To get no more of these mails: %(link)s") % {"link": link}
    return EmailMessage(" ".join(subject.split()), f"{body}\n\n-- \n{footer}\n", to=[to], headers=headers)


def send(message: EmailMessage) -> bool:
    """False if it should be tried again."""
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as refusal:
        return all(code >= 500 for code, _text in refusal.recipients.values())
    except OSError as error:  # its text may hold the address
        logger.warning("A mail must wait: %s %s", type(error).__name__, getattr(error, "smtp_code", ""))
        return False
    return True
