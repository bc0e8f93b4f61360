"""Works out the edits that bring a bank's users up to an export. It only reads, so it holds nobody up."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from sqlalchemy import Connection, func, select

from counterfoil.base.ids import new_id
from counterfoil.identity.merging import UserRow, describe, merge
from counterfoil.identity.people import Person
from counterfoil.identity.tables import users
from counterfoil.storage.edits import Edits, news_in, stored_rows
from counterfoil.storage.spool import Spool, batches

_BATCH = 1000


class PeopleLoad:
    """It matches by customer id, or else by address, and undoes no admin's change."""

    def __init__(self, connection: Connection, bank_id: str, now: datetime) -> None:
        self._connection = connection
        self._bank = bank_id
        self._now = now
        self._seen = Spool[None]()
        self._holders = Spool[tuple[str, str]]()
        self.added = self.changed = self.customers = 0
        self.new_roles: dict[str, str] = {}
        self._rest: list[Person] = []
        self._named = Spool[None]()
        self.replaced: list[str] = []
        """The addresses of users who are disabled because somebody else seems to have theirs now."""
        self.gained_ids = False
        """Whether a customer who was known by address has a customer id now."""

    def newcomers(self, people: Iterable[Person]) -> Iterator[Edits]:
        """Nearly everybody is either new or as before. Only the rest are held in memory, since addresses can swap."""
        for batch in batches(people, _BATCH):
            stored, edits = self._matching(batch), Edits()
            by_id, by_email = ({row[key]: row for row in stored if row[key]} for key in ("customer_id", "email"))
            for person in batch:
                if person.customer_id:
                    self._named.add(person.customer_id, None)
                row = by_id.get(person.customer_id) if person.customer_id else by_email.get(person.email)
                if not row and person.email not in by_email:
                    [new] = merge([], [person], (), self._bank, self._now)
                    self._add(new, edits)
                elif row and (person.customer_id or not row["customer_id"]) and describe(dict(row), person) == row:
                    self._note(row)
                else:
                    self._rest.append(person)
            if edits:
                yield edits

    def drop_the_rest(self, note: Callable[[str], None]) -> Iterator[Edits]:
        """After `changes`: disables each imported customer who was not listed, and names them to `note`."""
        served = users.c.role == "customer", users.c.imported_role.is_not(None), users.c.disabled_at.is_(None)
        query = select(*users.c["id", "customer_id", "email"]).where(users.c.bank_id == self._bank, *served)
        for batch in self._connection.execute(query.execution_options(yield_per=_BATCH)).partitions():
            self.customers += len(batch)
            edits = Edits()
            for row in (row for row in batch if row.id not in self._seen):
                note(row.customer_id or row.email or row.id)
                gone = {"disabled_at": self._now, "dropped": True, "token_stamp": new_id("stamp")}
                edits.update(users, {"id": row.id}, gone)
            if edits:
                yield edits

    def count_active(self) -> int:
        active = select(func.count()).where(users.c.bank_id == self._bank, users.c.disabled_at.is_(None))
        return self._connection.scalar(active) or 0

    def holder(self, name: str) -> tuple[str, str] | None:
        """After `changes`: the role of whoever will have this address or customer id, and how the core knows them."""
        if found := self._holders.get(name) or next(self._holders.in_group(name.casefold()), None):
            return found
        for column in ("email", "customer_id"):
            for row in stored_rows(self._connection, users, self._bank, column, [name, name.upper(), name.lower()]):
                if row["id"] not in self._seen or row[column] == row["customer_id"]:
                    return row["role"], row["customer_id"] or row["id"]
        return None

    def changes(self) -> Iterator[Edits]:
        """After `newcomers`: whatever touches a stored user."""
        people = self._rest
        stored = self._matching(people)
        before = {row["id"]: dict(row) for row in stored}
        listed = {row["id"]: row for row in merge(stored, people, self._named, self._bank, self._now)}
        new = [row for id_, row in listed.items() if id_ not in before]
        changes = [(row, news_in(row, before[row["id"]])) for row in stored]
        self.replaced = [before[row["id"]]["email"] for row, news in changes if news.get("disabled_at")]
        # Addresses that pass to somebody else are let go first, so that two users can swap theirs.
        taken = {person.email for person in people}
        freed = [row for row, news in changes if "email" in news and before[row["id"]]["email"] in taken]
        edits = Edits()
        for row in freed:
            edits.update(users, {"id": row["id"]}, {"email": None})
        if edits:
            yield edits
        for batch in batches(changes, _BATCH):
            edits = Edits()
            for row, news in batch:
                if row["id"] in listed or news.get("disabled_at"):
                    self._note(row)
                self._change(row, news, edits)
            if edits:
                yield edits
        for rows in batches(new, _BATCH):
            edits = Edits()
            for row in rows:
                self._add(row, edits)
            yield edits

    def _change(self, row: UserRow, news: UserRow, edits: Edits) -> None:
        if news:
            edits.update(users, {"id": row["id"]}, news)
            self.changed += 1
        if "role" in news:
            self.new_roles[row["id"]] = row["role"]
        self.gained_ids |= "customer_id" in news and row["role"] == "customer"

    def _add(self, row: UserRow, edits: Edits) -> None:
        edits.insert(users, row)
        self._note(row)
        self.added += 1
        if row["role"] != "customer":
            self.new_roles[row["id"]] = row["role"]

    def _note(self, row: UserRow) -> None:
        self._seen.add(row["id"], None)
        holder = row["role"], row["customer_id"] or row["id"]
        for name in filter(None, (row["email"], row["customer_id"])):
            self._holders.add(name, holder, name.casefold())

    def _matching(self, people: list[Person]) -> list[UserRow]:
        found: dict[str, UserRow] = {}
        for column in ("customer_id", "email"):
            keys = [key for person in people if (key := getattr(person, column))]
            found |= {row["id"]: row for row in stored_rows(self._connection, users, self._bank, column, keys)}
        return list(found.values())
