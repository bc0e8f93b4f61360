"""The queries on versions and clauses. Who may see what is decided by their callers."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, fields
from typing import Any

from sqlalchemy import Connection, Row, select

from counterfoil.identity.tables import banks
from counterfoil.knowledge import tables
from counterfoil.knowledge.catalogue import Catalogue
from counterfoil.knowledge.clauses import Clause, Version
from counterfoil.knowledge.formats import Link

_AT_ONCE = 500
_CLAUSE_FIELDS = [field.name for field in fields(Clause) if field.name in tables.clauses.c]
_CLAUSES = (
    select(
        *(tables.clauses.c[name] for name in _CLAUSE_FIELDS),
        tables.versions.c.document,
        tables.versions.c.title,
        tables.versions.c.effective,
        tables.versions.c.url,
        (tables.versions.c.origin == "answer").label("is_wording"),
    )
    .join(tables.versions)
    .order_by(tables.clauses.c.version_id, tables.clauses.c.position)
)


def revision(connection: Connection, bank_id: str) -> int:
    return int(connection.scalar(select(banks.c.revision).where(banks.c.id == bank_id)) or 0)


def take_turn(connection: Connection, bank_id: str) -> None:
    """Waits for any other write that is changing this bank's documents or rules, on whichever replica."""
    connection.execute(select(banks.c.id).where(banks.c.id == bank_id).with_for_update(key_share=True))


def catalogue(connection: Connection, bank_id: str) -> Catalogue:
    columns = [tables.versions.c[field.name] for field in fields(Version)]
    rows = connection.execute(select(*columns).where(tables.versions.c.bank_id == bank_id))
    return Catalogue(Version(**_with_tuples(row)) for row in rows)


def clauses_of(connection: Connection, bank_id: str, version_ids: Sequence[str]) -> Iterable[Clause]:
    for start in range(0, len(version_ids), _AT_ONCE):
        wanted = tables.clauses.c.version_id.in_(version_ids[start : start + _AT_ONCE])
        for row in connection.execute(_CLAUSES.where(tables.clauses.c.bank_id == bank_id, wanted)):
            yield _clause(row)


def clause(connection: Connection, bank_id: str, clause_id: str) -> Clause | None:
    row = connection.execute(_CLAUSES.where(tables.clauses.c.bank_id == bank_id, tables.clauses.c.id == clause_id))
    return next(map(_clause, row), None)


def file(connection: Connection, bank_id: str, digest: str) -> bytes:
    query = select(tables.files.c.data).where(tables.files.c.bank_id == bank_id, tables.files.c.digest == digest)
    return bytes(connection.execute(query).scalar_one())


def insert_version(connection: Connection, bank_id: str, version: Version, clauses: Sequence[Clause]) -> None:
    connection.execute(tables.versions.insert(), {"bank_id": bank_id, **asdict(version)})
    rows = [{"bank_id": bank_id, **{name: getattr(clause, name) for name in _CLAUSE_FIELDS}} for clause in clauses]
    for row, clause in zip(rows, clauses, strict=True):
        row["links"] = [astuple(link) for link in clause.links] or None
    connection.execute(tables.clauses.insert(), rows)


def footers(connection: Connection, bank_id: str) -> list[Clause]:
    query = _CLAUSES.where(tables.clauses.c.bank_id == bank_id, tables.clauses.c.kind == "footer")
    return list(map(_clause, connection.execute(query)))


def wholly_for_staff(connection: Connection, bank_id: str) -> frozenset[str]:
    """The ids of the versions that have no public clause."""
    public = select(tables.clauses.c.id).where(
        tables.clauses.c.version_id == tables.versions.c.id, tables.clauses.c.audience == "public"
    )
    query = select(tables.versions.c.id).where(tables.versions.c.bank_id == bank_id, ~public.exists())
    return frozenset(connection.scalars(query))


def outdated(connection: Connection, bank_id: str) -> frozenset[str]:
    lists = connection.scalars(select(tables.drafts.c.outdates).where(tables.drafts.c.bank_id == bank_id))
    return frozenset(clause_id for ids in lists for clause_id in ids or ())


def _clause(row: Row[*tuple[Any, ...]]) -> Clause:
    values = _with_tuples(row)
    values["links"] = tuple(Link(*link) for link in values["links"] or ())
    return Clause(**values)


def _with_tuples(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    return {name: _frozen(value) for name, value in zip(row._fields, row, strict=True)}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
