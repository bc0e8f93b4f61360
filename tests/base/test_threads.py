import threading

import anyio
import pytest

from counterfoil.base.errors import Overloaded
from counterfoil.base.threads import Lane


async def test_a_full_lane_sheds_work_and_recovers():
    lane, release = Lane("reranking", threads=1, queue=1), threading.Event()
    async with anyio.create_task_group() as group:
        for _ in range(2):
            group.start_soon(lane.run, release.wait)
        await anyio.wait_all_tasks_blocked()
        with pytest.raises(Overloaded, match="reranking"):
            await lane.run(int)
        release.set()
    assert await lane.run(int, "7") == 7
