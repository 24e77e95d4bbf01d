"""The outbox's tasks, called by hand."""

from tests.tournaments.evening import wait
from tournaments.messages import announcing, notifying, sending

COURIERS = (sending.hooks.couriers, announcing.couriers, notifying.by_mail, notifying.by_push)


def tick():
    sending.send_webhooks()
    sending.send_messages()


def send():
    """All that is due now."""
    tick()
    while any(couriers.busy for couriers in COURIERS):
        for couriers in COURIERS:
            couriers.wait()
        tick()


def pass_time(clock, seconds, step=None):
    """With the worker at work every `step` seconds."""
    send()
    for _ in range(seconds // (step or seconds)):
        wait(clock, step or seconds)
        send()
