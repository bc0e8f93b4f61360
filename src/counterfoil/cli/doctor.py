"""Tries each part of an installation, and says what to do about those that fail."""

import os
import shutil
import stat
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Literal

from counterfoil.administration.backlog import backlog
from counterfoil.api.valkey import valkey_at
from counterfoil.app import App
from counterfoil.approvals.independence import makers_without_a_checker
from counterfoil.assistant.model.checkup import check_model
from counterfoil.assistant.model.settings import ModelSettings
from counterfoil.base.errors import CounterfoilError
from counterfoil.base.settings import Settings
from counterfoil.cli.trial_turns import try_turns
from counterfoil.identity.issuers import Issuers
from counterfoil.identity.scope import Scope
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import is_up_to_date, schema_revision

_LITTLE_ROOM = 1_000_000_000
_BACKLOG = {
    "late_jobs": "Jobs are late ({}). Check that a server is running, and read its log.",
    "late_notices": "Notices of open cases have not arrived ({}). Each case's page gives the cause.",
    "unsettled_approvals": "Approvals have no known outcome ({}). They settle once the bank's core answers.",
    "unsealed_entries": "Audit entries wait for a seal ({}). If a server is running, run `counterfoil audit verify`.",
    "overdue_cases": "Cases are past their deadline ({}). They are first in the staff's queue.",
}


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Literal["ok", "warning", "failed"]
    part: str
    detail: str


async def examine() -> AsyncIterator[Finding]:
    """A part whose failure leaves nothing else to try ends the examination."""
    part = "settings"
    try:
        settings, model_settings = Settings.from_environment(), ModelSettings.from_environment()
        for warning in settings.trial_switches:
            yield Finding("warning", part, warning)
        part = "database"
        yield (database := _database(settings))
        if database.verdict != "ok":
            return
        part = "start"
        with App(settings) as app:
            for check in (_secret_key, _disk, _encoders, _valkey, _background_work, _audit_logs):
                for finding in check(app):
                    yield finding
            async for finding in _language_model(app, model_settings):
                yield finding
            async for finding in _banks(app):
                yield finding
    except CounterfoilError as error:
        yield Finding("failed", part, str(error))


def _database(settings: Settings) -> Finding:
    with closing(Database(settings.database)) as database:
        database.check()
        with database.read() as connection:
            revision, version = schema_revision(connection), connection.dialect.server_version_info or ()
        kind = f"{'SQLite' if database.is_sqlite else 'PostgreSQL'} {'.'.join(map(str, version))}"
        if revision and not is_up_to_date(database):
            return Finding(
                "warning", "database", f"{kind}, of an earlier release. Back it up: the next start migrates it."
            )
    return Finding("ok", "database", f"{kind}, {f'schema {revision}' if revision else 'new'}.")


def _secret_key(app: App) -> Iterator[Finding]:
    part, file = "secret key", app.settings.home / "secret.key"
    yield Finding(
        "ok", part, f"It is the database's. It comes from {'the environment' if app.settings.secret_key else file}."
    )
    if os.name == "posix" and file.exists() and file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        yield Finding("warning", part, f"Others can read {file}. Run `chmod 600` on it.")
    if stranded := len(app.contacts.stored.under_earlier_keys()) + len(app.service_details.stored.under_earlier_keys()):
        cure = "Start a server with that key as COUNTERFOIL_PREVIOUS_SECRET_KEY."
        yield Finding("warning", part, f"Contact details are still under an earlier key ({stranded}). {cure}")
    elif app.keys.previous:
        yield Finding(
            "warning", part, "Only tokens still need COUNTERFOIL_PREVIOUS_SECRET_KEY. Unset it once they expire."
        )


def _disk(app: App) -> Iterator[Finding]:
    if app.database.is_sqlite:
        free = shutil.disk_usage(str(app.database.engine.url.database)).free
        yield Finding(
            "warning" if free < _LITTLE_ROOM else "ok", "disk", f"{free / 1e9:.1f} GB free beside the database."
        )


def _encoders(app: App) -> Iterator[Finding]:
    try:
        app.warm_up()
    except CounterfoilError as error:
        yield Finding("failed", "encoders", str(error))
    else:
        yield Finding("ok", "encoders", "Loaded, with each bank's index and classifier.")


def _valkey(app: App) -> Iterator[Finding]:
    if not (url := app.settings.valkey_url):
        yield Finding("ok", "rate limits", "Counted without Valkey.")
    elif valkey_at(url).check():
        yield Finding("ok", "rate limits", "Valkey answers.")
    else:
        yield Finding("failed", "rate limits", "Valkey does not answer. Check it, and COUNTERFOIL_VALKEY_URL.")


