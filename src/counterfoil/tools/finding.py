"""From the way that staff name a record to the record: by its id, its last four digits, or whose it is."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from counterfoil.banking.records import CardKind, CardStatus
from counterfoil.banking.staff_records import Among, Customer, HeldCard, HeldTransaction, Postings, Slice, Window
from counterfoil.language.messages import Argument, Message
from counterfoil.tools.failures import Ambiguous, Missing
from counterfoil.tools.tool import Call

T = TypeVar("T")

_CHOICES = Window(8)
_ALL = Window(200)
_CARD_KINDS: dict[str, CardKind] = {"debit": "debit", "credit": "credit"}


def card_name(held: HeldCard) -> Message:
    if held.card.kind == "credit":
        return Message("{holder}'s credit card ending {last4}", holder=held.holder, last4=held.card.last4)
    return Message("{holder}'s debit card ending {last4}", holder=held.holder, last4=held.card.last4)


def fee_name(held: HeldTransaction) -> Message:
    fee = held.transaction
    return Message("{fee} of {amount} on {date}", fee=fee.label, amount=abs(fee.amount), date=fee.date)


class Finder:
    def __init__(self, call: Call, argument: str) -> None:
        self._records = call.desk.records
        self._scope = call.scope
        self._argument = argument

    def customers(self, named: str, window: Window) -> Slice[Customer]:
        if known := self._records.customers_known_as(self._scope, [named]).get(named):
            return Slice(known[window.offset : window.offset + window.limit], len(known))
        return self._records.customers(self._scope, window, named.replace("-", " ").split()[:6] or [named])

    def customer(self, named: str) -> Customer:
        return self._one(
            self.customers(named, _CHOICES),
            Message("I can't find a customer or a record for “{named}”.", named=named),
            lambda person: (Message("{name} ({id})", name=person.name, id=person.id), person.id),
        )

    def accounts_of(self, named: str | None) -> tuple[str, ...] | None:
        return self._records.accounts_of(self._scope, self.customer(named).id) if named else None

    def card(self, named: str, *likely: CardStatus) -> HeldCard:
        """ "Ada Okafor credit" is her credit card. Of several, those with a `likely` status are the ones meant."""
        found = self._cards(named)
        if fitting := [held for held in found.items if held.card.status in likely]:
            found = Slice(fitting, found.total - len(found.items) + len(fitting))
        missing = Message("I can't find a card for “{named}”.", named=named)
        return self._one(found, missing, lambda held: (card_name(held), held.card.id))

    def postings(self, named: str) -> Postings:
        """The transactions of the customer, account or card that is named."""
        among = self._by_number(named)
        if among is None:
            return Postings(accounts=self.accounts_of(named))
        cards = self._records.cards(self._scope, among, _CHOICES)
        accounts = self._records.accounts(self._scope, among, _CHOICES)
        found: list[tuple[Argument, str, Postings]] = [
            (card_name(held), held.card.id, Postings(accounts=(held.card.account,), card=held.card.id))
            for held in cards.items
        ]
        for held in accounts.items:
            name = Message(
                "{holder}'s {product} ending {last4}", holder=held.holder, product=held.product, last4=held.last4
            )
            found.append((name, held.id, Postings(accounts=(held.id,))))
        missing = Message("I can't find an account or a card for “{named}”.", named=named)
        return self._one(Slice(found, cards.total + accounts.total), missing, lambda each: each[:2])[2]

    def fee(self, named: str, fits: Callable[[HeldTransaction], bool]) -> HeldTransaction:
        """One that can still be reversed."""
        by_id = self._records.transactions(self._scope, Postings(ids=(named,)), _CHOICES).total
        among = Postings(ids=(named,)) if by_id else Postings(accounts=self.postings(named).accounts)
        reversible = Postings(ids=among.ids, accounts=among.accounts, reversible=True)
        fees = list(filter(fits, self._records.transactions(self._scope, reversible, _ALL).items))
        missing = Message("I can't find such a fee for “{named}” that is posted and not yet reversed.", named=named)
        return self._one(Slice(fees, len(fees)), missing, lambda held: (fee_name(held), held.transaction.id))

    def _cards(self, named: str) -> Slice[HeldCard]:
        if among := self._by_number(named):
            found = self._records.cards(self._scope, among, _ALL)
            return (
                self._records.cards(self._scope, Among(accounts=among.ids), _ALL)
                if among.ids and not found.total
                else found
            )
        holder, _, last = named.rpartition(" ")
        kind = _CARD_KINDS.get(last) if holder else None
        accounts = self.accounts_of(holder if kind else named)
        return self._records.cards(self._scope, Among(accounts=accounts, kind=kind), _ALL)

    def _by_number(self, named: str) -> Among | None:
        if record := self._records.record_ids(self._scope, [named]).get(named):
            return Among(ids=(record,))
        return Among(last4=named) if re.fullmatch("[0-9]{4}", named) else None

    def _one(self, found: Slice[T], missing: Message, choice: Callable[[T], tuple[Argument, str]]) -> T:
        if not found.items:
            raise Missing(missing)
        if found.total == 1:
            return found.items[0]
        shown: Sequence[T] = found.items[: _CHOICES.limit]
        question = Message("Which do you mean?")
        if found.total > len(shown):
            question = Message("{count} records fit, and these are the first. Which do you mean?", count=found.total)
        raise Ambiguous(self._argument, question, [choice(each) for each in shown])
