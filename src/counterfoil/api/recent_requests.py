"""The requests of the last minute, in a scratch SQLite file that one machine's workers share."""

import sqlite3
import threading
from pathlib import Path

MINUTE = 60

_SCHEMA = """
    PRAGMA journal_mode=WAL;
    PRAGMA synchronous=OFF;
    CREATE TABLE IF NOT EXISTS requests (key TEXT, number INTEGER, at REAL, PRIMARY KEY (key, number)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_age ON requests (at);
"""


class RecentRequests:
    """Each key's requests are numbered, so the one that decides is found by its number, however high the limit."""

    def __init__(self, file: Path | None = None) -> None:
        """With no file, it counts in memory."""
        self._file = file
        self._opened: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def admit(self, key: str, most: int, now: float) -> float:
        """Counts the request and gives 0, or else gives the seconds until there is room for it."""
        with self._lock, self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            # Requests from the future were counted before the clock was put back.
            connection.execute("DELETE FROM requests WHERE at <= ? OR at > ?", (now - MINUTE, now + MINUTE))
            [last] = connection.execute("SELECT coalesce(max(number), 0) FROM requests WHERE key = ?", [key]).fetchone()
            oldest = connection.execute("SELECT at FROM requests WHERE key = ? AND number = ?", (key, last + 1 - most))
            if found := oldest.fetchone():
                return float(found[0] + MINUTE - now)
            connection.execute("INSERT INTO requests VALUES (?, ?, ?)", (key, last + 1, now))
            return 0

    def _connection(self) -> sqlite3.Connection:
        if not self._opened:
            opened = sqlite3.connect(self._file or ":memory:", 1, isolation_level=None, check_same_thread=False)
            opened.executescript(_SCHEMA)
            self._opened = opened
        return self._opened
