"""Tells the bank's staff about a case. Each channel is a job of its own, so one's retries never repeat the other."""

from collections.abc import Callable, Mapping
from typing import Any

from counterfoil.base.clock import Clock
from counterfoil.base.errors import Unavailable
from counterfoil.base.ids import new_id
from counterfoil.cases.case import Case, find_cases
from counterfoil.cases.tables import cases
from counterfoil.cases.tokens import HandOffTokens
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.scope import Bank
from counterfoil.jobs.queue import Job, Jobs
from counterfoil.remote.mail import MailServer
from counterfoil.remote.webhooks import post_webhook
from counterfoil.storage.database import Database

WEBHOOK_JOB = "case.webhook"
EMAIL_JOB = "case.email"

_HEADLINES = {
    "case.opened": "New case",
    "case.updated": "More details on case",
    "case.contact_left": "Contact details left for case",
}


def queue_notices(jobs: Jobs, bank: Bank, case_id: str, event: str) -> None:
    """Joins the open write, so a case and its notices are stored together or not at all."""
    settings = bank.settings.hand_off
    for kind, address in ((WEBHOOK_JOB, settings.webhook), (EMAIL_JOB, settings.email)):
        if address:
            jobs.enqueue(bank.id, kind, {"case": case_id, "event": event, "message": new_id("msg")})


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

    @property
    def handlers(self) -> Mapping[str, Callable[[Job], None]]:
        return {WEBHOOK_JOB: self._post, EMAIL_JOB: self._email}

    def _post(self, job: Job) -> None:
        bank, case = self._subject_of(job)
        if case and (url := bank.settings.hand_off.webhook):
            data = _facts(case) | {"bank": bank.id, "token": self._tokens.issue(bank, case)}
            body = {"type": job.payload["event"], "timestamp": self._clock.now().isoformat(), "data": data}
            post_webhook(url, webhook_secret(self._keys, bank.id), job.payload["message"], self._clock.now(), body)

    def _email(self, job: Job) -> None:
        bank, case = self._subject_of(job)
        if not (case and (address := bank.settings.hand_off.email)):
            return
        if not self._mail:
            raise Unavailable(f"{bank.id} wants its cases by e-mail, but no server is named. Set COUNTERFOIL_SMTP_URL.")
        subject = f"{_HEADLINES[job.payload['event']]} {case.id} ({case.kind.replace('_', '-')})"
        facts = "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in _facts(case).items() if value)
        text = f"{subject} at {bank.settings.name}.\n\n{facts}\n\nOpen it in the queue of cases to reply.\n"
        self._mail.send(address, subject, text, job.payload["message"])

    def _subject_of(self, job: Job) -> tuple[Bank, Case | None]:
        """Read afresh at each try: the address may have been mended, or the case erased."""
        with self._database.read() as connection:
            found = find_cases(connection, job.bank_id, cases.c.id == job.payload["case"])
        return self._banks.get(job.bank_id), next(iter(found), None)


def _facts(case: Case) -> dict[str, Any]:
    return {
        "id": case.id,
        "kind": case.kind,
        "reason": case.reason,
        "status": case.status,
        "noticed_at": case.noticed_at.isoformat(timespec="seconds"),
        "due_at": case.due_at.isoformat(timespec="seconds"),
        "transaction": case.transaction_id,
        "card": case.card_id,
        "change": dict(case.change),
        "summary": case.summary,
    }
