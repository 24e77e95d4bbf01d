import pytest

from tests.console.operator import Operator


@pytest.fixture
def console(client, olga):
    client.force_login(olga.player)
    client.get("/admin/")  # the first request renews the session, which is a write
    return Operator(client)
