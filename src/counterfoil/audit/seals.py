from itertools import islice

from sqlalchemy import Connection, select, update

from counterfoil.audit.digests import SEAL, batch_digest, digest_of
from counterfoil.audit.marks import WAITING, is_genuine
from counterfoil.audit.signatures import Signed, Signer
from counterfoil.audit.tables import entries, seals
from counterfoil.audit.verification import Verification, verify_chain
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.storage.database import Database

_BATCH = 2000


class CannotSeal(Conflict):
    def __init__(self, bank_id: str) -> None:
        super().__init__(
            f"The last audit seal of {bank_id} is damaged, or was made with a newer secret key than this process has. "
            "Run `counterfoil audit verify` with the newest key."
        )


class Seals:
    """Chains a bank's entries in signed batches. Each seal covers its batch and the seal before it."""

    def __init__(self, database: Database, clock: Clock, signer: Signer) -> None:
        self._database = database
        self._clock = clock
        self._signer = signer

    def seal_all(self) -> None:
        """The recurring job. One bank's broken chain doesn't hold up the others."""
        with self._database.read() as connection:
            waiting = connection.scalars(select(entries.c.bank_id).where(entries.c.seal.is_(None)).distinct()).all()
        refusal = None
        for bank_id in waiting:
            try:
                self.seal(bank_id)
            except CannotSeal as error:
                refusal = error
        if refusal:
            raise refusal

    def seal(self, bank_id: str) -> None:
        while self._seal_batch(bank_id):
            pass

    def checkpoint(self, bank_id: str) -> Signed:
        """Seals what waits, and gives the newest seal. Kept elsewhere, it pins every entry up to now."""
        self.seal(bank_id)
        with self._database.read() as connection:
            if newest := self._newest(connection, bank_id):
                return newest
        raise NotFound(f"The audit log of {bank_id} is empty.")

    def verify(self, bank_id: str, checkpoint: Signed | None = None) -> Verification:
        pinned = checkpoint.verify(SEAL, self._signer.public_keys) if checkpoint else None
        if pinned and pinned["bank"] != bank_id:
            raise Invalid(f"This checkpoint is of the bank {pinned['bank']}, not of {bank_id}.")
        return verify_chain(self._database, bank_id, self._signer.public_keys, pinned)

    def _seal_batch(self, bank_id: str) -> bool:
        """Whether more may be waiting. A false entry is left unsealed, for `verify` to show."""
        waiting = WAITING.where(entries.c.bank_id == bank_id).order_by(entries.c.id).execution_options(yield_per=_BATCH)
        keys = self._database.audit_keys
        with self._database.write() as connection:
            newest = self._newest(connection, bank_id)
            with connection.execute(waiting) as found:
                rows = list(islice((row for row in found if is_genuine(row._mapping, keys)), _BATCH))
            if not rows:
                return False
            number = newest.content["number"] + 1 if newest else 1
            content = {
                "bank": bank_id,
                "number": number,
                "previous": digest_of(newest.content) if newest else None,
                "count": len(rows),
                "entries": batch_digest(rows),
                "at": self._clock.now().isoformat(timespec="seconds"),
            }
            document = self._signer.sign(SEAL, content).model_dump()
            add = self._database.insert(seals).values(bank_id=bank_id, number=number, document=document)
            if not connection.scalar(add.on_conflict_do_nothing().returning(seals.c.number)):
                return True  # another replica took this number
            connection.execute(update(entries).where(entries.c.id.in_([row.id for row in rows])).values(seal=number))
        return len(rows) == _BATCH

    def _newest(self, connection: Connection, bank_id: str) -> Signed | None:
        query = select(seals).where(seals.c.bank_id == bank_id).order_by(seals.c.number.desc()).limit(1)
        if not (row := connection.execute(query).first()):
            return None
        try:
            newest = Signed.model_validate(row.document)
            number = newest.verify(SEAL, self._signer.public_keys)["number"]
        except (ValueError, Invalid):
            raise CannotSeal(bank_id) from None
        if number != row.number:
            raise CannotSeal(bank_id)
        return newest
