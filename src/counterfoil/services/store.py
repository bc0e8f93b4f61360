"""A bank's services: those of its folder, and those that its admins wrote."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, delete, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.setting_types import STORED
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.knowledge.sections import did_you_mean
from counterfoil.services.service import STAFF, Service
from counterfoil.services.tables import services
from counterfoil.services.terms import fault_in_terms, terms_in_force
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged


@dataclass(frozen=True, slots=True)
class StoredService:
    service: Service
    revision: int
    """What `save` and `delete` must be given, to show that the caller has seen this."""
    is_written_here: bool
    """An admin wrote or changed it, so no import replaces it."""
    filed: Service | None
    """The folder's service of this name. Saving just that hands the name back to the folder."""


@dataclass(slots=True)
class ServicesImported:
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    overruled: list[str] = field(default_factory=list)
    """Their files are not used, since an admin has changed or deleted them."""


class NoSuchService(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no service of that name. It may have been deleted.")


def fault_in_destination(service: Service, settings: BankSettings) -> str | None:
    if service.goes_to == STAFF or service.goes_to in settings.destinations:
        return None
    hint = did_you_mean(service.goes_to, [STAFF, *settings.destinations]) or ' Add it there, or use "staff".'
    return f'goes_to names "{service.goes_to}", which is not under [destinations] in bank.toml.{hint}'


class BankServices:
    def __init__(self, database: Database, clock: Clock, documents: PublishedDocuments) -> None:
        self._database = database
        self._documents = documents
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)

    def all(self, scope: Scope) -> list[StoredService]:
        """By name."""
        return [_stored(row) for _, row in sorted(self._rows(scope).items()) if not row.is_deleted]

    def find(self, scope: Scope, name: str) -> StoredService | None:
        return next((each for each in self.all(scope) if each.service.name == name), None)

    def warnings(self, scope: Scope, documents: Collection[str] | None = None) -> list[str]:
        """A sentence for each service whose terms are not in force, of all or of those that cite these documents."""
        return [
            f'The service "{each.service.name}" takes no requests: "{terms.document}" no longer has its terms under '
            f'"{terms.section}". Point the service at where they now stand.'
            for each in self.all(scope)
            if (terms := each.service.terms) and (documents is None or terms.document in documents)
            if not terms_in_force(self._documents, scope, terms)
        ]

    def save(self, scope: Scope, service: Service, revision: int | None = None) -> StoredService:
        """`revision` is that of the service which this replaces, or None for a new one."""
        scope.require(Permission.MANAGE_BANK)
        fault = fault_in_destination(service, scope.bank.settings)
        if service.terms and not fault:
            fault = fault_in_terms(self._documents, scope, service.terms)
        if fault:
            raise Invalid(fault)
        with self._changing(scope) as new_revision:
            row = self._rows(scope).get(service.name)
            _require_unchanged(row, revision)
            filed = _service(row.filed) if row else None
            self._put(scope, service.name, new_revision, filed, None if service == filed else service)
            self._audit.record(scope, "service.saved", service.name, digest=service.digest, goes_to=service.goes_to)
        return StoredService(service, new_revision, service != filed, filed)

    def delete(self, scope: Scope, name: str, revision: int) -> None:
        """One from the folder stays away until its file changes."""
        scope.require(Permission.MANAGE_BANK)
        with self._changing(scope) as new_revision:
            if (row := self._rows(scope).get(name)) is None:
                raise NoSuchService
            _require_unchanged(row, revision)
            self._put(scope, name, new_revision, _service(row.filed), None, is_deleted=True)
            self._audit.record(scope, "service.deleted", name)

    def import_all(self, scope: Scope, filed: Sequence[Service]) -> ServicesImported:
        """Makes these the folder's services. It joins the open write, and the same again changes nothing."""
        scope.require(Permission.MANAGE_BANK)
        imported, new = ServicesImported(), {service.name: service for service in filed}
        if {name: _service(row.filed) for name, row in self._rows(scope).items() if row.filed} != new:
            with self._changing(scope) as revision:
                self._refile(scope, new, revision, imported)
        rows = self._rows(scope)
        imported.overruled = [name for name in new if rows[name].written or rows[name].is_deleted]
        return imported

    def _refile(self, scope: Scope, new: dict[str, Service], revision: int, imported: ServicesImported) -> None:
        rows = self._rows(scope)
        for name in sorted({*rows, *new}):
            row, filed = rows.get(name), new.get(name)
            if row and _service(row.filed) == filed:
                continue
            written = _service(row.written) if row else None
            self._put(scope, name, revision, filed, None if written == filed else written)
            if filed and not written:
                imported.changed.append(name)
                self._audit.record(scope, "service.saved", name, digest=filed.digest, goes_to=filed.goes_to)
            elif row and not (written or row.is_deleted):
                imported.removed.append(name)
                self._audit.record(scope, "service.deleted", name)

    @contextmanager
    def _changing(self, scope: Scope) -> Iterator[int]:
        """Raising the bank's revision comes first, which makes writers take turns. Gives the new one."""
        with self._database.write():
            self._banks.touch(scope)
            yield self._banks.get(scope.bank.id).revision

    def _rows(self, scope: Scope) -> dict[str, Row[Any]]:
        with self._database.read() as connection:
            return {row.name: row for row in connection.execute(select(services).filter_by(bank_id=scope.bank.id))}

    def _put(
        self,
        scope: Scope,
        name: str,
        revision: int,
        filed: Service | None,
        written: Service | None,
        *,
        is_deleted: bool = False,
    ) -> None:
        which = {"bank_id": scope.bank.id, "name": name}
        values = {"filed": _json(filed), "written": _json(written), "is_deleted": is_deleted, "revision": revision}
        with self._database.write() as connection:
            connection.execute(delete(services).filter_by(**which))
            if filed or written:
                connection.execute(self._database.insert(services).values(**which, **values))


def _require_unchanged(row: Row[Any] | None, revision: int | None) -> None:
    stored = None if row is None or row.is_deleted else row.revision
    if stored is None and revision is not None:
        raise NoSuchService
    if stored is not None and revision is None:
        raise Conflict("A service has that name already. Choose another, or change that one.")
    require_unchanged(revision, stored or 0)


def _stored(row: Row[Any]) -> StoredService:
    service = Service.model_validate(row.written or row.filed, context=STORED)
    return StoredService(service, row.revision, bool(row.written), _service(row.filed))


def _service(stored: dict[str, Any] | None) -> Service | None:
    return Service.model_validate(stored, context=STORED) if stored else None


def _json(service: Service | None) -> dict[str, Any] | None:
    return service.model_dump(mode="json", exclude_defaults=True) if service else None
