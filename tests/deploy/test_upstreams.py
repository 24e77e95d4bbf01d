"""How the shipped site treats web servers that fail."""

import os

import pytest

from tests.deploy.shipped import NGINX, Nginx
from tests.outbox.receivers import HANG_UP, Receiver

pytestmark = [
    pytest.mark.server,
    pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed"),
]


def test_after_every_web_server_has_failed_the_first_that_is_back_is_used_at_once(tmp_path):
    nginx = Nginx(tmp_path)
    with Receiver(HANG_UP) as one, Receiver(HANG_UP) as other, nginx.client() as http:
        nginx.ports |= {"8001": str(one.server_port), "8002": str(other.server_port)}
        with nginx:
            assert http.get("/").status_code == 502
            other.answer = 200
            assert http.get("/").status_code == 200
