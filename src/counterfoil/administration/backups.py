"""A backup is one SQLite file, whatever it was taken from, so a later release can migrate it like any database."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select, update

from counterfoil.approvals.approval import OPEN, Status
from counterfoil.approvals.tables import approvals
from counterfoil.audit.log import AuditLog
from counterfoil.audit.tables import entries
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.base.settings import Settings
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.sign_in import SignIn
from counterfoil.storage.copying import copy_rows
from counterfoil.storage.database import Database, DatabaseUnavailable
from counterfoil.storage.migrations import is_up_to_date, migrate, schema_revision


@dataclass(frozen=True, slots=True)
class Restored:
    banks: list[str]
    rows: int
    approvals_voided: int
    last_activity: datetime | None


def back_up(database: Database, path: Path) -> int:
    """Counts the rows. It runs beside live servers, and migrates nothing, so it can be the first step of an upgrade."""
    if path.exists():
        raise Conflict(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise NotFound(f"There is no folder {path.parent}. Make it first.")
    is_up_to_date(database)
    with _scratch_file(path.parent) as draft:
        with database.snapshot() as source, closing(_open(draft)) as backup:
            if not (revision := schema_revision(source)):
                raise NotFound("There is nothing to back up. Check COUNTERFOIL_HOME and COUNTERFOIL_DATABASE_URL.")
            migrate(backup, to=revision)
            with backup.write() as target:
                rows = copy_rows(source, target, ours=target)
            with backup.read() as connection:  # folds the write-ahead log in, and fails if the disk has no room
                connection.exec_driver_sql("PRAGMA journal_mode=DELETE")
        draft.chmod(0o600)
        draft.replace(path)
    _sync(path.parent)
    return rows


def restore(path: Path, database: Database, settings: Settings, clock: Clock) -> Restored:
    """All or nothing, into a database with no bank. What could be used again, though it was spent since, is voided."""
    migrate(database)
    banks, audit = Banks(database, clock), AuditLog(database, clock)
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with _scratch_file(settings.home) as copy, database.write() as target:
        if present := banks.all():
            raise Conflict(
                f"This database holds the bank {present[0].id}, and a restore overwrites nothing. "
                "Point COUNTERFOIL_DATABASE_URL at a new database, or COUNTERFOIL_HOME at a new folder."
            )
        with closing(_open(shutil.copyfile(path, copy))) as backup:
            _require_whole(backup, path)
            migrate(backup)
            keys = Keys.load(settings, backup)
            with backup.snapshot() as source:
                rows = copy_rows(source, target, ours=source)
        last_activity = target.scalar(select(func.max(entries.c.at)))
        void = update(approvals).where(approvals.c.status.in_(OPEN)).values(status=Status.VOID, decided_at=clock.now())
        voided = target.execute(void.returning(approvals.c.bank_id)).scalars().all()
        SignIn(database, clock, keys).void_all_tokens()
        slugs = [bank.id for bank in banks.all()]
        for slug in slugs:
            audit.record(banks.console_scope(slug), "bank.restored", slug, approvals_voided=voided.count(slug))
    return Restored(slugs, rows, len(voided), last_activity)


def _require_whole(backup: Database, path: Path) -> None:
    try:
        with backup.read() as connection:
            is_whole = schema_revision(connection) and connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
    except DatabaseUnavailable:
        is_whole = False
    if not is_whole:
        raise Invalid(f"{path} is damaged, or is not a backup. Give a file that `counterfoil backup` made.")


def _open(path: Path) -> Database:
    return Database(f"sqlite:///{path}")


@contextmanager
def _scratch_file(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:
        yield Path(scratch, "backup.db")


def _sync(folder: Path) -> None:
    """So that the file's name survives a power cut too. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
