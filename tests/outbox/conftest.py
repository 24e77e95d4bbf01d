from contextlib import ExitStack

import pytest

from tests.outbox.receivers import Mailbox, Receiver
from tests.outbox.worker import COURIERS


@pytest.fixture
def start(settings):
    """Starts a receiver, which the server may reach, for the rest of the test."""
    settings.WEBHOOKS_PRIVATE = True
    with ExitStack() as stack:
        yield stack.enter_context
    for couriers in COURIERS:
        couriers.wait()
        couriers.returned()


@pytest.fixture
def receiver(start):
    return start(Receiver())


@pytest.fixture
def mailbox(start, settings):
    mailbox = start(Mailbox())
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    return mailbox
