"""Records that wait on disk, so that memory does not grow with their number."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


class Spool(Generic[T]):
    """Values by key and by group, in the order added. The file has no name, and goes when the spool does."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.executescript(
            "PRAGMA journal_mode=OFF; CREATE TABLE items (key TEXT UNIQUE, grp TEXT, value BLOB);"
            "CREATE INDEX by_group ON items (grp) WHERE grp IS NOT NULL"
        )
        self._count = 0

    def add(self, key: str, value: T, group: str | None = None) -> bool:
        """False if the key is taken, and then its first value stays."""
        insert = "INSERT OR IGNORE INTO items VALUES (?, ?, ?)"
        added = self._file.execute(insert, (key, group, pickle.dumps(value))).rowcount
        self._count += added
        return bool(added)

    def get(self, key: str) -> T | None:
        return next(self._values("WHERE key = ?", key), None)

    def in_group(self, group: str) -> Iterator[T]:
        return self._values("WHERE grp = ? ORDER BY rowid", group)

    def groups_by_key(self) -> Iterator[tuple[str, str]]:
        return self._file.execute("SELECT key, grp FROM items ORDER BY rowid")

    def __iter__(self) -> Iterator[T]:
        return self._values("ORDER BY rowid")

    def __contains__(self, key: object) -> bool:
        return self._file.execute("SELECT 1 FROM items WHERE key = ?", (key,)).fetchone() is not None

    def __len__(self) -> int:
        return self._count

    def _values(self, clause: str, *parameters: str) -> Iterator[T]:
        return (pickle.loads(value) for (value,) in self._file.execute(f"SELECT value FROM items {clause}", parameters))
