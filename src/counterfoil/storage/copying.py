"""Copies every row between two databases with one schema, whichever release made it and whichever kind each is."""

from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    DateTime,
    MetaData,
    Table,
    Text,
    cast,
    delete,
    event,
    func,
    insert,
    select,
)
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.types import UserDefinedType

from counterfoil.storage.schema import Instant

_ROWS_AT_ONCE = 1000
_FILES_AT_ONCE = 4


def copy_rows(source: Connection, target: Connection, *, ours: Connection) -> int:
    """Replaces the target's rows, and counts them. The tables are those of `ours`: the other may hold strangers."""
    tables = _tables(ours)
    for table in reversed(tables):
        target.execute(delete(table))
    count = 0
    for table in tables:
        size = _FILES_AT_ONCE if "data" in table.c else _ROWS_AT_ONCE
        for rows in source.execute(select(table).execution_options(yield_per=size)).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])
            count += len(rows)
        _continue_numbering(target, table)
    return count


class _JsonText(UserDefinedType[str]):
    """Never parsed, so digests over it still hold, and JSON's null stays apart from SQL's."""

    cache_ok = True

    def column_expression(self, column: ColumnElement[str]) -> ColumnElement[str]:
        return cast(column, Text)


def _tables(connection: Connection) -> list[Table]:
    """Parents before their children."""
    found = MetaData()
    event.listen(found, "column_reflect", _make_portable)
    found.reflect(connection, only=lambda name, _: name != "alembic_version")
    return found.sorted_tables


def _make_portable(_inspector: Any, _table: Table, column: ReflectedColumn) -> None:
    kind = column["type"].as_generic()
    column["type"] = Instant() if isinstance(kind, DateTime) else _JsonText() if isinstance(kind, JSON) else kind


def _continue_numbering(target: Connection, table: Table) -> None:
    """SQLite numbers on from the highest row. PostgreSQL's sequences must be told."""
    if target.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column))))
