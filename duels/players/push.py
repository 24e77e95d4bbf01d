"""Web Push: the site's key, a player's subscriptions, and one message to one of them."""

import base64
import hashlib
import time
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings

from duels.players import contacts, limits
from duels.players.models import Notice, Player, PushKey, Subscription
from duels.rules.refusals import Invalid
from ledger import clock
from ledger.locks import writing
from ledger.outbox import destinations
from ledger.outbox.posting import Answer, post

MAX_SUBSCRIPTIONS = 10
GONE = (404, 410)
AUTH_BYTES = 16
SIGNED_FOR_SECONDS = 12 * 3_600  # services refuse more than a day


class Message(NamedTuple):
    """A service keeps it for a device that is off, for at most `keep_seconds`."""

    title: str
    body: str
    url: str
    keep_seconds: int
    is_urgent: bool


def private_key() -> str:
    """Made when it is first needed."""
    if not PushKey.objects.exists():
        form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        pem = ec.generate_private_key(ec.SECP256R1()).private_bytes(*form).decode()
        with writing():
            PushKey.objects.bulk_create([PushKey(pem=pem)], ignore_conflicts=True)
    return PushKey.objects.get().pem


def public_key() -> str:
    key = serialization.load_pem_private_key(private_key().encode(), None).public_key()
    point = key.public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def subscribe(*, player: Player, endpoint: str, p256dh: str, auth: str) -> Subscription:
    """A browser has one subscription, so it passes to whoever subscribed there last."""
    _check_keys(p256dh, auth)
    limits.spend(limits.SUBSCRIPTIONS, player.pk)
    _check_endpoint(endpoint)
    id = hashlib.sha256(endpoint.encode()).hexdigest()[:32]
    made = Subscription(
        id=id, player=player, endpoint=endpoint, p256dh=p256dh, auth=auth, made_at=clock.now()
    )
    with writing():
        contacts.locked(player)
        own = Subscription.objects.filter(player=player)
        if not own.filter(id=id).exists():
            contacts.tell_soon(player.pk, id, Notice.WELCOME)
        made.save()
        own.filter(id__in=[old.id for old in own.order_by("-made_at")[MAX_SUBSCRIPTIONS:]]).delete()
    return made


def unsubscribe(*, player: Player, id: str) -> None:
    with writing():
        Subscription.objects.filter(player=player, id=id).delete()


def ids_of(player: Player) -> list[str]:
    return list(Subscription.objects.filter(player=player).order_by("made_at").values_list("id", flat=True))


def send(to: Subscription, message: Message, key: str) -> Answer:
    """pywebpush encrypts and signs. Its own client would follow redirects, and connect to any address."""
    from py_vapid import Vapid  # here, so that only a worker that pushes holds them in memory
    from pywebpush import WebPusher

    payload = msgspec.json.encode({"title": message.title, "body": message.body, "url": message.url})
    body = WebPusher({"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}}).encode(
        payload
    )
    origin = urlsplit(to.endpoint)
    claims = {
        "aud": f"{origin.scheme}://{origin.netloc}",
        "sub": f"https://{urlsplit(settings.PUBLIC_URL).hostname}",  # Apple refuses a token with none
        "exp": int(time.time()) + SIGNED_FOR_SECONDS,
    }
    signer = Vapid.from_pem(key.encode())
    signer.conf["no-strict"] = True  # or it refuses a site whose name has no dot
    headers = {
        **signer.sign(claims),
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": str(message.keep_seconds),
        "Urgency": "high" if message.is_urgent else "normal",
    }
    return post(to.endpoint, body["body"], headers)


def _check_endpoint(endpoint: str) -> None:
    try:
        if not (endpoint.startswith("https://") or settings.WEBHOOKS_PRIVATE):
            raise destinations.BadDestination("It must begin with https://.")
        if ":" in destinations.host_of(endpoint) or urlsplit(endpoint).netloc.endswith(":"):
            raise destinations.BadDestination("It must have the name of a push service.")
        destinations.check_url(endpoint)
    except destinations.BadDestination as error:
        raise Invalid({"endpoint": str(error)}) from None


def _check_keys(p256dh: str, auth: str) -> None:
    try:
        point, secret = (base64.b64decode(key + "=" * (-len(key) % 4), b"-_", True) for key in (p256dh, auth))
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        is_sound = point[0] == 4 and len(secret) == AUTH_BYTES  # 4 marks a point that is not compressed
    except ValueError:
        is_sound = False
    if not is_sound:
        raise Invalid({"keys": "Send `p256dh` and `auth` as the browser's subscription gives them."})