def _background_work(app: App) -> Iterator[Finding]:
    counts = asdict(backlog(app.database, app.clock.now()))
    faults = [text.format(counts[name]) for name, text in _BACKLOG.items() if counts[name]]
    faults += dict.fromkeys(f"Gave up on {job.kind} at {job.bank_id}: {job.error}" for job in app.jobs.failed())
    yield from (Finding("warning", "background work", fault) for fault in faults)
    if not faults:
        yield Finding("ok", "background work", "Nothing is late.")


def _audit_logs(app: App) -> Iterator[Finding]:
    try:
        faults = [(bank.id, fault) for bank in app.banks.all() for fault in app.witness.faults(bank.id)]
    except CounterfoilError as error:
        faults = [("audit log", f"Its witness can't be kept. {error}")]
    yield from (Finding("failed", part, fault) for part, fault in faults)
    if not faults:
        yield Finding("ok", "audit log", "Its end is where this home last saw it.")


async def _language_model(app: App, settings: ModelSettings) -> AsyncIterator[Finding]:
    if not settings.model:
        yield Finding("ok", "language model", "None is set, so the embedded engine serves alone.")
        return
    checks = await check_model(settings)
    for name in [check.model for check in checks if check.name == "reachable" and check.passed]:
        try:
            checks += await try_turns(app, settings, name)
        except CounterfoilError as error:
            yield Finding("failed", name, f"No turn could be tried. {error}")
    for check in checks:
        if check.passed:
            yield Finding("ok", check.model, f"{check.name.capitalize()}.")
        else:
            yield Finding(
                "failed" if check.is_vital else "warning", check.model, f'Fails "{check.name}". {check.detail}'
            )
    unpriced = dict.fromkeys(filter(None, (settings.why_unpriced("large"), settings.why_unpriced("small"))))
    for bank in app.banks.all():
        for fault in unpriced if bank.settings.model.daily_budget is not None else ():
            yield Finding("failed", bank.id, fault)


async def _banks(app: App) -> AsyncIterator[Finding]:
    if not (banks := app.banks.all()):
        yield Finding("warning", "banks", "There is none yet. Run `counterfoil bank import FOLDER`.")
    for bank in banks:
        scope = app.banks.console_scope(bank.id)
        yield Finding("ok", bank.id, f"Its mode is {bank.settings.mode}. {bank.settings.retention.in_words}")
        for warning in _bank_warnings(app, scope):
            yield Finding("warning", bank.id, warning)
        for fault in _bank_faults(app, scope):
            yield Finding("failed", bank.id, fault)
        for server in await app.server_statuses.of_bank(scope):
            if server.up:
                yield Finding("ok", bank.id, f"The server {server.name} answers.")
            else:
                yield Finding("failed", bank.id, f"The server {server.name} does not answer: {server.last_fault}")


def _bank_warnings(app: App, scope: Scope) -> Iterator[str]:
    admins = app.users.all(scope, role="admin")
    if not scope.bank.settings.staff_sign_in and all(admin.disabled_at for admin in admins):
        yield "It has no admin. Run `counterfoil user add EMAIL --role admin`."
    if stuck := makers_without_a_checker(app.users.all(scope, role="operator"), app.users.all(scope, role="checker")):
        yield (
            f"No checker is independent of {stuck[0].name}, since one admin had a hand in both accounts. "
            "Run `counterfoil user reset-password` for a checker."
        )
    yield from app.lacking_their_clauses(scope)
    arrival = app.arrivals.latest(scope)
    yield from arrival.warnings()
    if arrival.accounts_with_gaps:
        yield f"Accounts have gaps in their transactions ({arrival.accounts_with_gaps}). Import the missing days."


def _bank_faults(app: App, scope: Scope) -> Iterator[str]:
    settings = scope.bank.settings
    if settings.hand_off.email and not app.settings.smtp_url:
        yield "It wants its cases by e-mail. Set COUNTERFOIL_SMTP_URL."
    published = {}
    if staff := settings.staff_sign_in:
        published["[staff_sign_in]"] = f"{staff.issuer.rstrip('/')}/.well-known/openid-configuration"
        if (variable := staff.client_secret_variable) and not os.environ.get(variable):
            yield f"Staff can't sign in without the client's secret. Set {variable}."
    if customers := settings.customer_tokens:
        published["[customer_tokens]"] = customers.jwks_url
    for section, url in published.items():
        try:
            Issuers(app.clock).published(url)
        except CounterfoilError as error:
            yield f"{section}: {error}"
