from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, select, update

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.base.ids import new_id
from counterfoil.base.patterns import regex
from counterfoil.identity.bank_settings import BankSettings, Mode, RetentionSettings
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import CONSOLE, Bank, Scope
from counterfoil.identity.setting_types import STORED
from counterfoil.identity.tables import banks, users
from counterfoil.storage.database import Database

_SLUG = regex(r"[a-z0-9][a-z0-9_-]{0,62}")


class NoSuchBank(NotFound):
    def __init__(self, slug: str) -> None:
        super().__init__(f"There is no bank {slug!r}. Check the spelling of its slug.")


def check_slug(slug: str) -> str:
    if not _SLUG.fullmatch(slug):
        raise Invalid(f"{slug!r} can't be a slug. Use up to 63 small letters, digits and hyphens, like first-bank.")
    return slug


def bank_of(row: Row[*tuple[Any, ...]]) -> Bank:
    settings = BankSettings.model_validate(row.settings | (row.chosen_mode or {}), context=STORED)
    return Bank(row.id, settings, row.revision, row.demo, row.token_stamp)


class Banks:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._audit = AuditLog(database, clock)

    def create(self, slug: str, settings: BankSettings) -> Bank:
        insert = self._database.insert(banks).values(
            id=check_slug(slug),
            settings=settings.model_dump(mode="json"),
            revision=1,
            demo=False,
            token_stamp=new_id("stamp"),
            created_at=self._clock.now(),
        )
        with self._database.write() as connection:
            if not connection.scalar(insert.on_conflict_do_nothing().returning(banks.c.id)):
                raise Conflict(f"The bank {slug!r} exists already. Choose another slug.")
            scope = self.console_scope(slug)
            self._audit.record(scope, "bank.created", slug)
        return scope.bank

    def find(self, slug: str) -> Bank | None:
        if not _SLUG.fullmatch(slug):
            return None
        with self._database.read() as connection:
            row = connection.execute(select(banks).where(banks.c.id == slug)).first()
        return bank_of(row) if row else None

    def get(self, slug: str) -> Bank:
        if bank := self.find(slug):
            return bank
        raise NoSuchBank(slug)

    def all(self) -> list[Bank]:
        with self._database.read() as connection:
            return [bank_of(row) for row in connection.execute(select(banks).order_by(banks.c.id))]

    def only(self, slug: str | None) -> Bank:
        """The bank that is named, or else the only one."""
        if slug is not None:
            return self.get(slug)
        found = self.all()
        if not found:
            raise NotFound(
                "There is no bank yet. Make one with `counterfoil bank create` or `counterfoil bank import`."
            )
        if len(found) > 1:
            raise Invalid(f"There are several banks: {', '.join(bank.id for bank in found)}. Name one with --bank.")
        return found[0]

    def console_scope(self, slug: str | None) -> Scope:
        """An admin's scope, for the command line and for jobs."""
        bank = self.only(slug)
        return Scope(bank, CONSOLE, "admin", self._clock.today(bank.settings.timezone), name="Console")

    def update(self, scope: Scope, settings: BankSettings) -> Bank:
        """The same settings again change nothing. A mode that an admin chose stands until these name a new one."""
        scope.require(Permission.MANAGE_BANK)
        new = settings.model_dump(mode="json")
        with self._database.write() as connection:
            stored = connection.scalar(
                select(banks.c.settings).where(banks.c.id == scope.bank.id).with_for_update(key_share=True)
            )
            old = BankSettings.model_validate(stored, context=STORED).model_dump(mode="json")
            new["retention"] = settings.retention.after(RetentionSettings(**old["retention"])).model_dump()
            if changed := [name for name in new if new[name] != old[name]]:
                self._change(scope, settings=new, **({"chosen_mode": None} if {"mode", "pilot"} & {*changed} else {}))
                self._audit.record(scope, "bank.updated", scope.bank.id, settings=changed)
            return self.get(scope.bank.id)

    def set_mode(self, scope: Scope, mode: Mode, pilot: Sequence[str] | None = None) -> Bank:
        """Holds from the next request, on every replica. Without `pilot`, the list stays as it is."""
        scope.require(Permission.MANAGE_BANK)
        with self._database.write():
            self.touch(scope)
            listed = self.get(scope.bank.id).settings.pilot if pilot is None else pilot
            self._change(scope, chosen_mode={"mode": mode, "pilot": list(listed)})
            self._audit.record(scope, "bank.mode_set", scope.bank.id, mode=mode, pilot_size=len(listed))
            return self.get(scope.bank.id)

    def touch(self, scope: Scope) -> None:
        """Raises the revision. Call it inside the write that changes what replicas cache."""
        self._change(scope)

    def mark_demo(self, scope: Scope) -> None:
        """Lets the users that the bank has now sign in with the demo's password, on a server that runs as the demo."""
        scope.require(Permission.MANAGE_BANK)
        with self._database.write() as connection:
            connection.execute(update(users).where(users.c.bank_id == scope.bank.id).values(demo=True))
            if not self.get(scope.bank.id).demo:
                self._change(scope, demo=True)

    def _change(self, scope: Scope, **values: object) -> None:
        with self._database.write() as connection:
            connection.execute(
                update(banks).where(banks.c.id == scope.bank.id).values(revision=banks.c.revision + 1, **values)
            )
