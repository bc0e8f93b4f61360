"""Knows an export that was imported before by its content, since its dates may not tell."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, func, select

from counterfoil.administration.folders.manifest import Manifest
from counterfoil.administration.folders.sheets import Sheet
from counterfoil.administration.tables import exports_seen
from counterfoil.audit.tables import entries
from counterfoil.identity.tables import users
from counterfoil.storage.edits import Edits

RECORDS = ("users", "accounts", "transactions", "cards")
_ONE_COPYING = timedelta(minutes=1)
"""Folders that are copied together get their times in any order."""


class Repeats:
    def __init__(self, connection: Connection, manifest: Manifest, sheets: Sequence[Sheet], today: date) -> None:
        self._connection, self._manifest, self._today = connection, manifest, today
        self._filled = {sheet.name for sheet in sheets if sheet.count}
        self._has_files = any(sheet.path for sheet in sheets)
        # Under another mapping or other stated days, the same files say something else.
        mapping = manifest.csv.model_dump_json(exclude={"export"}, exclude_defaults=True)
        digest = hashlib.sha256(mapping.encode())
        written = 0.0
        for sheet in sheets:
            if sheet.path:
                with sheet.path.open("rb") as file:
                    digest.update(sheet.name.encode() + hashlib.file_digest(file, "sha256").digest())
                written = max(written, sheet.path.stat().st_mtime)
        self._digest, self._written_at = digest.hexdigest(), datetime.fromtimestamp(written, UTC)
        seen = select(exports_seen).filter_by(bank_id=manifest.slug)
        self._earlier = connection.execute(seen.filter_by(digest=self._digest)).first()
        self._latest = connection.execute(seen.order_by(exports_seen.c.place.desc()).limit(1)).first()
        erased = select(func.count()).select_from(users).filter_by(bank_id=manifest.slug, name="", email=None)
        self._erasures = connection.scalar(erased) or 0

    @property
    def is_the_last_again(self) -> bool:
        return bool(self._latest and self._latest.digest == self._digest)

    @property
    def is_outdated(self) -> bool:
        """It was imported before, and another export or an erasure has followed it."""
        if not (self._earlier and self._latest):
            return False
        if self._earlier.erasures < self._erasures:
            return True
        return not self.is_the_last_again and not (self._is_written_anew and "transactions" not in self._filled)

    @property
    def is_written_earlier(self) -> bool:
        latest = self._latest if self._has_files and not self.is_the_last_again else None
        return bool(latest and self._written_at < latest.written_at - _ONE_COPYING)

    @property
    def _is_fresh(self) -> bool:
        return not self.is_the_last_again or self._is_written_anew

    @property
    def _is_written_anew(self) -> bool:
        """A core can truly say the same again, as of a card that is locked twice. It then writes new files."""
        latest = self._latest
        return bool(latest and self._today > latest.imported_on and self._written_at > latest.written_at)

    def last_erasure(self) -> date | None:
        if not self._erasures:
            return None
        erased = select(func.max(entries.c.at)).filter_by(bank_id=self._manifest.slug, action="user.erased")
        at = self._connection.scalar(erased)
        return at.astimezone(ZoneInfo(self._manifest.settings.timezone)).date() if at else None

    def note(self, *, is_older: bool) -> Iterator[Edits]:
        if not self._has_files or (self._earlier and not self._is_fresh and self._earlier.erasures == self._erasures):
            return
        place = 0 if is_older else 1 + (self._latest.place if self._latest else 0)
        row = {"place": place, "written_at": self._written_at, "imported_on": self._today, "erasures": self._erasures}
        edits = Edits()
        if self._earlier:
            edits.update(exports_seen, {"digest": self._digest}, row)
        else:
            edits.insert(exports_seen, {"digest": self._digest} | row)
        yield edits
