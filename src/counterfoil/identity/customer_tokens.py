import hashlib
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import delete, select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Invalid
from counterfoil.base.threads import ThreadPool
from counterfoil.identity.bank_settings import CustomerTokenSettings
from counterfoil.identity.banks import Banks
from counterfoil.identity.issuers import CLOCK_SKEW, Issuers, TokenRefused, text_in
from counterfoil.identity.people import Person, User
from counterfoil.identity.scope import Bank
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.strong_sign_in import signed_in_at, strongly_signed_in_at
from counterfoil.identity.tables import exchanged_tokens, users
from counterfoil.identity.tokens import Claims
from counterfoil.storage.database import Database


class CustomerSignIn:
    """Exchanges a JWT from the bank's own site for a token that ends when the JWT does."""

    def __init__(self, database: Database, clock: Clock, sign_in: SignIn) -> None:
        self._database = database
        self._clock = clock
        self._sign_in = sign_in
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)
        self._issuers = Issuers(clock)
        self.thread_pool = ThreadPool("the bank's token keys", threads=4, queue=256)

    def exchange(self, slug: str, bank_token: str) -> str:
        bank = self._banks.get(slug)
        settings, claims = self._verified(bank, bank_token)
        now, minutes = self._clock.now(), bank.settings.session_minutes
        if claims["exp"] > (now + timedelta(minutes=minutes) + CLOCK_SKEW).timestamp():
            raise TokenRefused(f"it lasts longer than the bank's session_minutes, {minutes}")
        if not (customer_id := text_in(claims, settings.customer_id_claim)):
            raise TokenRefused(f"it has no customer id in the claim `{settings.customer_id_claim}`")
        if re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", customer_id):
            raise TokenRefused(
                f"its `{settings.customer_id_claim}` is an e-mail address, which can pass to somebody else. "
                "Set customer_id_claim to a claim that holds the customer's id"
            )
        with self._database.write():  # so a customer whom the bank's mode keeps out leaves no row
            user = self._customer(bank, customer_id, claims)
            strong = strongly_signed_in_at(claims, settings.strong_methods, now)
            scope = replace(
                self._sign_in.admit(bank, user, "bank_token", strong), signed_in_at=signed_in_at(claims, now)
            )
            # One JWT always gives one token id, so signing out revokes the JWT too. Its signature can be respelt.
            token_id = hashlib.sha256(bank_token.rpartition(".")[0].encode()).hexdigest()
            ends = datetime.fromtimestamp(claims["exp"], UTC)
            ours = replace(self._sign_in.claims_for(scope), id=token_id, expires_at=ends)
            token = self._sign_in.write(self._as_first_exchanged(ours))
            self._sign_in.scope_of(token)
        return token

    def named_by(self, slug: str, bank_token: str) -> str:
        """Whom the bank's site vouches for. It signs nobody in."""
        settings, claims = self._verified(self._banks.get(slug), bank_token)
        return f"{slug}/{text_in(claims, settings.customer_id_claim)}"

    def _verified(self, bank: Bank, bank_token: str) -> tuple[CustomerTokenSettings, dict[str, Any]]:
        if not (settings := bank.settings.customer_tokens):
            raise Invalid(f"{bank.settings.name} takes no tokens of its own. Add [customer_tokens] to its bank.toml.")
        return settings, self._issuers.verify(
            bank_token, jwks_url=settings.jwks_url, issuer=settings.issuer, audience=settings.audience
        )

    def _as_first_exchanged(self, claims: Claims) -> Claims:
        """So that whatever voids the customer's tokens voids the JWTs that they came from."""
        which = {"bank_id": claims.bank_id, "token_id": claims.id}
        first = self._database.insert(exchanged_tokens).values(
            **which, stamps=[claims.bank_stamp, claims.user_stamp], expires_at=claims.expires_at
        )
        with self._database.write() as connection:
            connection.execute(delete(exchanged_tokens).where(exchanged_tokens.c.expires_at <= self._clock.now()))
            connection.execute(first.on_conflict_do_nothing())
            stamps = connection.execute(select(exchanged_tokens.c.stamps).filter_by(**which)).scalar_one()
        return replace(claims, bank_stamp=stamps[0], user_stamp=stamps[1])

    def _customer(self, bank: Bank, customer_id: str, claims: dict[str, Any]) -> User:
        """Matched by customer id alone, never by address: an address can pass to somebody else."""
        person = Person(text_in(claims, "name") or "", "customer", None, customer_id, _birth_date(claims))
        add = self._database.insert(users).values(person.new_row(bank.id, self._clock.now())).on_conflict_do_nothing()
        with self._database.write() as connection:
            if added := connection.scalar(add.returning(users.c.id)):
                self._audit.record(self._banks.console_scope(bank.id), "user.added", added, role="customer")
            found = select(users).where(users.c.bank_id == bank.id, users.c.customer_id == customer_id)
            user = User.of(connection.execute(found).one())
        if user.role != "customer":
            raise TokenRefused("its customer id belongs to a member of staff")
        return user


def _birth_date(claims: dict[str, Any]) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text_in(claims, "birthdate") or "")
    return None
