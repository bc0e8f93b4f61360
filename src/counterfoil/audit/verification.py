"""Walks a bank's chain of seals, and says where the log differs from what was sealed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, exists, func, select

from counterfoil.audit.digests import SEAL, batch_digest, content_digest, digest_of
from counterfoil.audit.log import ERASURE
from counterfoil.audit.marks import is_genuine
from counterfoil.audit.signatures import BadSignature, Signed
from counterfoil.audit.tables import entries, seals
from counterfoil.storage.database import Database


@dataclass(slots=True)
class Verification:
    seals: int = 0
    sealed: int = 0
    unsealed: int = 0
    erased: int = 0
    faults: list[str] = field(default_factory=list)

    @property
    def valid(self) -> bool:
        return not self.faults


def verify_chain(
    database: Database, bank_id: str, public_keys: Sequence[str], checkpoint: dict[str, Any] | None
) -> Verification:
    with database.read() as connection:
        walk = _Walk(connection, bank_id, public_keys)
        try:
            walk.check_seals(checkpoint)
            walk.check_unsealed(database.audit_keys)
            walk.check_copies()
            walk.check_erasures()
        except (ValueError, TypeError, KeyError):
            walk.found.faults.append("A row holds what Counterfoil never writes, so the check stopped there.")
    return walk.found


class _Walk:
    def __init__(self, connection: Connection, bank_id: str, public_keys: Sequence[str]) -> None:
        self._connection = connection
        self._bank_id = bank_id
        self._keys = list(public_keys)
        self._entries = select(entries).where(entries.c.bank_id == bank_id).order_by(entries.c.id)
        self._blank: list[int] = []
        self.found = Verification()
        self._fault = self.found.faults.append

    def check_seals(self, checkpoint: dict[str, Any] | None) -> None:
        last_number, previous, is_pinned = 0, None, False
        for number, document in self._seals():
            self.found.seals += 1
            if seal := self._open(number, document):
                if (seal["bank"], seal["number"]) != (self._bank_id, number):
                    self._fault(f"Seal {number} was moved here from another place.")
                elif number != last_number + 1:
                    self._fault(f"The seals between {last_number} and {number} were removed.")
                elif seal["previous"] != previous:
                    self._fault(f"Seal {number} does not follow from the seal before it.")
                self._check_batch(number, seal)
                previous, is_pinned = digest_of(seal), is_pinned or seal == checkpoint
            last_number = number
        if checkpoint and not is_pinned:
            self._fault(
                f"The checkpoint's seal, number {checkpoint['number']} of {checkpoint['at']}, is not in the log. "
                "The log was cut short, rewritten, or restored from an older backup."
            )

    def check_unsealed(self, audit_keys: Sequence[bytes]) -> None:
        for row in self._connection.execute(self._entries.where(entries.c.seal.is_(None))):
            self.found.unsealed += 1
            if not is_genuine(row._mapping, audit_keys):
                self._fault(f"Entry {row.id} is not as a server with this secret key wrote it, and won't be sealed.")
            self._check_content(row)
        has_seal = exists().where(seals.c.bank_id == entries.c.bank_id, seals.c.number == entries.c.seal)
        if stray := self._connection.execute(
            self._entries.where(entries.c.seal.is_not(None), ~has_seal).limit(1)
        ).first():
            self._fault(f"Entry {stray.id} names seal {stray.seal}, which is not in the log.")

    def check_copies(self) -> None:
        """A copy bears a good mark. No two entries have one salt, so none have one digest."""
        ids = select(func.min(entries.c.id), func.max(entries.c.id)).where(entries.c.bank_id == self._bank_id)
        for first, last in self._connection.execute(ids.group_by(entries.c.digest).having(func.count() > 1)):
            self._fault(f"Entry {last} is a copy of entry {first}.")

    def check_erasures(self) -> None:
        """Runs last, so that it sees the record of an erasure that happened during the walk."""
        blank = sorted(self._blank)
        unexplained = set(blank)
        for row in self._connection.execute(self._entries.where(entries.c.action == ERASURE)):
            if _is_intact(row):
                for first, last in row.details["entries"]:
                    unexplained.difference_update(blank[bisect_left(blank, first) : bisect_right(blank, last)])
        self.found.erased = len(blank) - len(unexplained)
        for entry_id in sorted(unexplained):
            self._fault(f"Entry {entry_id} was blanked, and no erasure is on record for it.")

    def _seals(self) -> Iterator[tuple[int, Any]]:
        query = select(*seals.c["number", "document"]).where(seals.c.bank_id == self._bank_id).order_by(seals.c.number)
        page = self._connection.execute(query.limit(500)).all()
        while page:
            yield from ((row.number, row.document) for row in page)
            page = self._connection.execute(query.where(seals.c.number > page[-1].number).limit(500)).all()

    def _open(self, number: int, document: object) -> dict[str, Any] | None:
        try:
            signed = Signed.model_validate(document)
            seal = signed.verify(SEAL, self._keys)
        except (ValueError, BadSignature):
            self._fault(f"Seal {number} does not bear a good signature of this installation.")
            return None
        # A key was perhaps retired because it leaked, so it counts for nothing once its successor has sealed.
        self._keys = self._keys[self._keys.index(signed.public_key) :]
        return seal

    def _check_batch(self, number: int, seal: dict[str, Any]) -> None:
        rows = self._connection.execute(self._entries.where(entries.c.seal == number)).all()
        self.found.sealed += len(rows)
        if len(rows) != seal["count"]:
            change = "removed" if len(rows) < seal["count"] else "added"
            self._fault(f"Entries were {change} under seal {number}: it has {len(rows)}, and had {seal['count']}.")
        elif batch_digest(rows) != seal["entries"]:
            self._fault(f"Entries {rows[0].id} to {rows[-1].id}, under seal {number}, were edited or reordered.")
        for row in rows:
            self._check_content(row)

    def _check_content(self, row: Any) -> None:
        if (row.salt, row.actor, row.role, row.subject, row.details) == (None,) * 5:
            self._blank.append(row.id)
        elif not _is_intact(row):
            self._fault(f"Entry {row.id} was edited.")


def _is_intact(row: Any) -> bool:
    return bool(content_digest(row.salt, row.actor, row.role, row.subject, row.details) == row.digest)
