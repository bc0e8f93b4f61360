"""Finds a customer in what staff asked, were told and requested, where no column says whom a row is about."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, select

from counterfoil.administration.tables import kept_cases
from counterfoil.approvals.tables import approvals
from counterfoil.audit.tables import entries
from counterfoil.base.patterns import regex
from counterfoil.cases.tables import cases
from counterfoil.conversations.tables import conversations, exchanges
from counterfoil.identity.people import User
from counterfoil.identity.permissions import STAFF_ROLES
from counterfoil.identity.tables import users
from counterfoil.knowledge.tables import questions

_WORD = regex(r"\w+")
_ID = regex(r"\w+(?:[-.+@/]\w+)*")
_SHORTEST_ID, _SHORTEST_NUMBER = 3, 6
_NAME_A_HOLDER = ("customer", "account", "card", "fee")
_KINDS_OF_CARD = {"debit", "credit"}
_TITLES = ("mr", "mrs", "ms", "miss", "mx", "dr", "sr", "sra", "srta", "señor", "señora", "señorita")
_LONGEST_PARTICLE = len("van")
_ERASED = "[erased]"


class Mentions:
    """`found` has, for each table, the ids of the staff's rows that hold the name, the address or one of `ids`."""

    def __init__(self, bank_id: str, user: User, ids: Iterable[str]) -> None:
        self._bank_id = bank_id
        known = filter(None, (user.id, user.email, user.customer_id, *ids))
        self._ids = {each.casefold() for each in known if _stands_out(each)}
        self._spaced_ids = [each for each in self._ids if not _ID.fullmatch(each)]
        self._name = name = _words(user.name.casefold())
        self._names: set[tuple[str, ...]] = set()
        if len(name) > 1:
            self._names = {name, (name[0], name[-1]), (name[-1], name[0])}
            surnames = [name[1:], name[-1:], *((word,) for word in name[1:] if len(word) > _LONGEST_PARTICLE)]
            self._names |= {(title, *surname) for title in _TITLES for surname in surnames}
        self._first_words = {each[0] for each in self._names}
        self._only_name = user.name if len(name) == 1 else None  # "Grace" or "Penny" is also a word
        self.found: dict[Table, set[Any]] = {
            table: set() for table in (conversations, approvals, cases, kept_cases, questions, entries)
        }

    def search(self, connection: Connection, since: datetime | None = None) -> None:
        """A conversation counts whole, since its later messages say only "she" or "that card"."""
        for table, query, written_at in self._places():
            query = query.where(table.c.bank_id == self._bank_id, *([written_at >= since] if since else []))
            for row_id, *content in connection.execute(query.execution_options(yield_per=200)):
                if row_id in self.found[table]:
                    continue
                if any(map(self._is_in, _texts(content))) or (table is entries and self._was_looked_up(*content)):
                    self.found[table].add(row_id)

    def without_them(self, text: str, *, is_their_own: bool = False) -> str:
        """For text that must stay. Once it is known to be about them or by them, any part of the name goes."""
        if not (is_their_own or self._is_in(text)):
            return text
        for each in self._spaced_ids:
            text = re.sub(re.escape(each), _ERASED, text, flags=re.IGNORECASE)
        text = _ID.sub(lambda found: _ERASED if found[0].casefold() in self._ids else found[0], text)
        parts = {word for word in self._name if len(word) > 1}
        return _WORD.sub(lambda found: _ERASED if found[0].casefold() in parts else found[0], text)

    def _places(self) -> Iterator[tuple[Table, Select[*tuple[Any, ...]], ColumnElement[datetime]]]:
        staff = select(users.c.id).where(users.c.bank_id == self._bank_id, users.c.role.in_(STAFF_ROLES))
        for table, author, written_at, content in (
            (conversations, "user_id", "updated_at", ("title", "dialogue")),
            (approvals, "proposer", "created_at", ("payload", "sheet", "note", "reason")),
            (kept_cases, "user_id", "created_at", ("case",)),
            (questions, "user_id", "asked_at", ("text",)),
        ):
            yield table, select(*table.c["id", *content]).where(table.c[author].in_(staff)), table.c[written_at]
        requests = cases.c.user_id.in_(staff)
        yield cases, select(*cases.c["id", "summary", "change"]).where(requests), cases.c.noticed_at
        yield entries, select(*entries.c["id", "details"]).where(entries.c.action == "tool.called"), entries.c.at
        said = select(conversations.c.id, *exchanges.c["question", "reply", "receipt", "feedback_reason"])
        said = said.join_from(conversations, exchanges).where(conversations.c.user_id.in_(staff))
        yield conversations, said, conversations.c.updated_at

    def _was_looked_up(self, details: dict[str, Any] | None) -> bool:
        """A look-up by a part of the name finds them too, and its audit entry holds only what was typed."""
        asked = (details or {}).get("arguments", {})
        named = (set(_words(str(asked.get(each) or "").casefold())) - _KINDS_OF_CARD for each in _NAME_A_HOLDER)
        return any(words and words.issubset(self._name) for words in named)

    def _is_in(self, text: str) -> bool:
        folded = text.casefold()
        if not self._ids.isdisjoint(_ID.findall(folded)) or any(each in folded for each in self._spaced_ids):
            return True
        words = _words(folded)
        if self._only_name:
            return self._only_name in _words(text)
        starts = [at for at, word in enumerate(words) if word in self._first_words]
        return any(words[at : at + len(name)] == name for at in starts for name in self._names)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text))


def _stands_out(known_id: str) -> bool:
    """An id such as 12 would be found in every amount, and one such as "savings" in every answer."""
    if not any(map(str.isalpha, known_id)):
        return sum(map(str.isdigit, known_id)) >= _SHORTEST_NUMBER
    return len(known_id) >= _SHORTEST_ID and not known_id.isalpha()


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
