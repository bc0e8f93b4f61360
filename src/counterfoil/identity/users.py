from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, or_, select, update

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.base.ids import new_id
from counterfoil.identity.people import Person, User, is_plain, normal_email
from counterfoil.identity.permissions import STAFF_ROLES, Permission
from counterfoil.identity.scope import CONSOLE, Scope
from counterfoil.identity.tables import banks, users
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged, revision_of


class NoSuchUser(NotFound):
    def __init__(self, who: str) -> None:
        super().__init__(f"This bank has no user {who!r}. `counterfoil user list` shows who it has.")


def without_address() -> dict[str, object]:
    """What becomes of a user whose address passes to somebody else."""
    return {"email": None, "provider_address": None, "password_hash": None, "token_stamp": new_id("stamp")}


def revision_of_role(user: User) -> int:
    return revision_of(user.role)


def find_user(database: Database, bank_id: str, who: str) -> User:
    """By id, e-mail address, customer id or address at the identity provider, in that order."""
    if is_plain(who):
        with database.read() as connection:
            address = normal_email(who)
            for match in ({"id": who}, {"email": address}, {"customer_id": who}, {"provider_address": address}):
                found = select(users).filter_by(bank_id=bank_id, **match)
                if rows := connection.execute(found).all():
                    return _only(who, [User.of(row) for row in rows])
    raise NoSuchUser(who)


def _only(who: str, found: list[User]) -> User:
    if len(found) > 1:
        listed = "; ".join(f"{user.id} ({user.name}, {user.role})" for user in found)
        raise Conflict(f"{who} is the address of more than one user: {listed}. Name each by their id.")
    return found[0]


