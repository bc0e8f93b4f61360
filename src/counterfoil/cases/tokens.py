"""A token with which the bank's contact centre picks up one case, so that the customer need not start again."""

from contextlib import suppress
from datetime import UTC, datetime

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import NotSignedIn
from counterfoil.base.ids import new_id
from counterfoil.base.libraries import jwt
from counterfoil.cases.case import Case, CaseStatus, get_case
from counterfoil.cases.deadlines import due_after
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.revocations import revoke
from counterfoil.identity.scope import Bank
from counterfoil.storage.database import Database


class HandOffTokens:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog, banks: Banks, keys: Keys) -> None:
        self._database = database
        self._clock = clock
        self._audit = audit
        self._banks = banks
        self._keys = [each.derive("hand-off-tokens") for each in (keys, keys.previous) if each]

    def issue(self, bank: Bank, case: Case) -> str:
        """It lasts as long as the bank gives its staff to answer, and holds nothing but the case's reference."""
        expiry = due_after(bank.settings, self._clock.now(), bank.settings.hand_off.deadline_hours)
        claims = {"jti": new_id("hand"), "bank": bank.id, "stamp": bank.token_stamp, "sub": case.id, "exp": expiry}
        return jwt.encode(claims, self._keys[0], "HS256")

    def redeem(self, token: str) -> Case:
        """Once. A restore forgets which were used, and so voids them all by the bank's stamp."""
        for key in self._keys:
            with suppress(jwt.InvalidTokenError, UnicodeError):
                claims = jwt.decode(token, key, ["HS256"], options={"verify_exp": False})
                break
        else:
            raise NotSignedIn("This is not a hand-off token of this installation. Check that it is whole.")
        now, ends = self._clock.now(), datetime.fromtimestamp(claims["exp"], UTC)
        if ends <= now or claims.get("stamp") != self._banks.get(claims["bank"]).token_stamp:
            raise NotSignedIn("This hand-off token has expired. Staff can still open the case in the queue.")
        with self._database.write() as connection:
            case = get_case(connection, claims["bank"], claims["sub"])
            if case.status is CaseStatus.CLOSED:
                raise NotSignedIn("This hand-off token's case is closed. Staff can still open it in the queue.")
            if not revoke(self._database, claims["bank"], claims["jti"], until=ends, now=now):
                raise NotSignedIn("This hand-off token has been used. Staff can still open the case in the queue.")
            self._audit.record(self._banks.console_scope(claims["bank"]), "case.token_redeemed", case.id)
        return case
