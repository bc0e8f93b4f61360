"""Imports a bank folder: everything is read, checked and compared first, and only then stored."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from counterfoil.administration.erased_names import ErasedNames
from counterfoil.administration.folders.cells import Table, make_tables
from counterfoil.administration.folders.contents import read_people, read_records
from counterfoil.administration.folders.documents import check_rules, prepare_documents
from counterfoil.administration.folders.faults import Fault, Findings
from counterfoil.administration.folders.journal import Journal
from counterfoil.administration.folders.layouts import LAYOUTS, CsvOptions
from counterfoil.administration.folders.manifest import FILE, Manifest, read_manifest
from counterfoil.administration.folders.outcomes import (
    REPEATED,
    SweepingRemoval,
    refuse_unexplained_silence,
    warn_of,
    warn_of_erased,
)
from counterfoil.administration.folders.repeats import RECORDS, Repeats
from counterfoil.administration.folders.services import ServiceFile, read_services, store_services, warn_of_overlaps
from counterfoil.administration.folders.sheets import read_sheet, stray_files
from counterfoil.audit.log import AuditLog
from counterfoil.banking.cores import Cores
from counterfoil.banking.export import Export
from counterfoil.banking.ledger_load import LedgerLoad
from counterfoil.banking.tables import accounts, ledger_histories
from counterfoil.banking.tally import Tally
from counterfoil.base.clock import Clock
from counterfoil.base.periods import Period
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.people_load import PeopleLoad
from counterfoil.identity.scope import Bank, Scope
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.library import Batch, Library
from counterfoil.language.encoders import Encoders
from counterfoil.services.store import BankServices
from counterfoil.storage.database import Database
from counterfoil.storage.edits import Edits
from counterfoil.storage.spool import Spool
from counterfoil.storage.time_limits import unhurried

Progress = Callable[[str, int, int], None]
"""A stage, and how much of how much is done."""


@dataclass(frozen=True, slots=True)
class Imported:
    bank: Bank
    is_new: bool
    changes: dict[str, int]
    """How many of each kind of thing were added or changed."""
    removals: dict[str, int]
    """How many were disabled, closed, cancelled or withdrawn."""
    first_removed: dict[str, list[str]]
    warnings: list[Fault]


@dataclass
class _Plan:
    tally: Tally = field(default_factory=Tally)
    steps: Spool[list[Any]] = field(default_factory=Spool)
    new_roles: dict[str, str] = field(default_factory=dict)

    def add(self, steps: Iterable[Edits]) -> None:
        for edits in steps:
            self.steps.add(str(len(self.steps)), edits.written())

    def cut_back_to(self, tally: Tally, steps: int, new_roles: dict[str, str]) -> "_Plan":
        earlier = _Plan(tally, new_roles=new_roles)
        for step in islice(self.steps, steps):
            earlier.steps.add(str(len(earlier.steps)), step)
        return earlier


class BankImporter:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        keys: Keys,
        library: Library,
        rules: FeeRules,
        cores: Cores,
        encoders: Encoders,
    ) -> None:
        self._encoders = encoders
        self._database = database
        self._clock = clock
        self._keys = keys
        self._library = library
        self._rules = rules
        self._cores = cores
        self._services = BankServices(database, clock, library)
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)
        self.journal = Journal(database, clock)

    @unhurried()
    def import_folder(
        self,
        folder: Path,
        progress: Progress | None = None,
        *,
        dry_run: bool = False,
        is_latest: bool = False,
        days: Period | None = None,
        may_remove: Callable[[SweepingRemoval], bool] = lambda _: False,
    ) -> Imported:
        """Raises `FaultyFolder` with every fault found. It acts as the console, since the bank may not exist yet."""
        findings, progress = Findings(), progress or (lambda *_: None)
        manifest = read_manifest(folder, findings)
        if days:
            stated = {"history_from": days.start, "history_to": days.end}
            manifest = replace(manifest, csv=manifest.csv.model_copy(update=stated))
        with nullcontext("") if dry_run else self.journal.begin(manifest.slug) as import_id:
            before = self._banks.console_scope(manifest.slug) if self._banks.find(manifest.slug) else None
            bank = Bank(manifest.slug, manifest.settings, before.bank.revision if before else 0)
            batch = prepare_documents(folder, manifest, bank, self._library, findings, progress)
            check_rules(manifest, self._library.catalogue(before).documents if before else [], findings)
            services = read_services(folder, manifest.settings, findings)
            written = [each for each in self._services.all(before) if each.is_written_here] if before else []
            warn_of_overlaps(services, written, manifest.settings, self._encoders, findings)
            tables = self._tables(folder, manifest, findings, progress)
            with self._database.read() as connection:
                plan = self._plan(connection, tables, manifest, progress, is_latest)
            if dry_run:
                if plan.tally.sweeping:
                    findings.warn(FILE, None, f"{SweepingRemoval(plan.tally).summary} The import will ask first.")
                with self._database.rehearsal():
                    return self._store(manifest, before, batch, services, plan, findings)
            if plan.tally.sweeping and not may_remove(removal := SweepingRemoval(plan.tally)):
                raise removal
            self.journal.write_down(import_id, plan.steps, partial(progress, "saving"))
            with self._database.write():
                self.journal.commit(import_id)
                imported = self._store(manifest, before, batch, services, plan, findings)
        self.journal.finish(manifest.slug, partial(progress, "storing"))
        return imported

    def _tables(self, folder: Path, manifest: Manifest, findings: Findings, progress: Progress) -> dict[str, Table]:
        settings = manifest.settings
        sheets = {
            name: read_sheet(folder, name, manifest.csv.of(name), settings.currency, findings) for name in LAYOUTS
        }
        used = [*(sheet.file for sheet in sheets.values()), *(entry.file for _, entry in manifest.documents)]
        for file in stray_files(folder, used):
            findings.warn(file, None, f"This file is not used. The records are in {'.csv, '.join(LAYOUTS)}.csv.")
        with self._database.read() as connection:
            order = connection.scalar(select(ledger_histories.c.date_order).filter_by(bank_id=manifest.slug))
        tables = make_tables(sheets, settings, manifest.csv, self._clock.today(settings.timezone), findings, order)
        tables["transactions"].progress = partial(progress, "checking")
        return tables

    def _plan(
        self, connection: Connection, tables: dict[str, Table], manifest: Manifest, progress: Progress, is_latest: bool
    ) -> _Plan:
        csv, settings, findings, plan = manifest.csv, manifest.settings, tables["users"].findings, _Plan()
        stored = select(accounts.c.id).filter_by(bank_id=manifest.slug)
        _check_currency(connection, manifest, findings)
        today = self._clock.today(settings.timezone)
        repeats = Repeats(connection, manifest, [tables[name].sheet for name in RECORDS], today)
        if is_outdated := repeats.is_outdated and not is_latest:
            findings.warn(FILE, None, REPEATED)
            csv = CsvOptions(export=csv.export)
            for name in RECORDS:
                tables[name].sheet.path = None
        people = PeopleLoad(connection, manifest.slug, self._clock.now())
        erased = ErasedNames(connection, manifest.slug, self._keys)
        plan.add(people.newcomers(read_people(tables["users"], erased)))
        of_newcomers = Tally(Counter(users=people.added)), len(plan.steps), dict(people.new_roles)
        plan.add(people.changes())
        export = Export(
            today=today,
            extent=csv.export,
            history_from=csv.history_from,
            history_to=csv.history_to,
            lists_accounts=tables["accounts"].sheet.path is not None,
            lists_cards=tables["cards"].sheet.path is not None,
            is_older=is_outdated and not repeats.is_the_last_again,
            is_latest=is_latest,
            is_written_earlier=repeats.is_written_earlier and not is_outdated,
            erased_on=repeats.last_erasure() if people.added and not is_latest else None,
            debit_leads=connection.scalar(select(ledger_histories.c.debit_leads).filter_by(bank_id=manifest.slug))
            or {},
            date_order=tables["transactions"].dates.order,
        )
        held = connection.scalars(stored.execution_options(yield_per=1000))
        read_records(tables, export, people.holder, held, erased)
        findings.refuse_if_faulty()

        tally, plan.new_roles = plan.tally, people.new_roles
        tally.changed["users"] = people.added + people.changed
        if people.replaced:
            tally.stored["users"] = people.count_active()
            for address in people.replaced:
                tally.remove("users", address)
        if tables["users"].sheet.path and csv.export != "changes":
            plan.add(people.drop_the_rest(partial(tally.remove, "customers")))
            tally.stored["customers"] = people.customers
        bank = Bank(manifest.slug, settings, 0)

        def compare(into: _Plan) -> None:
            ledger = LedgerLoad(connection, bank, export, into.tally, is_snapshot=self._cores.is_snapshot(bank))
            into.add(ledger.steps(self._clock.now(), partial(progress, "comparing")))

        compare(plan)
        if tally.later_days or tally.is_behind:  # only comparing can show that an export is an older one
            export.is_older, export.is_behind = True, tally.is_behind
            plan = _Plan() if export.adds_only_rows else plan.cut_back_to(*of_newcomers)
            plan.tally.passed_over = people.changed if csv.export == "changes" else 0
            if export.predates_an_erasure and csv.export != "complete":
                plan.tally.passed_over += people.added
            compare(plan)
            tally = plan.tally
        if not is_outdated:
            plan.add(repeats.note(is_older=export.is_older))
        plan.add([erased.edits] if erased.edits else [])
        files = {name: table.sheet.file for name, table in tables.items()}
        if csv.export is None:
            refuse_unexplained_silence(tally, files, findings)
        warn_of(tally, files, findings)
        warn_of_erased(erased.first_lines, findings)
        if (
            people.gained_ids
            and not export.is_older
            and any(id_ not in export.accounts for id_ in connection.scalars(stored))
        ):
            cause = "A customer who gains a customer_id keeps only the accounts listed now. List all of theirs again."
            findings.warn(files["users"], None, cause)
        return plan

    def _store(
        self,
        manifest: Manifest,
        before: Scope | None,
        batch: Batch,
        services: list[ServiceFile],
        plan: _Plan,
        findings: Findings,
    ) -> Imported:
        """All but the records, which follow step by step."""
        rules_before = self._rules.ids(before) if before else set()
        scope, settings = self._store_settings(manifest)
        published = [each.version for each in self._library.publish(scope, batch) if each.is_new]
        for warning in self._rules.import_rules(scope, [rule for _, rule in manifest.rules]):
            findings.warn(FILE, None, warning)
        for version in published:
            for warning in version.warnings:
                findings.warn(version.file_name, None, warning)
        filed = store_services(scope, services, self._services, self._library, findings)
        for name in filed.removed:
            plan.tally.remove("services", name)
        changes, removals = {"settings": settings, **plan.tally.changed}, dict(+plan.tally.removed)
        if any(changes.values()) or removals:
            self._audit.record(scope, "bank.imported", manifest.slug, **changes, removed=removals)
        for user_id, role in plan.new_roles.items():
            self._audit.record(scope, "user.role_set", user_id, role=role)
        changes |= {"documents": len(published), "rules": len(self._rules.ids(scope) - rules_before)}
        changes["services"] = len(filed.changed)
        changes = {kind: count for kind, count in changes.items() if count}
        bank = self._banks.get(manifest.slug)
        return Imported(bank, not before, changes, removals, plan.tally.first_removed, findings.warnings)

    def _store_settings(self, manifest: Manifest) -> tuple[Scope, int]:
        before = self._banks.find(manifest.slug) or self._banks.create(manifest.slug, manifest.settings)
        after = self._banks.update(self._banks.console_scope(before.id), manifest.settings)
        changed = sum(
            getattr(before.settings, name) != getattr(after.settings, name) for name in BankSettings.model_fields
        )
        return self._banks.console_scope(after.id), changed


def _check_currency(connection: Connection, manifest: Manifest, findings: Findings) -> None:
    currency = connection.scalar(select(accounts.c.currency).filter_by(bank_id=manifest.slug).limit(1))
    if currency not in (None, manifest.settings.currency):
        cause = f"This bank's accounts are in {currency}. A bank in another currency needs another slug."
        findings.fault(FILE, manifest.lines.get(("currency",)), cause)