class Users:
    """`who` is a user's id, e-mail address or customer id."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._audit = AuditLog(database, clock)

    def get(self, scope: Scope, who: str) -> User:
        scope.require(Permission.MANAGE_USERS)
        return find_user(self._database, scope.bank.id, who)

    def all(
        self, scope: Scope, *, role: str | None = None, search: str = "", limit: int | None = None, offset: int = 0
    ) -> list[User]:
        scope.require(Permission.MANAGE_USERS)
        query = select(users).where(users.c.bank_id == scope.bank.id).order_by(users.c.name, users.c.id)
        if role:
            query = query.where(users.c.role == role)
        if search:
            columns = users.c["name", "email", "customer_id", "provider_address"]
            query = query.where(or_(*(column.icontains(search, autoescape=True) for column in columns)))
        with self._database.read() as connection:
            return [User.of(row) for row in connection.execute(query.limit(limit).offset(offset))]

    def names(self, scope: Scope, user_ids: Sequence[str]) -> dict[str, str]:
        """For showing staff who did something. Visitors and the console have no name."""
        scope.require(Permission.READ_STAFF_DOCUMENTS)
        query = select(users.c.id, users.c.name).where(users.c.bank_id == scope.bank.id, users.c.id.in_(set(user_ids)))
        with self._database.read() as connection:
            return {row.id: row.name for row in connection.execute(query)}

    def add(self, scope: Scope, person: Person) -> User:
        """A disabled user's address passes to the new user, and nothing else does. A customer's never goes to staff."""
        scope.require(Permission.MANAGE_USERS)
        if person.role not in STAFF_ROLES and scope.user_id != CONSOLE:
            raise Forbidden("Customers come from the bank's folder, its own tokens or the command line.")
        row = person.new_row(scope.bank.id, self._clock.now())
        with self._database.write() as connection:
            if person.email:
                self._free_address(scope, person)
            added = connection.execute(
                self._database.insert(users).values(row).on_conflict_do_nothing().returning(users)
            ).first()
            if not added:
                raise Conflict("This bank has a user with that e-mail address or customer id already.")
            self._audit.record(scope, "user.added", added.id, role=person.role)
        return User.of(added)

    def set_role(self, scope: Scope, who: str, role: str, revision: int | None = None) -> User:
        """Moves a colleague between staff roles."""
        user = self.get(scope, who)
        if role not in STAFF_ROLES or user.role not in STAFF_ROLES:
            raise Invalid(f"Only staff change roles, and only among these: {', '.join(STAFF_ROLES)}.")
        if user.id == scope.user_id:
            raise Forbidden("You can't change your own role. Ask another admin.")
        if user.provider_id and user.must_use_provider(scope.bank):
            raise Conflict("This role comes from the bank's identity provider. Change their groups there.")
        with self._database.write():
            if role != "admin":
                self._keep_an_admin(scope, user)
            appointed_by = () if scope.user_id == CONSOLE else scope.provenance.behind(scope.user_id)
            user = self._locked(user)
            require_unchanged(revision, revision_of_role(user))
            provenance = replace(user.provenance, appointed_by=appointed_by)
            return self.change(
                scope, user, "user.role_set", {"role": role, "provenance": provenance.stored()}, role=role
            )

    def rename(self, scope: Scope, who: str, name: str) -> User:
        """Says that a new name is the same person's, before an import would take it for somebody else's."""
        if not (name := " ".join(name.split())) or not is_plain(name):
            raise Invalid("Give the new name as plain text.")
        return self.change(scope, self.get(scope, who), "user.renamed", {"name": name})

    def disable(self, scope: Scope, who: str) -> User:
        """Holds from the user's next request. Their tokens stay void if they are enabled again."""
        user = self._to_shut_out(scope, who)
        with self._database.write():
            if scope.user_id != CONSOLE:  # the command line can always add another
                self._keep_an_admin(scope, user)
            values = {"disabled_at": user.disabled_at or self._clock.now(), "token_stamp": new_id("stamp")}
            return self.change(scope, user, "user.disabled", values | {"dropped": False})

    def enable(self, scope: Scope, who: str) -> User:
        return self.change(scope, self.get(scope, who), "user.enabled", {"disabled_at": None, "dropped": False})

    def revoke_tokens(self, scope: Scope, who: str) -> User:
        return self.change(
            scope, self._to_shut_out(scope, who), "user.tokens_revoked", {"token_stamp": new_id("stamp")}
        )

    def erase(self, scope: Scope, who: str) -> User:
        """Forgets who the user was. The opaque id stays, because other rows refer to it."""
        user = self.disable(scope, who)
        blank = dict.fromkeys(
            ("email", "customer_id", "provider_id", "provider_address", "birth_date", "password_hash")
        )
        return self.change(scope, user, "user.erased", {**blank, "name": ""})

    def _to_shut_out(self, scope: Scope, who: str) -> User:
        """An address can be a customer's here and a colleague's at the provider. Picking either might miss."""
        user = self.get(scope, who)
        others = select(users).filter_by(bank_id=scope.bank.id, provider_address=normal_email(who), disabled_at=None)
        with self._database.read() as connection:
            return _only(who, [user, *(User.of(row) for row in connection.execute(others) if row.id != user.id)])

    def _free_address(self, scope: Scope, person: Person) -> None:
        held = select(users).filter_by(bank_id=scope.bank.id, email=person.email).with_for_update()
        with self._database.write() as connection:
            holder = connection.execute(held).first()
            if holder and holder.role == "customer" and person.role != "customer":
                raise Conflict("That e-mail address is a customer's. Give this member of staff another.")
            if holder and holder.disabled_at:
                self.change(scope, User.of(holder), "user.address_passed_on", without_address())

    def _locked(self, user: User) -> User:
        with self._database.write() as connection:
            return User.of(connection.execute(select(users).filter_by(id=user.id).with_for_update()).one())

    def _keep_an_admin(self, scope: Scope, leaving: User) -> None:
        self.take_turn(scope)
        with self._database.read() as connection:
            admins = connection.scalars(select(users.c.id).where(_active_admins(scope)).limit(2)).all()
        if admins == [leaving.id]:
            raise Conflict("This is the bank's last admin. Make somebody else an admin first.")

    def take_turn(self, scope: Scope) -> None:
        """Locks the bank's row until the write ends, so that two admins can't each remove the other."""
        with self._database.write() as connection:
            connection.execute(select(banks.c.id).where(banks.c.id == scope.bank.id).with_for_update(key_share=True))

    def change(self, scope: Scope, user: User, action: str, values: Mapping[str, object], **details: object) -> User:
        """For this room only, which has checked that the caller may."""
        with self._database.write() as connection:
            row = connection.execute(
                update(users).where(users.c.id == user.id).values(dict(values)).returning(users)
            ).one()
            self._audit.record(scope, action, user.id, **details)
        return User.of(row)


def _active_admins(scope: Scope) -> ColumnElement[bool]:
    return (users.c.bank_id == scope.bank.id) & (users.c.role == "admin") & users.c.disabled_at.is_(None)
