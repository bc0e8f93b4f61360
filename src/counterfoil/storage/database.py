import os
import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import URL, Connection, Engine, StaticPool, Table, create_engine, event, make_url
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from counterfoil.base.errors import Invalid, Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.storage.time_limits import CALL_SECONDS, time_limit

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

T = TypeVar("T")

_SQLITE_WAIT_SECONDS = 30
_GREETING_SECONDS = 3
_LEAST_ROOM = 1024 * 1024
_READ_ONLY = "25006"


class DatabaseUnavailable(Unavailable):
    pass


class Database:
    """Short transactions on SQLite or PostgreSQL.

    A `read` or `write` opened inside a `write` on the same thread joins it. That is how a change and its audit entry,
    or a whole import, commit together though each room opens its own transactions.
    """

    def __init__(self, url: str | None) -> None:
        """With no URL it is a scratch database, for one thread. Its file has no name, so not even a kill leaves it."""
        self.engine = _scratch_engine() if url is None else _create_engine(_parse(url))
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.audit_keys: tuple[bytes, ...] = ()
        """What marks audit entries as a server's, the present key first. Loading the secret key sets them."""
        self._open = threading.local()
        # SQLite's own wait for the write lock polls with long sleeps; threads of one process queue here instead.
        self._writer = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees what was committed before it."""
        if joined := self._joined():
            yield joined
            return
        with _outages_named(), self._connect() as connection:
            yield connection

    async def look_up(self, work: Callable[[], T]) -> T:
        """For a read of a few rows by their key. In SQLite that waits for nothing, and a thread would only slow it."""
        return work() if self.is_sqlite else await in_thread(work)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Commits at the end of the outermost block, or rolls all of it back."""
        if joined := self._joined():
            yield joined
            return
        with _outages_named(), self._turn_to_write(), self._connect() as connection, connection.begin():
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._open.connection = connection
            try:
                yield connection
            finally:
                self._open.connection = None

    @contextmanager
    def rehearsal(self) -> Iterator[Connection]:
        """A write that is always rolled back."""
        with self.write() as connection, connection.begin_nested() as savepoint:
            yield connection
            savepoint.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement sees the database as it was at the first. Writers are not held up."""
        with _outages_named(), self._connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def check(self) -> None:
        """Raises unless a write could be stored now. It takes some room on the database's disk, and gives it back."""
        if self.is_sqlite:
            _take_room(Path(str(self.engine.url.database)).parent)
        with self.write() as connection:
            if not self.is_sqlite:
                if connection.exec_driver_sql("SHOW transaction_read_only").scalar() == "on":
                    raise DatabaseUnavailable("The database is read-only. Check its server and its disk.")
                # So many rows in so little memory spill into a file, and that takes no privilege.
                connection.exec_driver_sql("SET LOCAL work_mem = '64kB'")
                connection.exec_driver_sql("SELECT count(*) FROM generate_series(1, 20000)")

    def drop_old_pages(self) -> None:
        """SQLite zeroes deleted rows, but its write-ahead log keeps their earlier pages until it is emptied."""
        if self.is_sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def insert(self, table: Table) -> "postgresql.Insert | sqlite.Insert":
        """An INSERT that offers `on_conflict_do_update` and `on_conflict_do_nothing`."""
        if self.is_sqlite:
            return sqlite.insert(table)
        from sqlalchemy.dialects import postgresql  # slow to load

        return postgresql.insert(table)

    def close(self) -> None:
        self.engine.dispose()

    def _joined(self) -> Connection | None:
        return getattr(self._open, "connection", None)

    def _connect(self) -> Connection:
        with time_limit(_GREETING_SECONDS):  # the pool first tries the connection that it is about to hand out
            return self.engine.connect()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        if not self.is_sqlite:
            yield
            return
        if not self._writer.acquire(timeout=_SQLITE_WAIT_SECONDS):
            raise DatabaseUnavailable("The database is held up by another write. Try again in a moment.")
        try:
            yield
        finally:
            self._writer.release()


def _take_room(folder: Path) -> None:
    try:
        with TemporaryFile(dir=folder) as file:
            file.write(os.urandom(_LEAST_ROOM))
    except OSError as error:
        raise DatabaseUnavailable(f"Nothing can be stored in {folder}: {error.strerror}. Check its disk.") from None


@contextmanager
def _outages_named() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        is_damaged = type(error.orig) is sqlite3.DatabaseError
        is_read_only = getattr(error.orig, "sqlstate", None) == _READ_ONLY
        if not (isinstance(error, OperationalError) or is_damaged or is_read_only):
            raise
        cause = str(error.orig).strip().partition("\n")[0]
        cure = "Check its server and its disk."
        if "SSL was required" in cause:
            cure = "Give the server a certificate. On a private network, end its URL with ?sslmode=disable."
        elif "certificate" in cause:
            cure = "End its URL with ?sslrootcert=FILE, or with ?sslmode=require to trust any certificate."
        raise DatabaseUnavailable(f"The database can't be used: {cause}. {cure}") from error
    except PoolTimeout as error:
        raise DatabaseUnavailable("Every database connection is busy. Try again in a moment.") from error


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        if not re.fullmatch(r"[1-9][0-9]*", str(url.query.get("call_timeout", 1))):
            raise Invalid("call_timeout, in COUNTERFOIL_DATABASE_URL, must be a whole number of seconds, like 30.")
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database:
        return url
    raise Invalid("COUNTERFOIL_DATABASE_URL must look like postgresql://user:password@host/name. Unset it for SQLite.")


def _create_engine(url: URL) -> Engine:
    # hide_parameters keeps customers' text out of exception messages, and so out of logs.
    common = {"pool_size": 10, "max_overflow": 20, "pool_timeout": CALL_SECONDS, "hide_parameters": True}
    if url.get_backend_name() != "sqlite":
        from counterfoil.storage.postgresql import configure  # its driver is slow to load, and SQLite needs none

        configure(engine := create_engine(url, pool_pre_ping=True, **common))
        return engine
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = create_engine(url, connect_args={"timeout": _SQLITE_WAIT_SECONDS}, **common)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _scratch_engine() -> Engine:
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(""), poolclass=StaticPool, hide_parameters=True)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `Database.write` begins transactions itself
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
