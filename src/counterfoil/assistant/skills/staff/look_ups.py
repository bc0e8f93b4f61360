"""One record, in full."""

from datetime import date
from typing import Annotated, Self

from pydantic import Field

from counterfoil.assistant.skills.results import Cash, Id, Result, Row
from counterfoil.assistant.skills.skill import LEDGER, Arguments, Tier
from counterfoil.assistant.skills.staff.finding import Finder, balances_on
from counterfoil.assistant.skills.tool import Call, tool
from counterfoil.assistant.slots import references
from counterfoil.assistant.slots.by_type import ReadAs
from counterfoil.assistant.slots.values import Text
from counterfoil.banking.records import IN_USE, AccountKind, AccountStatus, CardKind, CardStatus
from counterfoil.banking.staff_records import Among, HeldCard
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message
from counterfoil.queries.ledger import InLedger
from counterfoil.queries.subjects import ACCOUNTS, CARDS, Subject

CardRef = Annotated[
    Text,
    Field(description=references.CARD.about),
    ReadAs(references.CARD, Message("Which card? Give its last four digits, or its holder's name.")),
]
CustomerRef = Annotated[
    Text,
    Field(description=references.CUSTOMER.about),
    ReadAs(references.CUSTOMER, Message("Which customer? Give a name, an e-mail address or an id.")),
]


class OneCard(Arguments):
    card: CardRef


class OneCustomer(Arguments):
    customer: CustomerRef


class CardRow(Row):
    id: Id
    holder: str
    last4: str
    kind: CardKind
    product: str | None
    status: CardStatus
    expires: date | None

    @classmethod
    def of(cls, held: HeldCard) -> Self:
        return cls(**{name: getattr(held if name == "holder" else held.card, name) for name in cls.model_fields})


class CardDetails(CardRow):
    account: Id
    purchase_limit: Cash | None
    cash_limit: Cash | None


class AccountRow(Row):
    id: Id
    holder: str
    last4: str
    kind: AccountKind
    product: str
    status: AccountStatus
    balance: Cash


class CustomerRow(Row):
    id: Id
    name: str


class CustomerDetails(CustomerRow):
    accounts: list[AccountRow]
    cards: list[CardRow]


class ProductInUse(Result):
    product: str
    count: int


class Products(Result):
    cards: list[ProductInUse]
    accounts: list[ProductInUse]


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def get_card(call: Call, asked: OneCard) -> CardDetails:
    """One card's holder, status, expiry and daily limits."""
    return CardDetails.of(Finder(call, "card").card(asked.card, *IN_USE))


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def get_customer(call: Call, asked: OneCustomer) -> CustomerDetails:
    """One customer, with their accounts, balances and cards."""
    records, scope = call.services.records, call.scope
    customer = Finder(call, "customer").customer(asked.customer)
    theirs = Among(accounts=records.accounts_of(scope, customer.id))
    return CustomerDetails(
        id=customer.id,
        name=customer.name,
        accounts=[AccountRow.of(row) for row in records.accounts(scope, theirs, balances_on(call))],
        cards=[CardRow.of(held) for held in records.cards(scope, theirs)],
    )


@tool(Tier.REFERENCE, Permission.READ_REFERENCE, group=LEDGER)
def list_products(call: Call, _: Arguments) -> Products:
    """The bank's card and account products, and how many there are of each."""

    def in_use(subject: Subject) -> list[ProductInUse]:
        source = InLedger(subject, call.services.records, call.scope, call.scope.today)
        counts = source.totals((), "product", sums=False)
        found = [ProductInUse(product=name, count=each.count) for name, each in counts.items() if name]
        return sorted(found, key=lambda product: -product.count)

    return Products(cards=in_use(CARDS), accounts=in_use(ACCOUNTS))
