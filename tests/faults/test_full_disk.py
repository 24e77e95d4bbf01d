"""SQLite's folder, or PostgreSQL's tablespace, runs out of space."""

import pytest

from tests.faults.rig import Rig
from tests.faults.services import filled

pytestmark = pytest.mark.server


def test_a_full_disk_refuses_writes_whole_and_all_resumes_when_space_is_freed():
    with Rig(on_small_disk=True) as rig:
        children = rig.site.serve().children()
        with rig.losing_nothing() as crowd:
            duel = rig.abandon_game()
            with filled(rig.disk):
                for _ in range(10):
                    crowd.is_refused()
                assert rig.idler.get(f"/duels/{duel}")["id"] == duel
            rig.awaits_penalty(duel)
        assert set(crowd.failures) == {503}
        assert set(rig.site.children()) == set(children)
