from typing import Any

from sqlalchemy import select, update

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Forbidden
from counterfoil.identity.bank_settings import StaffSignInSettings
from counterfoil.identity.banks import Banks
from counterfoil.identity.issuers import TokenRefused, strings_in, text_in
from counterfoil.identity.people import User, new_user_row, normal_email
from counterfoil.identity.permissions import STAFF_ROLES
from counterfoil.identity.scope import Bank, Scope
from counterfoil.identity.tables import users
from counterfoil.identity.users import Users
from counterfoil.storage.database import Database


class StaffAccounts:
    """Keeps a member of staff's user in step with what the identity provider says at each sign-in."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._banks = Banks(database, clock)
        self._users = Users(database, clock)
        self._audit = AuditLog(database, clock)

    def user_for(self, bank: Bank, settings: StaffSignInSettings, claims: dict[str, Any]) -> User:
        if not (subject := text_in(claims, "sub")):
            raise TokenRefused("it names no subject")
        provider_id = f"{settings.issuer} {subject}"
        console = self._banks.console_scope(bank.id)
        granted = {settings.roles.get(value) for value in strings_in(claims, settings.roles_claim)}
        role = next((role for role in STAFF_ROLES if role in granted), None)
        known = self._find(bank, provider_id=provider_id)
        if not role:
            if known:
                self._users.revoke_tokens(console, known.id)
            raise Forbidden(f"Nothing in your `{settings.roles_claim}` gives you a role here. Ask the bank's admin.")
        with self._database.write() as connection:
            user = known or self._first_sight(console, provider_id, role, claims)
            if user.role not in STAFF_ROLES:
                raise Forbidden("You are a customer here now, so you can't sign in as staff.")
            if user.role != role:
                self._audit.record(console, "user.role_set", user.id, role=role, by="identity provider")
            change = (
                update(users).where(users.c.id == user.id).values(role=role, name=text_in(claims, "name") or user.name)
            )
            return User.of(connection.execute(change.returning(users)).one())

    def _first_sight(self, console: Scope, provider_id: str, role: str, claims: dict[str, Any]) -> Any:
        """A verified address finds staff whom an admin added earlier. It never finds a customer, or finds twice."""
        bank, address = console.bank, normal_email(text_in(claims, "email") or "")
        email = address if address and claims.get("email_verified") is True else None
        holder = self._find(bank, email=email) if email else None
        with self._database.write() as connection:
            if holder and holder.role in STAFF_ROLES and not holder.provider_id:
                connection.execute(update(users).where(users.c.id == holder.id).values(provider_id=provider_id))
                self._audit.record(console, "user.linked", holder.id)
                return holder
            known = {"provider_id": provider_id, "role": role, "name": address, "email": None if holder else email}
            add = self._database.insert(users).values(new_user_row(bank.id, self._clock.now(), **known))
            add = add.on_conflict_do_nothing(index_elements=users.c["bank_id", "provider_id"])
            if added := connection.scalar(add.returning(users.c.id)):
                self._audit.record(console, "user.added", added, role=role)
            return self._find(bank, provider_id=provider_id)

    def _find(self, bank: Bank, **match: str) -> Any:
        with self._database.read() as connection:
            return connection.execute(select(users).filter_by(bank_id=bank.id, **match)).first()
