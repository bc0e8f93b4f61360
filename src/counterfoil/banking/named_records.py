"""Finds the accounts and cards that a remote tool's arguments name, at any depth, and checks whose they are."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, get_args

from counterfoil.banking.records import Account, AccountKind, Card, CardKind
from counterfoil.base.errors import NotFound
from counterfoil.base.patterns import regex
from counterfoil.base.threads import in_thread

_NOUNS = {"account": "account", "acct": "account", "acc": "account", "iban": "account", "card": "card", "pan": "card"}
_FILLER = {"", "id", "identifier", "uuid", "number", "num", "no", "nr", "ref", "reference", "key", "token", "list"}
_FILLER |= {"from", "to", "source", "target", "destination", "last", "four", "digit", "ending", "in", "a", "b"}
_LAST_FOUR = regex(r"last_?(4|four)|ending", re.IGNORECASE)
_KINDS = {*get_args(AccountKind), *get_args(CardKind)}
_FEWEST_DIGITS = 6  # a shorter number is a count or an amount, unless its name says otherwise


class OwnRecords(Protocol):
    async def accounts(self) -> Sequence[Account]: ...

    async def cards_if_offered(self) -> Sequence[Card]: ...


def values_in(data: Any, path: str = "") -> Iterator[tuple[str, str | int]]:
    """Each text and whole number, with its path, such as `legs.account`. A place in a list is no part of a path."""
    if isinstance(data, Mapping):
        for name, member in data.items():
            yield from values_in(member, f"{path}.{name}" if path else name)
    elif isinstance(data, list):
        for member in data:
            yield from values_in(member, path)
    elif isinstance(data, float) and data.is_integer():
        yield path, int(data)
    elif type(data) in (str, int):
        yield path, data


def kind_named(path: str) -> str | None:
    """`toAccountId`, `cards` and `account.id` name a record. `account_type` and `card.limit` don't."""
    words = (
        word.lower().removesuffix("s") for word in reversed(re.findall(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+", path))
    )
    last = next((word for word in words if word not in _FILLER), "")
    if last == "customer":
        return None if re.search("ref(erence)?$", path, re.IGNORECASE) else last
    joined = re.fullmatch(r"(from|to|source|target|debit|credit|bank)?(account|acct|card)s?(id|number|no)?", last)
    return _NOUNS.get(joined[2] if joined else last)


def other_record_in(reply: Mapping[str, Any], asked: Mapping[str, Any]) -> str | None:
    """The path at which a reply names another record than was asked for there."""
    wanted: dict[str, set[str]] = {}
    for path, value in values_in(asked):
        if kind_named(path) or path.lower().endswith("_id") or path.endswith("Id"):
            wanted.setdefault(path, set()).add(str(value))
    return next((path for path, value in values_in(reply) if str(value) not in wanted.get(path, {str(value)})), None)


@dataclass
class Ownership:
    """One call's check. An argument names a record if the bank says so, or its name does, or else its value does."""

    customer: str | None
    own: OwnRecords
    stored_among: Callable[[Collection[str]], Collection[str]]
    """Which of these are ids in the records stored here, whoever holds them."""
    declared: Mapping[str, str]
    goes_by_names: bool
    accounts: set[str] = field(default_factory=set)
    """The caller's accounts that were named, or whose cards were."""

    async def checked(self, data: Any, path: str = "") -> Any:
        """The arguments, with an id in place of a record's last four digits. Raises `NotFound` for anybody else's."""
        if isinstance(data, Mapping):
            return {name: await self.checked(each, f"{path}.{name}" if path else name) for name, each in data.items()}
        if isinstance(data, list):
            return [await self.checked(each, path) for each in data]
        for _, value in values_in(data):
            kind = self.declared.get(path) or (kind_named(path) if self.goes_by_names and value not in _KINDS else None)
            if kind is None:
                await self._by_value(value)
            elif kind != "other" and (meant := await self._by_kind(kind, path, str(value))) != str(value):
                return meant
        return data

    async def _by_kind(self, kind: str, path: str, value: str) -> str:
        if kind == "customer":
            if value != self.customer:
                raise NotFound("You can ask only about your own records.")
            return value
        own: Sequence[Account | Card] = await (self.own.cards_if_offered() if kind == "card" else self.own.accounts())
        fitting = [each for each in own if each.id == value] or [each for each in own if each.last4 == value]
        if len(fitting) != 1:
            raise NotFound(f"I can't find that {kind} among yours.")
        self._note(fitting[0])
        return value if _LAST_FOUR.search(path) else fitting[0].id

    async def _by_value(self, value: str | int) -> None:
        """A remote core can't say whether an id exists, so one that is written like the caller's own counts too."""
        for text in (each.strip() for each in str(value).split(",")):
            is_long = not text.isdigit() or len(text) >= _FEWEST_DIGITS
            if not is_long and isinstance(value, int):
                continue
            is_stored = bool(await in_thread(self.stored_among, {text, text.upper(), text.lower()}))
            if not (is_stored or (is_long and re.fullmatch(r"\S*\d\S*", text))):
                continue
            own: list[Account | Card] = [*await self.own.accounts(), *await self.own.cards_if_offered()]
            if record := next((each for each in own if each.id == text), None):
                self._note(record)
            elif is_stored or _form_of(text) in {_form_of(each.id) for each in own}:
                raise NotFound("I can't find that account or card among yours.")

    def _note(self, record: Account | Card) -> None:
        self.accounts.add(record.account if isinstance(record, Card) else record.id)


def _form_of(record_id: str) -> str:
    if record_id.isdigit():
        return "9" * len(record_id)
    return re.sub(r"[0-9a-f]{4,}|\d+", "9", record_id.lower())
