from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter
from sqlalchemy import ColumnElement, Row, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, CounterfoilError, NotFound, TooLarge
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.jobs.queue import Job, Jobs
from counterfoil.knowledge import store
from counterfoil.knowledge.clauses import Audience
from counterfoil.knowledge.formats import MAX_FILE_BYTES, ParsedDocument, read_document
from counterfoil.knowledge.library import Library, Publication
from counterfoil.knowledge.tables import drafts
from counterfoil.knowledge.uploads import Prepared, Readers, Upload, assemble, readers_of
from counterfoil.knowledge.vectors import VectorStore
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged

READ_DRAFT = "draft.read"
_READING = TypeAdapter(ParsedDocument)


@dataclass(frozen=True, slots=True)
class Draft:
    id: str
    document: str
    file_name: str
    effective: date | None
    audience: Audience
    staff_sections: tuple[str, ...]
    status: Literal["waiting", "reading", "embedding", "ready", "failed"]
    progress: float
    """Of the embedding, from 0 to 1."""
    error: str | None
    created_at: datetime
    url: str | None
    """Of the page whose change this is."""


class DraftOptions(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    document: str | None = None
    effective: date | None = None
    audience: Audience | None = None
    staff_sections: tuple[str, ...] | None = None


class Drafts:
    """Uploads that a job reads, for an admin to look over. No answer comes from one until it is published."""

    def __init__(self, database: Database, clock: Clock, encoders: Encoders, library: Library) -> None:
        self._database = database
        self._clock = clock
        self._library = library
        self._vector_store = VectorStore(database, encoders)
        self._jobs = Jobs(database, clock)
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)

    def create(self, scope: Scope, upload: Upload) -> Draft:
        scope.require(Permission.MANAGE_DOCUMENTS)
        if len(upload.data) > MAX_FILE_BYTES:
            raise TooLarge(f"{upload.file_name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
        draft_id = new_id("dft")
        row = {name: getattr(upload, name) for name in (*DraftOptions.model_fields, "file_name", "data")}
        row |= {"id": draft_id, "bank_id": scope.bank.id, "status": "waiting", "progress": 0}
        with self._database.write() as connection:
            connection.execute(drafts.insert().values(**row, created_at=self._clock.now()))
            self._jobs.enqueue(scope.bank.id, READ_DRAFT, {"draft": draft_id})
            self._audit.record(scope, "draft.uploaded", draft_id, document=upload.document, file_digest=upload.digest)
            return self.get(scope, draft_id)

    def hold(self, scope: Scope, upload: Upload, parsed: ParsedDocument, outdates: Sequence[str]) -> None:
        """A page's change, already read. While it waits, the clauses that it outdates are cited without figures."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        draft_id = new_id("dft")
        row = {name: getattr(upload, name) for name in (*DraftOptions.model_fields, "file_name", "data", "url")}
        row |= {"id": draft_id, "bank_id": scope.bank.id, "status": "ready", "progress": 1, "outdates": list(outdates)}
        row |= {"reading": _READING.dump_python(parsed, mode="json"), "created_at": self._clock.now()}
        with self._database.write() as connection:
            self.drop_held(scope, upload.document)
            connection.execute(drafts.insert().values(**row))
            self._audit.record(scope, "draft.uploaded", draft_id, document=upload.document, file_digest=upload.digest)
            self._banks.touch(scope)

    def drop_held(self, scope: Scope, document: str) -> None:
        """The page has changed again."""
        held = (drafts.c.bank_id == scope.bank.id) & (drafts.c.document == document) & drafts.c.url.is_not(None)
        with self._database.write() as connection:
            for draft_id in connection.scalars(select(drafts.c.id).where(held)).all():
                self.discard(scope, draft_id)

    def read(self, job: Job) -> None:
        scope = self._banks.console_scope(job.bank_id)
        draft_id = job.payload["draft"]
        try:
            upload = self._upload(scope, draft_id)
            self._set(scope, draft_id, status="reading")
            parsed = read_document(upload.file_name, upload.data)
            [(_, parsed)] = self._library.with_footers_once(scope.bank, [(upload, parsed)])
            # A staff section that this file lacks is for the admin to settle, so it must not fail the reading.
            unsorted = replace(upload, staff_sections=())
            prepared = assemble(unsorted, parsed, _version_id(draft_id), self._library.catalogue(scope), scope.today)
            self._set(scope, draft_id, status="embedding", reading=_READING.dump_python(parsed, mode="json"))
            batch = self._library.embed(
                scope.bank, [prepared], lambda _, done, total: self._set(scope, draft_id, progress=done / total)
            )
            self._vector_store.store(scope.bank, batch.vectors)
            self._set(scope, draft_id, status="ready", progress=1, error=None)
        except CounterfoilError as error:
            self._set(scope, draft_id, status="failed", error=str(error))
        except Exception:
            self._set(scope, draft_id, status="failed", error="Reading it failed. The server's log has the cause.")
            raise

    def all(self, scope: Scope) -> list[Draft]:
        """The newest first."""
        return self._find(scope, drafts.c.bank_id == scope.bank.id)

    def get(self, scope: Scope, draft_id: str) -> Draft:
        for draft in self._find(scope, _is_draft(scope, draft_id)):
            return draft
        raise _gone()

    def prepared(self, scope: Scope, draft_id: str, options: DraftOptions | None = None) -> Prepared:
        """The version that publishing it would make. `PublishedDocuments.including` takes it."""
        draft = self.get(scope, draft_id)
        if draft.status != "ready":
            raise Conflict(draft.error or f"{draft.file_name} is still being read. Try again in a moment.")
        with self._database.read() as connection:
            reading = connection.scalar(select(drafts.c.reading).where(_is_draft(scope, draft_id)))
        upload = replace(self._upload(scope, draft_id), **(options.model_dump(exclude_none=True) if options else {}))
        return assemble(
            upload,
            _READING.validate_python(reading),
            _version_id(draft_id),
            self._library.catalogue(scope),
            scope.today,
        )

    def change(self, scope: Scope, draft_id: str, options: DraftOptions, revision: int | None = None) -> Draft:
        upload = self.prepared(scope, draft_id, options).upload
        with self._database.write():
            self._require_unchanged(scope, draft_id, revision)
            self._set(scope, draft_id, **{name: getattr(upload, name) for name in DraftOptions.model_fields})
        return self.get(scope, draft_id)

    def publish(
        self, scope: Scope, draft_id: str, options: DraftOptions | None = None, revision: int | None = None
    ) -> Publication:
        """A second click finds the version that the first one made."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        if published := self._library.catalogue(scope).by_id.get(_version_id(draft_id)):
            return Publication(published, is_new=False)
        batch = self._library.embed(scope.bank, [self.prepared(scope, draft_id, options)])
        with self._database.write() as connection:
            self._require_unchanged(scope, draft_id, revision)
            if not connection.execute(drafts.delete().where(_is_draft(scope, draft_id))).rowcount:
                raise _gone()
            if batch.prepared[0].upload.url:
                self._banks.touch(scope)
            return self._library.publish(scope, batch)[0]

    def discard(self, scope: Scope, draft_id: str) -> None:
        with self._database.write() as connection:
            draft = self.get(scope, draft_id)
            connection.execute(drafts.delete().where(_is_draft(scope, draft_id)))
            self._audit.record(scope, "draft.discarded", draft_id, document=draft.document)
            if draft.url:
                self._banks.touch(scope)

    def _require_unchanged(self, scope: Scope, draft_id: str, revision: int | None) -> None:
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            require_unchanged(revision, self._upload(scope, draft_id).revision(self._library.catalogue(scope)))

    def _find(self, scope: Scope, which: ColumnElement[bool]) -> list[Draft]:
        scope.require(Permission.MANAGE_DOCUMENTS)
        catalogue = self._library.catalogue(scope)

        def readers(row: Row[Any]) -> Readers:
            return readers_of(catalogue, row.document, row.effective or scope.today, row.audience, row.staff_sections)

        query = select(*(drafts.c[field.name] for field in fields(Draft))).where(which)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(drafts.c.created_at.desc())).all()
        return [replace(Draft(*row), **readers(row)._asdict()) for row in rows]

    def _upload(self, scope: Scope, draft_id: str) -> Upload:
        with self._database.read() as connection:
            row = connection.execute(drafts.select().where(_is_draft(scope, draft_id))).first()
        if not row:
            raise _gone()
        sections = None if row.staff_sections is None else tuple(row.staff_sections)
        return Upload(row.document, row.file_name, row.data, row.effective, row.audience, sections, url=row.url)

    def _set(self, scope: Scope, draft_id: str, **values: object) -> None:
        with self._database.write() as connection:
            connection.execute(drafts.update().where(_is_draft(scope, draft_id)).values(values))


def _is_draft(scope: Scope, draft_id: str) -> ColumnElement[bool]:
    return (drafts.c.bank_id == scope.bank.id) & (drafts.c.id == draft_id)


def _version_id(draft_id: str) -> str:
    return draft_id.replace("dft_", "ver_")


def _gone() -> NotFound:
    return NotFound("There is no such draft. It may have been published or discarded.")
