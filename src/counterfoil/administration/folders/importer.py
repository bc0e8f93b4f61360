"""Imports a bank folder: everything is read and checked first, then stored in one transaction."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from counterfoil.administration.folders.cells import make_tables
from counterfoil.administration.folders.contents import Contents, read_contents
from counterfoil.administration.folders.documents import check_rules, prepare_documents
from counterfoil.administration.folders.faults import Fault, Findings
from counterfoil.administration.folders.layouts import LAYOUTS, CsvOptions
from counterfoil.administration.folders.manifest import FILE, Manifest, read_manifest
from counterfoil.administration.folders.sheets import read_sheet, stray_files
from counterfoil.audit.log import AuditLog
from counterfoil.banking.loading import LedgerLoader, Records
from counterfoil.banking.records import Transaction
from counterfoil.base.clock import Clock
from counterfoil.base.periods import Period
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.banks import Banks
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.users import Users
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.library import Library, Progress
from counterfoil.storage.database import Database


@dataclass(frozen=True, slots=True)
class Imported:
    bank: Bank
    is_new: bool
    changes: dict[str, int]
    """How many of each kind of thing were added or changed. Empty if nothing was."""
    warnings: list[Fault]


class BankImporter:
    def __init__(self, database: Database, clock: Clock, library: Library, rules: FeeRules) -> None:
        self._database = database
        self._clock = clock
        self._library = library
        self._rules = rules
        self._banks = Banks(database, clock)
        self._users = Users(database, clock)
        self._ledger = LedgerLoader(database)
        self._audit = AuditLog(database, clock)

    def import_folder(self, folder: Path, progress: Progress | None = None) -> Imported:
        """Raises `FaultyFolder` with every fault found. It acts as the console, since the bank may not exist yet."""
        findings = Findings()
        manifest = read_manifest(folder, findings)
        before = self._banks.console_scope(manifest.slug) if self._banks.find(manifest.slug) else None
        contents = self._read_contents(folder, manifest, before, findings)
        bank = Bank(manifest.slug, manifest.settings, before.bank.revision if before else 0)
        batch = prepare_documents(folder, manifest, bank, self._library, findings, progress)
        check_rules(manifest, self._library.catalogue(before).documents if before else [], findings)
        findings.refuse_if_faulty()

        rules_before = self._rule_ids(before) if before else set()
        with self._database.write():
            scope, changes = self._store_settings(manifest)
            changes |= self._store_contents(scope, contents, manifest.csv)
            published = [each.version for each in self._library.publish(scope, batch) if each.is_new]
            for warning in self._rules.import_rules(scope, [rule for _, rule in manifest.rules]):
                findings.warn(FILE, None, warning)
            if any(changes.values()):
                self._audit.record(scope, "bank.imported", manifest.slug, **changes)

        after = self._banks.console_scope(manifest.slug)
        changes |= {"documents": len(published), "rules": len(self._rule_ids(after) - rules_before)}
        for version in published:
            for warning in version.warnings:
                findings.warn(version.file_name, None, warning)
        return Imported(after.bank, not before, {kind: n for kind, n in changes.items() if n}, findings.warnings)

    def _read_contents(self, folder: Path, manifest: Manifest, scope: Scope | None, findings: Findings) -> Contents:
        settings = manifest.settings
        users, accounts = (self._users.all(scope), self._ledger.account_ids(scope)) if scope else ([], set())
        if scope and accounts and (currency := scope.bank.settings.currency) != settings.currency:
            cause = f"This bank's accounts are in {currency}. A bank in another currency needs another slug."
            findings.fault(FILE, manifest.lines.get(("currency",)), cause)
        sheets = {name: read_sheet(folder, name, manifest.csv.of(name), findings) for name in LAYOUTS}
        used = [*(sheet.file for sheet in sheets.values()), *(entry.file for _, entry in manifest.documents)]
        for file in stray_files(folder, used):
            findings.warn(file, None, f"This file is not used. The records are in {'.csv, '.join(LAYOUTS)}.csv.")
        tables = make_tables(sheets, settings, manifest.csv, self._clock.today(settings.timezone), findings)
        contents = read_contents(tables, users, accounts)
        known_by_email = {user.email for user in users if user.role == "customer" and not user.customer_id}
        gains_an_id = any(person.customer_id and person.email in known_by_email for person in contents.people)
        if gains_an_id and accounts - {account.id for account in contents.accounts}:
            cause = "A customer who gains a customer_id keeps only the accounts listed now. List all of theirs again."
            findings.warn(sheets["users"].file, None, cause)
        return contents

    def _store_settings(self, manifest: Manifest) -> tuple[Scope, dict[str, int]]:
        before = self._banks.find(manifest.slug) or self._banks.create(manifest.slug, manifest.settings)
        after = self._banks.update(self._banks.console_scope(before.id), manifest.settings)
        changed = sum(
            getattr(before.settings, name) != getattr(after.settings, name) for name in BankSettings.model_fields
        )
        return self._banks.console_scope(after.id), {"settings": changed}

    def _store_contents(self, scope: Scope, contents: Contents, csv: CsvOptions) -> dict[str, int]:
        upserted = self._users.upsert(scope, contents.people)
        core_ids = {
            name: user.core_id or user.id
            for user in self._users.all(scope)
            for name in (user.email, user.customer_id)
            if name
        }
        records = Records(
            accounts=[
                replace(each, owners=tuple(core_ids[name] for name in each.owners)) for each in contents.accounts
            ],
            transactions=contents.transactions,
            cards=contents.cards,
            branches=contents.branches,
            rates=contents.rates,
            covers=_covers(csv, contents.transactions, scope.today),
        )
        return {"users": upserted.added + upserted.changed, **asdict(self._ledger.load(scope, records))}

    def _rule_ids(self, scope: Scope) -> set[str]:
        return {standing.id for standing in self._rules.standings(scope)}


def _covers(csv: CsvOptions, transactions: Sequence[Transaction], today: date) -> Period | None:
    """An end that `bank.toml` leaves out is that of the posted rows."""
    stated = [day for day in (csv.history_from, csv.history_to) if day]
    if not stated:
        return None
    days = [*stated, *(each.date for each in transactions if each.is_posted and each.date <= today)]
    return Period(csv.history_from or min(days), csv.history_to or max(days))
