"""A backup holds every row, with its schema's revision, so a later release can migrate it like any database."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import select

from counterfoil.administration.backup_file import NotABackup, read_records, write_records
from counterfoil.base.errors import Conflict, NotFound, Unavailable
from counterfoil.base.settings import Settings
from counterfoil.identity.keys import Keys
from counterfoil.identity.tables import secret_key
from counterfoil.storage.copying import read_rows, write_rows
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import is_up_to_date, migrate, require_known, schema_revision
from counterfoil.storage.time_limits import unhurried

_SQLITE = b"SQLite format 3\0"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a backup was taken, so that a restore can ask there what has been revoked since."""

    home: str
    database: str
    """A URL with no password."""


def back_up(database: Database, path: Path, settings: Settings) -> int:
    """Counts the rows. It runs beside live servers, and changes nothing, so it can be the first step of an upgrade."""
    if path.exists():
        raise Conflict(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise NotFound(f"There is no folder {path.parent}. Make it first.")
    is_up_to_date(database)
    clear_leftovers(path.parent, settings.home)
    count = 0

    def records() -> Iterator[object]:
        nonlocal count
        yield {"revision": revision, "origin": asdict(_origin(database, settings))}
        with model.read() as ours:
            for batch in read_rows(source, ours=ours):
                count += len(batch.rows)
                yield batch

    with unhurried(), database.snapshot() as source, closing(Database(None)) as model:
        if not (revision := schema_revision(source)):
            raise NotFound("There is nothing to back up. Check COUNTERFOIL_HOME and COUNTERFOIL_DATABASE_URL.")
        migrate(model, to=revision)
        row = source.execute(select(secret_key)).first()
        keys = Keys.given(settings, may_create=not row)
        if row:
            keys.tied_to(row, settings)
        write_records(path, keys, records())
    return count


@contextmanager
def opened(path: Path, settings: Settings) -> Iterator[tuple[Database, Origin | None]]:
    """The backup as a scratch database of this release."""
    with path.open("rb") as file:
        is_of_the_first_release = file.read(len(_SQLITE)) == _SQLITE
    with closing(Database(None)) as scratch:
        origin = None
        if is_of_the_first_release:
            _load_plain(path, scratch)
        else:
            origin = _load(path, scratch, Keys.given(settings))
        migrate(scratch)
        yield scratch, origin


def clear_leftovers(*folders: Path) -> None:
    """A backup or restore of the first release that was killed left an unencrypted copy in a hidden folder."""
    for folder in folders:
        for copy in folder.glob(".unfinished-*/backup.db"):
            shutil.rmtree(copy.parent, ignore_errors=True)


def _origin(database: Database, settings: Settings) -> Origin:
    url = database.engine.url
    if database.is_sqlite:
        return Origin(str(settings.home.resolve()), f"sqlite:///{Path(str(url.database)).resolve()}")
    return Origin(str(settings.home.resolve()), url.set(query={}).render_as_string(hide_password=True))


def _load(path: Path, scratch: Database, keys: Keys) -> Origin:
    records = read_records(path, keys)
    first = next(records)
    require_known(first["revision"])
    migrate(scratch, to=first["revision"])
    with scratch.write() as connection:
        write_rows(connection, records, ours=connection)
    return Origin(**first["origin"])


def _load_plain(path: Path, scratch: Database) -> None:
    with scratch.read() as connection:
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as file:
                is_whole = file.execute("PRAGMA quick_check").fetchone() == ("ok",)
                file.execute("SELECT version_num FROM alembic_version")
                if is_whole:
                    file.backup(connection.connection.driver_connection)  # type: ignore[arg-type]
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
                raise Unavailable(
                    "There is no room to open the backup. Point SQLITE_TMPDIR at a larger disk."
                ) from None
            is_whole = False
    if not is_whole:
        raise NotABackup(path)
