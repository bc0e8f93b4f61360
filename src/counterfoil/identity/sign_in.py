from datetime import date, datetime, timedelta

from sqlalchemy import and_, bindparam, delete, exists, select, update

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Forbidden, NotSignedIn
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.modes import require_served
from counterfoil.identity.passwords import Passwords
from counterfoil.identity.people import User
from counterfoil.identity.permissions import STAFF_ROLES
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.tables import banks, revoked_tokens, users
from counterfoil.identity.tokens import Claims, Tokens
from counterfoil.identity.users import find_user
from counterfoil.storage.database import Database

_STANDING = (
    select(
        banks.c.revision,
        banks.c.token_stamp.label("bank_stamp"),
        *users.c["id", "name", "role", "email", "customer_id", "birth_date", "disabled_at", "token_stamp"],
        exists()
        .where(revoked_tokens.c.bank_id == banks.c.id, revoked_tokens.c.token_id == bindparam("token"))
        .label("revoked"),
    )
    .select_from(banks.outerjoin(users, and_(users.c.id == bindparam("user"), users.c.bank_id == banks.c.id)))
    .where(banks.c.id == bindparam("bank"))
)


class SignedOut(NotSignedIn):
    def __init__(self) -> None:
        super().__init__("This sign-in has ended. Sign in again.")


class SignIn:
    """Turns proof of who somebody is into a token, and a token into a `Scope`."""

    def __init__(self, database: Database, clock: Clock, keys: Keys, *, demo: bool = False) -> None:
        self._database = database
        self._clock = clock
        self._tokens = Tokens(keys, clock)
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)
        self._parsed: dict[str, tuple[tuple[int, str], Bank]] = {}
        self.demo = demo
        self.passwords = Passwords(database, clock, keys, demo=demo)

    def visitor(self, slug: str) -> str:
        scope = self.scope_for(slug, None)
        require_served(scope.bank, None)
        return self.issue(scope)

    def with_password(self, slug: str, email: str, password: str) -> str:
        bank = self._banks.get(slug)
        proven = self.passwords.prove(bank, email, password)
        provider = bank.settings.staff_sign_in
        if provider and not provider.passwords and proven.user.role in STAFF_ROLES:
            raise Forbidden("Staff of this bank sign in through its identity provider, not with a password.")
        scope = self.admit(bank, proven.user, "password")
        return self._write(scope, proven.stamp, demo=proven.by_demo_password)

    def admit(self, bank: Bank, user: User, method: str, strongly_signed_in_at: datetime | None = None) -> Scope:
        """Where every way of signing in ends, once the user has proved who they are."""
        if user.disabled_at:
            raise NotSignedIn("This user has been disabled. Contact the bank.")
        require_served(bank, user)
        scope = user.scope(bank, self._today(bank), strongly_signed_in_at)
        self._audit.record(scope, "sign_in.succeeded", user.id, method=method, strong=bool(strongly_signed_in_at))
        return scope

    def issue(self, scope: Scope, *, expires_at: datetime | None = None, token_id: str | None = None) -> str:
        """A token for a scope that is already proven. It lasts the bank's `session_minutes`, unless told otherwise."""
        stamp = None
        if scope.role != "visitor":
            with self._database.read() as connection:
                stamp = connection.execute(select(users.c.token_stamp).where(users.c.id == scope.user_id)).scalar_one()
        return self._write(scope, stamp, expires_at=expires_at, token_id=token_id)

    def scope_of(self, token: str) -> Scope:
        """One query, so whatever has changed on any replica holds for this request."""
        claims = self._tokens.read(token)
        with self._database.read() as connection:
            row = connection.execute(
                _STANDING, {"bank": claims.bank_id, "user": claims.user_id, "token": claims.id}
            ).first()
        if not row or (row.bank_stamp, row.token_stamp) != (claims.bank_stamp, claims.user_stamp):
            raise SignedOut
        if row.revoked or row.disabled_at or (claims.demo and not self.demo):
            raise SignedOut
        bank = self._bank(claims.bank_id, version=(row.revision, row.bank_stamp))
        user = User.of(row) if row.id else None
        require_served(bank, user)
        if not user:
            return Scope(bank, claims.user_id, "visitor", self._today(bank))
        return user.scope(bank, self._today(bank), claims.strongly_signed_in_at)

    def scope_for(self, slug: str | None, who: str | None) -> Scope:
        """Asks for no proof and ignores the bank's mode: for the command line, jobs and trials. `None` is a visitor."""
        bank = self._banks.only(slug)
        if who is None:
            return Scope(bank, new_id("vis"), "visitor", self._today(bank))
        user = find_user(self._database, bank.id, who)
        if user.disabled_at:
            raise NotSignedIn(f"The user {who} is disabled. `counterfoil user enable` lets them back in.")
        return user.scope(bank, self._today(bank))

    def sign_out(self, token: str) -> None:
        """Revokes this token, even while the bank's mode keeps its holder out."""
        claims = self._tokens.read(token)
        bank = self._banks.get(claims.bank_id)
        row = {"bank_id": bank.id, "token_id": claims.id, "expires_at": claims.expires_at}
        revoke = self._database.insert(revoked_tokens).values(row).on_conflict_do_nothing()
        with self._database.write() as connection:
            connection.execute(delete(revoked_tokens).where(revoked_tokens.c.expires_at <= self._clock.now()))
            if connection.execute(revoke.returning(revoked_tokens)).first() and claims.user_stamp:
                user = find_user(self._database, bank.id, claims.user_id)
                self._audit.record(user.scope(bank, self._today(bank)), "sign_in.ended", user.id)

    def void_all_tokens(self, slug: str | None = None) -> None:
        """Signs out everybody at one bank, or at all. A restore must call it, or it would revive revoked tokens."""
        with self._database.write() as connection:
            for bank in [self._banks.get(slug)] if slug else self._banks.all():
                connection.execute(update(banks).where(banks.c.id == bank.id).values(token_stamp=new_id("stamp")))
                self._audit.record(self._banks.console_scope(bank.id), "bank.tokens_voided", bank.id)

    def _write(
        self,
        scope: Scope,
        user_stamp: str | None,
        *,
        expires_at: datetime | None = None,
        token_id: str | None = None,
        demo: bool = False,
    ) -> str:
        with self._database.read() as connection:
            bank_stamp = connection.execute(select(banks.c.token_stamp).where(banks.c.id == scope.bank.id)).scalar_one()
        claims = Claims(
            token_id or new_id("tok"),
            scope.bank.id,
            scope.user_id,
            bank_stamp,
            user_stamp,
            expires_at or self._clock.now() + timedelta(minutes=scope.bank.settings.session_minutes),
            scope.strongly_signed_in_at,
            demo,
        )
        return self._tokens.write(claims)

    def _bank(self, slug: str, version: tuple[int, str]) -> Bank:
        """Settings are read and parsed once for each revision."""
        parsed = self._parsed.get(slug)
        if not parsed or parsed[0] != version:
            parsed = self._parsed[slug] = version, self._banks.get(slug)
        return parsed[1]

    def _today(self, bank: Bank) -> date:
        return self._clock.today(bank.settings.timezone)
