import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.knowledge import store, tables
from counterfoil.knowledge.clauses import Clause, Version
from counterfoil.knowledge.footers import kept_once
from counterfoil.knowledge.formats import NoText, ParsedDocument, read_document
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.knowledge.scheduled import closed_with
from counterfoil.knowledge.uploads import Prepared, Upload, assemble, readers_of
from counterfoil.knowledge.vectors import VectorStore
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged
from counterfoil.storage.time_limits import unhurried

READERS = min(4, os.cpu_count() or 1)
_CLOSED_TOO = (
    "What this keeps for staff is now theirs in the version of {day} too. "
    "To open it from that day, publish that version again and say who reads it."
)

Stage = Literal["reading", "embedding"]
Progress = Callable[[Stage, int, int], None]
"""Told the stage, how much of it is done, and of how much."""


@dataclass(frozen=True, slots=True)
class Publication:
    version: Version
    is_new: bool
    """False where the file had been published already, and nothing changed."""


@dataclass(frozen=True, slots=True)
class Batch:
    """All the slow work of publishing, done."""

    prepared: Sequence[Prepared]
    vectors: dict[str, bytes]
    unchanged: Sequence[Version] = ()
    blank: Sequence[Upload] = ()


class Library(PublishedDocuments):
    """Adds and withdraws documents. `prepare` is slow and writes nothing; `publish` is one short write."""

    def __init__(self, database: Database, clock: Clock, encoders: Encoders) -> None:
        super().__init__(database, VectorStore(database, encoders))
        self._clock = clock
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)

    def add(self, scope: Scope, uploads: Sequence[Upload], progress: Progress | None = None) -> list[Publication]:
        scope.require(Permission.MANAGE_DOCUMENTS)
        return self.publish(scope, self.prepare(scope.bank, uploads, progress))

    def prepare(self, bank: Bank, uploads: Sequence[Upload], progress: Progress | None = None) -> Batch:
        """Reads and embeds, or names every file that can't be read. The bank need not be stored yet."""
        today = self._clock.today(bank.settings.timezone)
        catalogue = self._read_catalogue(bank.id)
        last_of_each_date = {(upload.document, upload.effective or today): upload for upload in uploads}
        settled = [
            (upload, None if upload.is_always_read else upload.settled_by(catalogue, today))
            for upload in last_of_each_date.values()
        ]
        unchanged = [version for _, version in settled if version]
        to_read = [upload for upload, version in settled if not version]

        def read(upload: Upload) -> ParsedDocument | Invalid | TooLarge:
            try:
                return read_document(upload.file_name, upload.data, sheets=upload.sheets)
            except (Invalid, TooLarge) as fault:
                return fault

        results = []
        with ThreadPoolExecutor(READERS) as readers:  # the slow formats are read in processes of their own
            for result in readers.map(read, to_read):
                results.append(result)
                if progress:
                    progress("reading", len(results), len(to_read))
        outcomes = list(zip(to_read, results, strict=True))
        readings = [(upload, result) for upload, result in outcomes if isinstance(result, ParsedDocument)]
        blank = [upload for upload, result in outcomes if upload.is_mirrored and isinstance(result, NoText)]
        faults = [result for upload, result in outcomes if isinstance(result, Exception) and upload not in blank]
        prepared = []
        for upload, parsed in self.with_footers_once(bank, readings):
            try:
                one = assemble(upload, parsed, new_id("ver"), catalogue, today)
            except Invalid as fault:
                faults.append(fault)
                continue
            holding = catalogue.on(upload.document, upload.effective or today) if upload.origin == "upload" else None
            if holding and one.repeats(holding, self._clauses_of(bank.id, holding.id)):
                unchanged.append(holding)
            else:
                prepared.append(one)
        if faults:
            raise faults[0] if len(faults) == 1 else Invalid("\n".join(map(str, faults)))
        return replace(self.embed(bank, prepared, progress), unchanged=unchanged, blank=blank)

    def with_footers_once(
        self,
        bank: Bank,
        readings: Sequence[tuple[Upload, ParsedDocument]],
        leaving: Iterable[str] = (),
        coming: Iterable[Clause] = (),
    ) -> list[tuple[Upload, ParsedDocument]]:
        """Without the facts that another document keeps, or is about to. Those that are `leaving` will keep none."""
        if not any(parsed.footer for _, parsed in readings):
            return list(readings)
        today, catalogue = self._clock.today(bank.settings.timezone), self._read_catalogue(bank.id)
        with self._database.read() as connection:
            footers = store.footers(connection, bank.id)
        standing = [one for one in footers if catalogue.on(one.document, today) == catalogue.by_id[one.version_id]]
        pages = [
            (one.document, readers_of(catalogue, one.document, today, one.audience, ()).audience == "public", parsed)
            for one, parsed in readings
        ]
        return list(
            zip((upload for upload, _ in readings), kept_once(pages, [*standing, *coming], leaving), strict=True)
        )

    def embed(self, bank: Bank, prepared: Sequence[Prepared], progress: Progress | None = None) -> Batch:
        """Only the clauses whose text the bank has never had before."""
        texts = [clause.search_text for one in prepared for clause in one.clauses]
        report = (lambda done, total: progress("embedding", done, total)) if progress else None
        return Batch(prepared, self._vector_store.embed_missing(bank, texts, report))

    @unhurried()
    def publish(self, scope: Scope, batch: Batch) -> list[Publication]:
        """All or nothing. It joins the open write, if there is one."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        publications = [Publication(version, is_new=False) for version in batch.unchanged]
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            before = store.catalogue(connection, scope.bank.id)
            numbers: dict[str, int] = {}
            own_dates = {(one.version.document, one.version.effective) for one in batch.prepared}

            def insert(version: Version, clauses: Sequence[Clause]) -> Version:
                document = version.document
                numbers[document] = numbers.get(document, len(before.history(document))) + 1
                return self._insert(connection, scope, replace(version, number=numbers[document]), clauses)

            for prepared in batch.prepared:
                settled = prepared.upload.settled_by(before, scope.today)
                if settled and not self._reads_differently(scope.bank, prepared, settled):
                    publications.append(Publication(settled, is_new=False))
                    continue
                version = prepared.version
                file = {"bank_id": scope.bank.id, "digest": version.file_digest, "data": prepared.upload.data}
                connection.execute(self._database.insert(tables.files).on_conflict_do_nothing(), file)
                found = closed_with(prepared, before, scope.today, lambda one: self._clauses_of(scope.bank.id, one.id))
                copies = [each for each in found if (version.document, each[0].effective) not in own_dates]
                told = (_CLOSED_TOO.format(day=copy.effective) for copy, _ in copies)
                version = insert(replace(version, warnings=(*version.warnings, *told)), prepared.clauses)
                publications.append(Publication(version, is_new=True))
                for copy in copies:
                    insert(*copy)
            if numbers:
                self._vector_store.store(scope.bank, batch.vectors)
                self._banks.touch(scope)
        return publications

    def withdraw(
        self, scope: Scope, document: str, number: int | None = None, revision: int | None = None
    ) -> list[Version]:
        """Every version of the document, or only one. Gives those that were not withdrawn already."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        now = self._clock.now()
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            catalogue = store.catalogue(connection, scope.bank.id)
            require_unchanged(revision, catalogue.revision(document))
            chosen = catalogue.existing_history(document) if number is None else [catalogue.numbered(document, number)]
            standing = [replace(version, withdrawn_at=now) for version in chosen if not version.withdrawn_at]
            if standing:
                these = tables.versions.c.id.in_([version.id for version in standing])
                connection.execute(tables.versions.update().where(these).values(withdrawn_at=now))
                self._audit.record(scope, "document.withdrawn", document, versions=[one.number for one in standing])
                self._banks.touch(scope)
        return standing

    def file(self, scope: Scope, version: Version) -> bytes:
        """As it was uploaded, staff sections and all."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        with self._database.read() as connection:
            return store.file(connection, scope.bank.id, version.file_digest)

    def _reads_differently(self, bank: Bank, prepared: Prepared, version: Version) -> bool:
        """A site's page may, though its file is the same: it takes over the footer of one that has gone."""
        is_a_page = bool(prepared.upload.url) or prepared.upload.is_always_read
        return is_a_page and not prepared.repeats(version, self._clauses_of(bank.id, version.id))

    def _insert(self, connection: Connection, scope: Scope, version: Version, clauses: Sequence[Clause]) -> Version:
        version = replace(version, published_at=self._clock.now(), published_by=scope.user_id)
        store.insert_version(connection, scope.bank.id, version, clauses)
        self._audit.record(
            scope,
            "document.published",
            version.document,
            version=version.number,
            effective=version.effective.isoformat(),
            audience=version.audience,
            file_digest=version.file_digest,
        )
        return version
