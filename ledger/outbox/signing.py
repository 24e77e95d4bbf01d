"""A webhook's signature, as the Standard Webhooks specification has it."""

import base64
import hmac
import secrets
import time

PREFIX = "whsec_"


def new_secret() -> str:
    return PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def headers(secret: str, id: str, body: bytes) -> dict[str, str]:
    """The id is the same in every attempt. The time is this attempt's, since receivers refuse an old one."""
    key, now = base64.b64decode(secret.removeprefix(PREFIX)), str(int(time.time()))
    signature = base64.b64encode(hmac.digest(key, f"{id}.{now}.".encode() + body, "sha256")).decode()
    return {
        "Content-Type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{signature}",
    }
