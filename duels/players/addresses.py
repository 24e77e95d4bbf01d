"""A player's email address: giving one, confirming it, unsubscribing, and a forgotten password."""

import secrets
from datetime import timedelta
from typing import Literal

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.crypto import salted_hmac

from duels.players import contacts, counters, limits, links, lockout
from duels.players.models import Contact, Notice, Player
from duels.rules.refusals import Invalid, Refusal
from ledger import clock
from ledger.locks import writing

Status = Literal["unavailable", "none", "unconfirmed", "confirmed"]
MAX_LENGTH = 254
CONFIRM_WITHIN = timedelta(days=1)
LETTERS_AN_HOUR = 3  # to one address, whoever asks, so that nobody can fill a stranger's inbox
ACCOUNTS_RESET = 5
_MAILED = "mailed"  # how the key of a password link begins, if the player asked for it


def give(*, player: Player, email: str, password: str = "", address: str = "") -> None:
    """It takes the password, since an address can reset it. The old one stays until this is confirmed."""
    email = _checked(email)
    lockout.require_any_password(player, password, address)
    limits.spend(limits.ADDRESSES, player.pk)
    with writing():
        if not _may_write_to(email, Notice.CONFIRM):
            raise limits.TooMany("mails to that address", until=counters.now() + 3_600)
        contact = contacts.locked(player)
        contact.new_address, contact.confirm_key, contact.asked_at = email, _new_key(), clock.now()
        contact.save()
        contacts.tell_soon(player.pk, Notice.EMAIL, Notice.CONFIRM)


def is_unconfirmed(contact: Contact) -> bool:
    return bool(contact.new_address and contact.asked_at and clock.now() < contact.asked_at + CONFIRM_WITHIN)


def status(contact: Contact) -> Status:
    if not settings.SENDS_MAIL:
        return "unavailable"
    return "unconfirmed" if is_unconfirmed(contact) else "confirmed" if contact.address else "none"


def with_key(key: str) -> Contact | None:
    """For a link in a mail. Once an address is confirmed, the key that confirmed it unsubscribes it."""
    if not (key.isascii() and key.isalnum()):
        return None
    found = Contact.objects.filter(player__is_active=True).select_related("player")
    if contact := found.filter(confirm_key=key).first():
        return contact if is_unconfirmed(contact) else None
    return found.filter(unsubscribe_key=key).first()


def confirm(*, player: Player, key: str) -> None:
    with writing():
        contact = contacts.locked(player)
        if contact.confirm_key == key:
            contact.address, contact.unsubscribe_key = contact.new_address, key
            _save_with_no_new_address(contact)
            contacts.tell_soon(player.pk, Notice.EMAIL, Notice.WELCOME)


def unsubscribe(*, player: Player, key: str) -> None:
    """A confirmed address stays, for a forgotten password. One that is not confirmed may be a stranger's."""
    with writing():
        contact = contacts.locked(player)
        if contact.confirm_key == key:
            _save_with_no_new_address(contact)
        elif contact.unsubscribe_key == key:
            contact.by_email = []
            contact.save()


def remove(*, player: Player) -> None:
    with writing():
        contact = contacts.locked(player)
        contact.address = contact.unsubscribe_key = ""
        _save_with_no_new_address(contact)
        Notice.objects.filter(player=player, route=Notice.EMAIL).delete()


def ask_for_reset(*, email: str, address: str = "") -> None:
    """It answers alike, and commits one write, whether or not anyone has that address."""
    email = _checked(email)
    limits.spend(limits.RESETS, address)
    with writing():
        owners = Contact.objects.filter(address=email, player__is_active=True).order_by("player")
        if _may_write_to(email, Notice.RESET):
            for player in owners.values_list("player", flat=True)[:ACCOUNTS_RESET]:
                contacts.tell_soon(player, Notice.EMAIL, Notice.RESET)


def reset_link(player: Player) -> str:
    """The same one for an hour, so that a second mail does not end the first one's link."""
    recent = links.working(
        player=player, key__startswith=_MAILED, made_at__gt=clock.now() - timedelta(hours=1)
    )
    return links.url(*recent or links.make([player], key=_MAILED + secrets.token_hex(12)))


def _checked(email: str) -> str:
    if not settings.SENDS_MAIL:
        raise Refusal("wrong_status", "This server sends no email.")
    email = email.strip().lower()
    try:
        validate_email(email if len(email) <= MAX_LENGTH and email.isprintable() and '"' not in email else "")
    except ValidationError:
        raise Invalid({"email": "This is not an email address."}) from None
    return email


def _may_write_to(email: str, kind: str) -> bool:
    name = f"{kind}:{salted_hmac(__name__, email, algorithm='sha256').hexdigest()}"
    return counters.add(name, 1, seconds=3_600).used <= LETTERS_AN_HOUR


def _save_with_no_new_address(contact: Contact) -> None:
    contact.new_address = contact.confirm_key = ""
    contact.asked_at = None
    contact.save()


def _new_key() -> str:
    return secrets.token_hex(16)
