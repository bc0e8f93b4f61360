from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import anyio
import pytest

from counterfoil.base.errors import Invalid, Unavailable
from counterfoil.jobs.queue import MOST_ATTEMPTS, Jobs
from counterfoil.jobs.worker import Worker
from counterfoil.storage.database import DatabaseUnavailable
from tests.support.people import make_bank

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


@pytest.fixture
def jobs(database, clock):
    make_bank(database)
    return Jobs(database, clock)


def fail(job):
    raise Unavailable("The mail server is down.")


async def test_plain_and_async_handlers_run_once_when_due(jobs, clock):
    seen = []

    async def later(job):
        seen.append(job)

    worker = Worker(jobs, {"now": seen.append, "later": later})
    jobs.enqueue("larch", "now", {"n": 1})
    jobs.enqueue("larch", "later", {"n": 2}, delay=MINUTE)
    jobs.enqueue("larch", "known only to a newer release", {})
    assert await worker.run_due() == 1
    clock.advance(HOUR)
    assert await worker.run_due() == 1
    assert [(job.bank_id, job.payload) for job in seen] == [("larch", {"n": 1}), ("larch", {"n": 2})]


def test_a_job_rolls_back_with_the_write_that_asked_for_it(database, jobs):
    with suppress(Invalid), database.write():
        jobs.enqueue("larch", "mail", {})
        raise Invalid("no")
    assert jobs.claim(["mail"], MINUTE) is None


def test_a_key_merges_only_jobs_that_have_not_started(jobs):
    for _ in range(2):
        jobs.enqueue("larch", "index", {}, key="tariff")
    assert jobs.claim(["index"], MINUTE)
    assert not jobs.claim(["index"], MINUTE)
    jobs.enqueue("larch", "index", {}, key="tariff")
    assert jobs.claim(["index"], MINUTE)


def test_workers_that_claim_at_once_never_share_a_job(jobs):
    for number in range(30):
        jobs.enqueue("larch", "mail", {"n": number})
    with ThreadPoolExecutor(8) as pool:
        shares = pool.map(lambda _: list(iter(lambda: jobs.claim(["mail"], MINUTE), None)), range(8))
    assert sorted(job.payload["n"] for share in shares for job in share) == list(range(30))


def test_a_crashed_workers_job_passes_on_and_its_late_word_counts_for_nothing(jobs, clock):
    jobs.enqueue("larch", "mail", {})
    lost = jobs.claim(["mail"], MINUTE)
    clock.advance(MINUTE)
    assert jobs.claim(["mail"], MINUTE).attempt == 2
    jobs.finish(lost)
    clock.advance(MINUTE)
    assert jobs.claim(["mail"], MINUTE).attempt == 3


async def test_a_slow_job_keeps_its_lease(jobs, clock, monkeypatch):
    renewals, rivals = [], []
    renew = jobs.renew
    monkeypatch.setattr(jobs, "renew", lambda job, _: renewals.append(renew(job, HOUR)))

    async def slow(job):
        while not renewals:
            await anyio.sleep(0.01)
        clock.advance(MINUTE)
        rivals.append(jobs.claim(["slow"], MINUTE))

    jobs.enqueue("larch", "slow", {})
    with anyio.fail_after(20):
        await Worker(jobs, {"slow": slow}, lease_for=timedelta(seconds=0.03)).run_due()
    assert rivals == [None]


async def test_retries_wait_longer_each_time(jobs, clock):
    worker = Worker(jobs, {"mail": fail})
    jobs.enqueue("larch", "mail", {})
    runs = []
    for seconds in (0, 0, 5, 5, 5):
        clock.advance(timedelta(seconds=seconds))
        runs.append(await worker.run_due())
    assert runs == [1, 0, 1, 0, 1]


async def test_a_job_is_given_up_on_with_its_cause_but_no_customers_text(jobs, clock, caplog):
    worker = Worker(jobs, {"mail": fail, "bug": lambda job: int(job.payload["text"])})
    jobs.enqueue("larch", "mail", {})
    jobs.enqueue("larch", "bug", {"text": "a private remark"})
    runs = 0
    for _ in range(MOST_ATTEMPTS + 2):
        runs += await worker.run_due()
        clock.advance(HOUR)
    errors = {job.kind: job.error for job in jobs.failed()}
    assert runs == 2 * MOST_ATTEMPTS
    assert errors["mail"] == "The mail server is down."
    assert errors["bug"].startswith("ValueError at")
    assert "private" not in errors["bug"] + caplog.text


async def test_a_job_that_kills_every_worker_is_given_up_on(jobs, clock):
    jobs.enqueue("larch", "fatal", {})
    for _ in range(MOST_ATTEMPTS):
        jobs.claim(["fatal"], MINUTE)
        clock.advance(MINUTE)
    started = []
    await Worker(jobs, {"fatal": started.append}).run_due()
    assert (started, len(jobs.failed())) == ([], 1)


@pytest.mark.parametrize("handler", [lambda job: None, fail])
async def test_a_recurring_job_runs_once_a_period_across_replicas_for_ever(jobs, clock, handler):
    for _ in range(MOST_ATTEMPTS + 2):
        replicas = [Worker(jobs, {"tick": handler}, every={"tick": MINUTE}) for _ in range(2)]
        assert [await worker.run_due() for worker in replicas] == [1, 0]
        clock.advance(MINUTE)


async def test_the_worker_outlives_an_outage_of_the_database(jobs, monkeypatch):
    def down(*_):
        monkeypatch.undo()
        raise DatabaseUnavailable("down")

    async def handle(job):
        scope.cancel()

    jobs.enqueue("larch", "mail", {})
    monkeypatch.setattr(jobs, "claim", down)
    with anyio.fail_after(20), anyio.CancelScope() as scope:
        await Worker(jobs, {"mail": handle}).run(at_once=1, poll_seconds=0.01)
    assert scope.cancelled_caught
