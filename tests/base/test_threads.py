import asyncio
import threading

import pytest

from counterfoil.base.errors import Overloaded
from counterfoil.base.threads import ThreadPool


async def test_a_full_pool_sheds_work_and_recovers():
    thread_pool, release = ThreadPool("reranking", threads=1, queue=1), threading.Event()
    started = [thread_pool.run(release.wait) for _ in range(2)]
    with pytest.raises(Overloaded, match="reranking"):
        await thread_pool.run(int)
    release.set()
    await asyncio.gather(*started)
    assert await thread_pool.run(int, "7") == 7
