"""Tells the bank's staff about a case. Each channel is a job of its own, so one's retries never repeat the other."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, select

from counterfoil.base.clock import Clock
from counterfoil.base.errors import Unavailable
from counterfoil.base.ids import new_id
from counterfoil.cases.case import Case, CaseStatus, find_cases
from counterfoil.cases.tables import cases
from counterfoil.cases.tokens import HandOffTokens
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.scope import Bank
from counterfoil.jobs.queue import Job, Jobs
from counterfoil.jobs.tables import jobs
from counterfoil.remote.breaker import Breaker
from counterfoil.remote.mail import MailServer
from counterfoil.remote.webhooks import post_webhook
from counterfoil.storage.database import Database

WEBHOOK_JOB = "case.webhook"
EMAIL_JOB = "case.email"
_CHANNELS: dict[str, Literal["webhook", "email"]] = {WEBHOOK_JOB: "webhook", EMAIL_JOB: "email"}
_ATTEMPTS = 131  # ten in the first hour and a half, and then one an hour: five days, which outlast a long weekend
_CASE = jobs.c.payload["case"].as_string()

_HEADLINES = {
    "case.opened": "New case",
    "case.updated": "More details on case",
    "case.contact_left": "Contact details left for case",
    "case.withdrawn": "The customer has withdrawn case",
}


@dataclass(frozen=True, slots=True)
class FailedNotice:
    case_id: str
    channel: Literal["webhook", "email"]
    event: str
    attempts: int
    error: str
    next_try_at: datetime | None
    """None once it has been given up on."""


def queue_notices(queue: Jobs, bank: Bank, case_id: str, event: str) -> None:
    """Joins the open write, so a case and its notices are stored together or not at all."""
    settings = bank.settings.hand_off
    for kind, address in ((WEBHOOK_JOB, settings.webhook), (EMAIL_JOB, settings.email)):
        if address:
            queue.enqueue(bank.id, kind, {"case": case_id, "event": event, "message": new_id("msg")})


def notices_of(bank_id: str, case_ids: Collection[str] | Select[Any]) -> ColumnElement[bool]:
    """Picks the jobs of those that have not arrived."""
    return and_(jobs.c.bank_id == bank_id, jobs.c.kind.in_(_CHANNELS), _CASE.in_(case_ids))


def is_of_an_open_case() -> ColumnElement[bool]:
    return exists().where(cases.c.bank_id == jobs.c.bank_id, cases.c.id == _CASE, cases.c.status != CaseStatus.CLOSED)


def failed_notices(connection: Connection, bank_id: str, case_ids: Collection[str]) -> list[FailedNotice]:
    query = select(jobs).where(notices_of(bank_id, case_ids), jobs.c.error.is_not(None))
    return [
        FailedNotice(
            job.payload["case"], _CHANNELS[job.kind], job.payload["event"], job.attempts, job.error, job.due_at
        )
        for job in connection.execute(query.order_by(jobs.c.created_at, jobs.c.kind))
    ]


def webhook_secret(keys: Keys, bank_id: str) -> bytes:
    return keys.derive(f"webhooks/{bank_id}")


class Notices:
    def __init__(
        self, database: Database, clock: Clock, banks: Banks, keys: Keys, tokens: HandOffTokens, smtp_url: str | None
    ) -> None:
        self._database = database
        self._clock = clock
        self._banks = banks
        self._keys = keys
        self._tokens = tokens
        self._mail = MailServer.from_url(smtp_url) if smtp_url else None
        self._breakers = defaultdict[str, Breaker](lambda: Breaker(clock, failures=3))
        self._causes: dict[str, str] = {}

    @property
    def handlers(self) -> Mapping[str, Callable[[Job], None]]:
        return {WEBHOOK_JOB: self._post, EMAIL_JOB: self._email}

    @property
    def attempts(self) -> Mapping[str, int]:
        return dict.fromkeys(_CHANNELS, _ATTEMPTS)

    def _post(self, job: Job) -> None:
        bank, case = self._subject_of(job)
        if case and (url := bank.settings.hand_off.webhook):
            data = _facts(case) | {"bank": bank.id, "token": self._tokens.issue(bank, case)}
            body = {"type": job.payload["event"], "timestamp": job.created_at.isoformat(), "data": data}
            secrets = [webhook_secret(keys, bank.id) for keys in (self._keys, self._keys.previous) if keys]
            with self._unless_resting(url):
                post_webhook(url, secrets, job.payload["message"], self._clock.now(), body)

    def _email(self, job: Job) -> None:
        bank, case = self._subject_of(job)
        if not (case and (address := bank.settings.hand_off.email)):
            return
        if not self._mail:
            raise Unavailable(f"{bank.id} wants its cases by e-mail, but no server is named. Set COUNTERFOIL_SMTP_URL.")
        subject = f"{_HEADLINES[job.payload['event']]} {case.id} ({case.kind.replace('_', '-')})"
        facts = "\n".join(_in_words(_facts(case) | {"change": "; ".join(_in_words(case.change))}))
        text = f"{subject} at {bank.settings.name}.\n\n{facts}\n\nOpen it in the queue of cases to reply.\n"
        with self._unless_resting(self._mail.host):
            self._mail.send(address, subject, text, job.payload["message"])

    @contextmanager
    def _unless_resting(self, receiver: str) -> Iterator[None]:
        """Or else many notices, each waiting for a receiver that hangs, would hold up all other background work."""
        breaker = self._breakers[receiver]
        if breaker.is_resting and receiver in self._causes:
            raise Unavailable(self._causes[receiver])
        try:
            yield
        except Unavailable as failure:
            self._causes[receiver] = str(failure)
            breaker.failed()
            raise
        breaker.answered()

    def _subject_of(self, job: Job) -> tuple[Bank, Case | None]:
        """Read afresh at each try: the address may have been mended, or the case erased."""
        with self._database.read() as connection:
            found = find_cases(connection, job.bank_id, cases.c.id == job.payload["case"])
        return self._banks.get(job.bank_id), next(iter(found), None)


def _in_words(facts: Mapping[str, Any]) -> list[str]:
    return [f"{name.replace('_', ' ')}: {value}" for name, value in facts.items() if value]


def _facts(case: Case) -> dict[str, Any]:
    return {
        "id": case.id,
        "kind": case.kind,
        "reason": case.reason,
        "status": case.status,
        "outcome": case.outcome,
        "noticed_at": case.noticed_at.isoformat(timespec="seconds"),
        "due_at": case.due_at.isoformat(timespec="seconds"),
        "transaction": case.transaction_id,
        "card": case.card_id,
        "change": dict(case.change),
        "summary": case.summary,
    }
