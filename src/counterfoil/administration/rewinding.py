"""Makes a database that has gone back in time safe to serve."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, select, update

from counterfoil.administration.erasure import Erasure
from counterfoil.administration.folders.journal import Journal
from counterfoil.administration.revocations import WITHDRAWABLE, Access, Revocations, read_revocations
from counterfoil.approvals.approval import OPEN, Status
from counterfoil.approvals.tables import approvals
from counterfoil.audit.ends import accept_cut
from counterfoil.audit.log import AuditLog
from counterfoil.audit.tables import entries
from counterfoil.banking.tables import schedules
from counterfoil.base.clock import Clock
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.permissions import STAFF_ROLES
from counterfoil.identity.scope import Scope
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.tables import banks, users
from counterfoil.identity.users import Users
from counterfoil.storage.database import Database
from counterfoil.storage.spool import batches

_SETTLED = "audit.revoked_again"
_NO_PASSWORD = {"password_hash": None, "demo": False}  # a demo user with none would have the demo's again


class Rewinding:
    def __init__(self, database: Database, clock: Clock, keys: Keys, erasure: Erasure) -> None:
        self._database = database
        self._clock = clock
        self._keys = keys
        self._erasure = erasure
        self._audit = AuditLog(database, clock)
        self._banks = Banks(database, clock)
        self._users = Users(database, clock)

    def settle(self, slug: str, later: Sequence[Revocations], *, is_all_known: bool) -> dict[str, int]:
        """Repeats what any of `later` shows as revoked, and voids what may have been spent. Counts each kind."""
        Journal(self._database, self._clock).make_way(slug)  # or else its steps would undo some of this
        scope, done = self._banks.console_scope(slug), Counter[str]()
        with self._database.write() as connection:
            for source in sorted(later, key=lambda each: each.until):
                done += self._repeat(connection, scope, source)
            if not is_all_known:
                done += self._shut_everybody_out(connection, scope)
            if scope.bank.settings.mode != "paused" and (not is_all_known or any(each.is_paused for each in later)):
                self._banks.set_mode(scope, "paused")
            self._stop_schedules(connection, scope, is_all_known=is_all_known)
            void = update(approvals).where(approvals.c.bank_id == slug, approvals.c.status.in_(OPEN))
            void = void.values(status=Status.VOID, decided_at=self._clock.now())
            done["approvals_voided"] = connection.execute(void).rowcount
            SignIn(self._database, self._clock, self._keys).void_all_tokens(slug)
            self._banks.touch(scope)
        return dict(done)

    def settle_a_cut(self, slug: str, seen: Revocations) -> dict[str, int]:
        """Once for what each witness saw. The cut stays a fault of the log until it is accepted."""
        until = seen.until.isoformat()
        with self._database.read() as connection:
            created_at = connection.scalar(select(banks.c.created_at).filter_by(id=slug))
            settled = connection.scalar(select(entries.c.id).filter_by(bank_id=slug, action=_SETTLED, subject=until))
        if settled or created_at != seen.bank_created_at:  # another bank may have taken the slug
            return {}
        done = self.settle(slug, [seen], is_all_known=True)
        self._audit.record(self._banks.console_scope(slug), _SETTLED, until, **done)
        return done

    def accept(self, slug: str) -> None:
        accept_cut(self._audit, self._keys.signer, self._banks.console_scope(slug), self._clock.now())

    def _repeat(self, connection: Connection, scope: Scope, later: Revocations) -> Counter[str]:
        done, now = Counter[str](), self._clock.now()
        earlier = read_revocations(connection, scope.bank.id)
        for user_id, was in earlier.access.items() if earlier else ():
            became, is_this_one = later.access.get(user_id, Access(was.role)), users.c.id == user_id
            if became.is_erased and not was.is_erased:
                self._erasure.erase(scope, self._users.get(scope, user_id), is_repeat=True)
                done["customers_erased"] += 1
                continue
            if was.password and became.password != was.password:
                done["passwords_cleared"] += _change(connection, is_this_one, **_NO_PASSWORD)
            elif became.password and not was.password:
                _change(connection, is_this_one, demo=False)
            # Whoever gave them another role must do so again, which keeps makers and checkers apart.
            is_shut_out = became.is_disabled or became.role != was.role
            is_dropped = became.is_dropped and became.role == was.role
            if is_shut_out and (not was.is_disabled or (was.is_dropped and not is_dropped)):
                done["users_disabled"] += _change(connection, is_this_one, disabled_at=now, dropped=is_dropped)
                self._audit.record(scope, "user.disabled", user_id)
        for table in WITHDRAWABLE:
            for some in batches(later.withdrawn, 1000):
                standing = table.c.bank_id == scope.bank.id, table.c.id.in_(some), table.c.withdrawn_at.is_(None)
                done["withdrawals"] += connection.execute(
                    update(table).where(*standing).values(withdrawn_at=now)
                ).rowcount
        return done

    def _stop_schedules(self, connection: Connection, scope: Scope, *, is_all_known: bool) -> None:
        """Those that were cancelled since. Where that isn't known, each stops when it is next due, and says so."""
        running = update(schedules).where(schedules.c.bank_id == scope.bank.id, schedules.c.next_date.is_not(None))
        cancelled = running.where(schedules.c.withdrawn_at.is_not(None))
        connection.execute(cancelled.values(next_date=None, ended_at=self._clock.now()))
        if not is_all_known:
            connection.execute(running.values(in_doubt=True))

    def _shut_everybody_out(self, connection: Connection, scope: Scope) -> Counter[str]:
        """Pausing keeps customers out, and staff are let back one by one."""
        own = users.c.bank_id == scope.bank.id
        staff = own & users.c.role.in_(STAFF_ROLES) & users.c.disabled_at.is_(None)
        return Counter(
            passwords_cleared=_change(connection, own & users.c.password_hash.is_not(None), **_NO_PASSWORD),
            users_disabled=_change(connection, staff, disabled_at=self._clock.now()),
        )


def _change(connection: Connection, which: ColumnElement[bool], **values: object) -> int:
    return connection.execute(update(users).where(which).values(values)).rowcount
