"""Follows each bank's audit log from outside the database, so that the database can't go back unseen.

It keeps where the log ends, and who has been erased, disabled or given a new password, in a file in the home folder.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import anyio
from sqlalchemy import Connection, Row, exists, insert, or_, select, update

from counterfoil.administration import witness_file
from counterfoil.administration.revocations import Revocations, read_revocations
from counterfoil.administration.tables import imports
from counterfoil.administration.witness_file import logs
from counterfoil.approvals.schedule_wording import CANCEL
from counterfoil.approvals.tables import approvals
from counterfoil.audit.ends import End, end_of_each_log, is_intact_up_to, last_accepted_cut
from counterfoil.audit.signatures import Signer
from counterfoil.audit.tables import entries
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Unavailable, without_text
from counterfoil.base.threads import in_thread
from counterfoil.identity.tables import banks
from counterfoil.storage.database import Database, DatabaseUnavailable

_PAUSE_SECONDS = 1
_MOST_NAMED = 500
_OF_ONE_USER = ("user.", "password.")
_OF_THE_BANK = ("bank.", "document.withdrawn", "rule.withdrawn")

_log = logging.getLogger(__name__)


class Witness:
    def __init__(self, home: Path, database: Database, clock: Clock, signer: Signer) -> None:
        self._database = database
        self._clock = clock
        self._signer = signer
        url = database.engine.url
        # Whatever opens a database inside a home has that home's witness, which so misses nothing.
        self._sees_all = database.is_sqlite and Path(str(url.database)).resolve().parent == home.resolve()
        place = Path(str(url.database)).name if self._sees_all else f"{url.host}:{url.port}/{url.database}"
        self.path = home / witness_file.FOLDER / f"{sha256(place.encode()).hexdigest()[:16]}.db"

    async def follow(self, on_cut: Callable[[str, Revocations], object]) -> None:
        """For a server, until it is cancelled. Each replica has its own witness, so this is no shared job."""
        trouble = None
        while True:
            try:
                await in_thread(self.watch)
                for bank_id, seen in (await in_thread(self._before_cuts)).items():
                    await in_thread(on_cut, bank_id, seen)
                trouble = None
            except Exception as error:
                if trouble != (trouble := without_text(error)):
                    _log.warning("The audit log's witness is held up: %s", trouble)
            await anyio.sleep(_PAUSE_SECONDS)

    def catch_up(self) -> None:
        with self._database.read() as connection:
            ends = end_of_each_log(connection, banks.c.id)
        if not ends:
            return
        with self._file.read() as file:
            seen = {log.bank_id: log for log in file.execute(select(logs))}
        for bank_id, end in ends.items():
            log = seen.get(bank_id)
            if not log or End(*log.end) != end or log.is_importing or log.is_latest != self._sees_all:
                with self._file.write() as file, self._database.snapshot() as connection:
                    self._advance(file, connection, bank_id)

    def close(self) -> None:
        """Catches up first, so that no command's work goes unseen."""
        try:
            self.catch_up()
        except (Unavailable, OSError) as error:
            _log.warning("The audit log's witness is held up: %s", error)
        if "_file" in vars(self):
            self._file.close()

    def faults(self, bank_id: str) -> list[str]:
        self.catch_up()
        with self._file.read() as file:
            log = file.execute(select(logs).filter_by(bank_id=bank_id)).first()
        if not (log and log.cut_noticed_at):
            return []
        return [
            f"The audit log has lost its end: by {log.until:%Y-%m-%d %H:%M:%S} UTC it ran to entry "
            f"{End(*log.end).entry}. If you put back an earlier state of the database, run `counterfoil audit resume`."
        ]

    def revocations(self, bank_id: str) -> Revocations | None:
        with self._file.read() as file:
            return witness_file.load(file, bank_id)

    @cached_property
    def _file(self) -> Database:
        try:
            return witness_file.open_file(self.path)
        except OSError as error:
            raise Unavailable(f"{self.path} can't be made: {error.strerror}. Check COUNTERFOIL_HOME.") from None

    def watch(self) -> None:
        """One look, by a server."""
        try:
            self.catch_up()
        except DatabaseUnavailable:
            if not self._answers():  # it watched to the very end, so no other replica can have done more
                with self._file.write() as file:
                    file.execute(update(logs).where(~logs.c.is_latest).values(is_latest=True))
            raise

    def _before_cuts(self) -> dict[str, Revocations]:
        if "_file" not in vars(self):  # there is no bank yet
            return {}
        with self._file.read() as file:
            cut = file.scalars(select(logs.c.bank_id).where(logs.c.cut_noticed_at.is_not(None))).all()
            return {bank_id: seen for bank_id in cut if (seen := witness_file.load(file, bank_id))}

    def _answers(self) -> bool:
        with suppress(DatabaseUnavailable), self._database.read() as connection:
            return connection.execute(select(banks.c.id).limit(1)).first() is not None
        return False

    def _advance(self, file: Connection, connection: Connection, bank_id: str) -> None:
        now = self._clock.now()
        log = file.execute(select(logs).filter_by(bank_id=bank_id)).first()
        if log and (log.cut_noticed_at or not is_intact_up_to(connection, bank_id, End(*log.end))):
            accepted_at = last_accepted_cut(connection, bank_id, self._signer)
            if not (accepted_at and accepted_at >= log.until):
                self._note_a_cut(file, log, now)
                return
            log = None
        end = end_of_each_log(connection, banks.c.id, banks.c.id == bank_id)[bank_id]
        is_importing = connection.scalar(select(exists().where(imports.c.slug == bank_id, imports.c.committed)))
        row = {**(log._asdict() if log else {}), "bank_id": bank_id, "end": end, "until": now}
        users = _users_changed(connection, log) if log else None
        if log and log.is_importing and not is_importing:  # its steps come after its entry
            users = None
        if users != set() and (seen := read_revocations(connection, bank_id, users)):
            witness_file.store(file, bank_id, seen)
            row |= {"bank_created_at": seen.bank_created_at, "is_paused": seen.is_paused}
            row |= {"restored_at": seen.restored_at} if users is None else {}
        row |= {"is_importing": is_importing, "is_latest": self._sees_all}
        file.execute(insert(logs).prefix_with("OR REPLACE"), row)

    def _note_a_cut(self, file: Connection, log: Row[*tuple[Any, ...]], now: datetime) -> None:
        """All that it knew stays as it was, to be repeated."""
        if not log.cut_noticed_at:
            _log.error("The audit log of %s has lost its end. Run `counterfoil audit verify`.", log.bank_id)
            file.execute(update(logs).filter_by(bank_id=log.bank_id).values(cut_noticed_at=now))


def _users_changed(connection: Connection, log: Row[*tuple[Any, ...]]) -> set[str] | None:
    """None stands for all. It goes by seals too, since an entry can commit after one with a higher id."""
    end = End(*log.end)
    is_new = (entries.c.id > (end.entry or 0)) | (entries.c.seal > end.seal)
    matters = or_(*(entries.c.action.startswith(start) for start in (*_OF_ONE_USER, *_OF_THE_BANK)))
    # Its subject is no user, but any subject has the withdrawals read again.
    matters |= exists().where(approvals.c.id == entries.c.subject, approvals.c.action == CANCEL)
    found = connection.execute(
        select(*entries.c["action", "subject"]).where(entries.c.bank_id == log.bank_id, is_new, matters)
    ).all()
    if len(found) > _MOST_NAMED or any(each.action.startswith(_OF_THE_BANK) for each in found):
        return None
    return {each.subject for each in found if each.subject}
