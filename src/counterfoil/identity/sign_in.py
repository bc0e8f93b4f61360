from dataclasses import replace
from datetime import date, datetime, timedelta

from sqlalchemy import and_, bindparam, delete, exists, select, update

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Forbidden, NotSignedIn, Unavailable
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.modes import require_served
from counterfoil.identity.passwords import Passwords, Proven, Source
from counterfoil.identity.people import User
from counterfoil.identity.provider_sessions import CONFIRMED_FOR
from counterfoil.identity.revocations import revoke
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.tables import banks, provider_sessions, revoked_tokens, users
from counterfoil.identity.tokens import Claims, Tokens
from counterfoil.identity.users import find_user
from counterfoil.storage.database import Database

_STANDING = (
    select(
        banks.c.revision,
        banks.c.token_stamp.label("bank_stamp"),
        *users.c["id", "name", "role", "email", "customer_id", "birth_date", "disabled_at", "token_stamp"],
        *users.c["provider_id", "provider_address", "provenance"],
        select(provider_sessions.c.confirmed_at)
        .where(provider_sessions.c.bank_id == banks.c.id, provider_sessions.c.id == bindparam("session"))
        .label("confirmed_at"),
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


class ConfirmationDue(Unavailable):
    """The token is good again once `StaffSignIn.confirm` has asked the identity provider."""

    def __init__(self, bank_id: str, session_id: str) -> None:
        super().__init__("The bank's identity provider has yet to confirm this sign-in. Try again in a moment.")
        self.bank_id = bank_id
        self.session_id = session_id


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

    def with_password(self, slug: str, email: str, password: str, source: Source | None = None) -> str:
        bank = self._banks.get(slug)
        return self.with_proof(bank, self.passwords.prove(bank, email, password, source or Source()))

    def with_proof(self, bank: Bank, proven: Proven) -> str:
        if proven.user.must_use_provider(bank):
            raise Forbidden("Staff of this bank sign in through its identity provider, not with a password.")
        claims = self.claims_for(self.admit(bank, proven.user, "password"))
        return self.write(replace(claims, user_stamp=proven.stamp, demo=proven.by_demo_password))

    def device_for(self, token: str) -> str | None:
        """Only for a token that was just got with the password."""
        claims = self.read(token)
        return self.passwords.device_of(claims.user_id, claims.user_stamp)

    def admit(self, bank: Bank, user: User, method: str, strongly_signed_in_at: datetime | None = None) -> Scope:
        """Where every way of signing in ends, once the user has proved who they are."""
        if user.disabled_at:
            raise NotSignedIn("This user has been disabled. Contact the bank.")
        require_served(bank, user)
        scope = user.scope(bank, self._today(bank), strongly_signed_in_at)
        self._audit.record(scope, "sign_in.succeeded", user.id, method=method, strong=bool(strongly_signed_in_at))
        return replace(scope, signed_in_at=self._clock.now())

    def issue(self, scope: Scope, *, expires_at: datetime | None = None) -> str:
        """A token for a scope that is already proven. It lasts the bank's `session_minutes`, unless told otherwise."""
        claims = self.claims_for(scope)
        return self.write(replace(claims, expires_at=expires_at or claims.expires_at))

    def for_agent(self, token: str) -> str:
        """A token for an MCP client, which lasts no longer than the person's own."""
        scope = self.scope_of(token)
        self._audit.record(scope, "token.issued", scope.user_id, agent=True)
        return self.write(replace(self.read(token), id=new_id("tok"), strongly_signed_in_at=None, is_agent=True))

    def claims_for(self, scope: Scope) -> Claims:
        with self._database.read() as connection:
            bank_stamp = connection.execute(select(banks.c.token_stamp).where(banks.c.id == scope.bank.id)).scalar_one()
            user_stamp = None
            if scope.role != "visitor":
                user_stamp = connection.execute(select(users.c.token_stamp).filter_by(id=scope.user_id)).scalar_one()
        return Claims(
            new_id("tok"),
            scope.bank.id,
            scope.user_id,
            bank_stamp,
            user_stamp,
            self._clock.now() + timedelta(minutes=scope.bank.settings.session_minutes),
            scope.strongly_signed_in_at,
            is_agent=scope.is_agent,
            signed_in_at=scope.signed_in_at,
        )

    def write(self, claims: Claims) -> str:
        return self._tokens.write(claims)

    def read(self, token: str) -> Claims:
        """What a token says. Only `scope_of` knows whether that still holds."""
        return self._tokens.read(token)

    def scope_of(self, token: str) -> Scope:
        """One query, so whatever has changed on any replica holds for this request."""
        claims = self.read(token)
        named = {"bank": claims.bank_id, "user": claims.user_id, "token": claims.id, "session": claims.session_id}
        with self._database.read() as connection:
            row = connection.execute(_STANDING, named).first()
        if not row or (row.bank_stamp, row.token_stamp) != (claims.bank_stamp, claims.user_stamp):
            raise SignedOut
        if row.revoked or row.disabled_at or (claims.demo and not self.demo):
            raise SignedOut
        if claims.session_id and not row.confirmed_at:
            raise SignedOut
        if claims.session_id and self._clock.now() - row.confirmed_at > CONFIRMED_FOR:
            raise ConfirmationDue(claims.bank_id, claims.session_id)
        bank = self._bank(claims.bank_id, version=(row.revision, row.bank_stamp))
        user = User.of(row) if row.id else None
        require_served(bank, user)
        if user:
            scope = user.scope(bank, self._today(bank), claims.strongly_signed_in_at)
        else:
            scope = Scope(bank, claims.user_id, "visitor", self._today(bank))
        return replace(scope, token_id=claims.id, is_agent=claims.is_agent, signed_in_at=claims.signed_in_at)

    def scope_for(self, slug: str | None, who: str | None, even_if_disabled: bool = False) -> Scope:
        """Asks for no proof and ignores the bank's mode: for the command line, jobs and trials. `None` is a visitor."""
        bank = self._banks.only(slug)
        if who is None:
            return Scope(bank, new_id("vis"), "visitor", self._today(bank))
        user = find_user(self._database, bank.id, who)
        if user.disabled_at and not even_if_disabled:
            raise NotSignedIn(f"The user {who} is disabled. `counterfoil user enable` lets them back in.")
        return replace(user.scope(bank, self._today(bank)), signed_in_at=self._clock.now())

    def sign_out(self, token: str) -> None:
        """Revokes this token, even while the bank's mode keeps its holder out."""
        claims = self._tokens.read(token)
        bank = self._banks.get(claims.bank_id)
        with self._database.write():
            is_news = revoke(self._database, bank.id, claims.id, until=claims.expires_at, now=self._clock.now())
            if is_news and claims.user_stamp:
                user = find_user(self._database, bank.id, claims.user_id)
                self._audit.record(user.scope(bank, self._today(bank)), "sign_in.ended", user.id)

    def void_all_tokens(self, slug: str | None = None) -> None:
        """Signs out everybody at one bank, or at all. A restore must call it, or it would revive revoked tokens."""
        with self._database.write() as connection:
            for bank in [self._banks.get(slug)] if slug else self._banks.all():
                connection.execute(update(banks).where(banks.c.id == bank.id).values(token_stamp=new_id("stamp")))
                connection.execute(delete(provider_sessions).filter_by(bank_id=bank.id))
                self._audit.record(self._banks.console_scope(bank.id), "bank.tokens_voided", bank.id)

    def _bank(self, slug: str, version: tuple[int, str]) -> Bank:
        """Settings are read and parsed once for each revision."""
        parsed = self._parsed.get(slug)
        if not parsed or parsed[0] != version:
            parsed = self._parsed[slug] = version, self._banks.get(slug)
        return parsed[1]

    def _today(self, bank: Bank) -> date:
        return self._clock.today(bank.settings.timezone)
