"""Decides which stored user each imported person is."""

import re
import unicodedata
from collections.abc import Container, Sequence
from datetime import date, datetime
from typing import Any

from counterfoil.base.ids import new_id
from counterfoil.identity.people import Person
from counterfoil.language.folding import without_accents

UserRow = dict[str, Any]


def merge(
    stored: list[UserRow], people: Sequence[Person], named: Container[str], bank_id: str, now: datetime
) -> list[UserRow]:
    """Brings the stored rows up to date in place. Gives each person's row, which is a new one if nobody matched.

    `named` has every customer id that the export lists.
    """
    by_customer_id = {row["customer_id"]: row for row in stored if row["customer_id"]}
    by_email = {row["email"]: row for row in stored if row["email"]}
    rows = []
    for person in people:
        holder = by_email.get(person.email)
        row = by_customer_id.get(person.customer_id)
        if not row and holder and holder["customer_id"] not in named and _is_same(holder, person):
            row = holder
        row = row or person.new_row(bank_id, now)
        if holder and holder is not row:
            _take_address(holder, person.email, now)
        rows.append(describe(row, person))
    return rows


def _is_same(holder: UserRow, person: Person) -> bool:
    """An address can pass to somebody else, a relative above all. In doubt, this is a new person."""
    if (holder["customer_id"] and person.customer_id) or _changes_sides(holder, person):
        return False
    if _is_the_providers(holder, person):
        return True  # the address lets nobody in: they sign in by the provider's subject
    was_born, born = holder["birth_date"], person.birth_date
    if holder["name"].casefold() in ("", holder["email"]):
        return was_born == born or not (was_born and born)
    if is_same_name(holder["name"], person.name):
        return not (was_born and born) or _is_a_slip(was_born, born)
    return bool(born) and was_born == born and _words(holder["name"])[:1] == _words(person.name)[:1]


def is_same_name(one: str, other: str) -> bool:
    """Whatever the order, case, accents and punctuation."""
    return sorted(_words(one)) == sorted(_words(other))


def _words(name: str) -> list[str]:
    unaccented = re.sub("['’]", "", without_accents(unicodedata.normalize("NFKC", name.casefold())))
    return [word for word in re.split(r"[\s,.()-]+", unaccented) if word]


def _is_a_slip(one: date, other: date) -> bool:
    """A parent and a child of one name differ in more than the day or the year alone."""
    return one.year == other.year or (one.month, one.day) == (other.month, other.day)


def _changes_sides(row: UserRow, person: Person) -> bool:
    """An admin can add staff of any name and address, and could so wait for a customer's accounts to arrive."""
    return bool(row["role"] == "customer") != (person.role == "customer")


def _is_the_providers(row: UserRow, person: Person) -> bool:
    return bool(row["provider_id"]) and "customer" not in (row["role"], person.role)


def _take_address(holder: UserRow, email: str | None, now: datetime) -> None:
    holder.update(password_hash=None, token_stamp=new_id("stamp"))
    if holder["email"] == email:
        holder["email"] = None
    if not (holder["customer_id"] or holder["provider_id"]):
        holder["disabled_at"] = holder["disabled_at"] or now


def describe(row: UserRow, person: Person) -> UserRow:
    given = {name: getattr(person, name) for name in ("name", "email", "customer_id", "birth_date")}
    if _is_the_providers(row, person):  # which names them, and would undo any other role within minutes
        del given["name"]
    elif person.role != row["imported_role"]:
        if _changes_sides(row, person):
            row.update(password_hash=None, token_stamp=new_id("stamp"))
        row.update(role=person.role, imported_role=person.role)
    row.update({name: value for name, value in given.items() if value})
    if row["dropped"]:
        row.update(dropped=False, disabled_at=None)
    return row
