from collections import Counter
from datetime import date
from typing import Annotated, Literal, Self

from counterfoil.banking.records import CardKind, CardStatus
from counterfoil.banking.staff_records import Among, HeldCard
from counterfoil.base.periods import Period
from counterfoil.identity.permissions import Permission
from counterfoil.tools.arguments import CardRef, CustomerRef, Paged, Product, Reading
from counterfoil.tools.finding import Finder
from counterfoil.tools.results import Cash, Id, Page, Result, Tally
from counterfoil.tools.tool import LEDGER, Arguments, Call, Tier, tool


class CardRow(Result):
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


class OneCard(Arguments):
    card: CardRef


class WhichCards(Arguments):
    customer: CustomerRef | None = None
    product: Product | None = None
    status: CardStatus | None = None
    kind: CardKind | None = None
    expires: Annotated[Period | None, Reading.EXPIRY] = None

    def among(self, call: Call) -> Among:
        accounts = Finder(call, "customer").accounts_of(self.customer)
        return Among(accounts=accounts, product=self.product, status=self.status, kind=self.kind, expires=self.expires)


class FindCards(WhichCards, Paged):
    pass


class CountCards(WhichCards):
    by: Literal["status", "kind", "product", "expiry"] | None = None


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def get_card(call: Call, asked: OneCard) -> CardDetails:
    """One card's holder, status, expiry and daily limits."""
    held = Finder(call, "card").card(asked.card, "active", "locked")
    return CardDetails.of(held)


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def find_cards(call: Call, asked: FindCards) -> Page[CardRow]:
    """Lists cards by customer, product, status, kind or expiry."""
    found = call.desk.records.cards(call.scope, asked.among(call), asked.window)
    return Page[CardRow].of([CardRow.of(held) for held in found.items], found.total, asked.window.offset)


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def count_cards(call: Call, asked: CountCards) -> Tally:
    """How many cards there are, in all or broken down by status, kind, product or expiry."""
    records, among = call.desk.records, asked.among(call)
    if asked.by is None:
        return Tally(total=records.count(call.scope, "cards", among))
    if asked.by != "expiry":
        return Tally.of(records.tally(call.scope, "cards", among, asked.by).most_common())
    days = records.tally(call.scope, "cards", among, "expires")
    by_month = len({(day.year, day.month) for day in days if day}) <= 18
    spans: Counter[str | None] = Counter()
    for day in sorted(days, key=lambda day: day or date.max):
        spans[day and day.strftime("%Y-%m" if by_month else "%Y")] += days[day]
    return Tally.of(spans.items())
