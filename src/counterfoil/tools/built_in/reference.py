"""What is about nobody."""

from datetime import date
from decimal import Decimal

from counterfoil.banking.core import Caller
from counterfoil.banking.staff_records import Among
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission
from counterfoil.tools.arguments import Query
from counterfoil.tools.results import Id, Result
from counterfoil.tools.tool import LEDGER, Arguments, Call, Tier, tool


class Search(Arguments):
    query: Query


class Clause(Result):
    clause: Id
    document: Id
    title: str
    section: str
    page: int | None
    effective: date
    quote: Id


class Clauses(Result):
    items: list[Clause]


@tool(Tier.REFERENCE, Permission.READ_PUBLIC_DOCUMENTS, group="documents", skill="policy")
async def search_documents(call: Call, asked: Search) -> Clauses:
    """The closest clauses of the bank's fees, terms and procedures in force. They may not hold the answer."""
    finding = await call.desk.reranking.run(call.desk.knowledge.answerer.answer, call.scope, asked.query)
    closest = list(dict.fromkeys((*finding.passages, *finding.candidates)))[:5]
    return Clauses(items=[Clause.model_validate(passage) for passage in closest])


class Place(Result):
    menu: list[str]
    url: Id
    purpose: str


class Places(Result):
    items: list[Place]
    portal_unreachable: bool
    """If true, the menu of the bank's portal is missing or old."""


@tool(Tier.REFERENCE, Permission.READ_STAFF_DOCUMENTS, group="screens")
async def find_screen(call: Call, asked: Search) -> Places:
    """The menu path and link of the screen where a task is done, among those that the caller may open."""
    screens = await in_thread(call.desk.screens.find, call.scope, asked.query)
    return Places(
        items=[Place.model_validate(screen) for screen in screens],
        portal_unreachable=call.desk.screens.misses_portal(call.scope),
    )


class ProductInUse(Result):
    product: str
    count: int


class Products(Result):
    cards: list[ProductInUse]
    accounts: list[ProductInUse]


@tool(Tier.REFERENCE, Permission.READ_REFERENCE, group=LEDGER, listed=False)
def list_products(call: Call, _: Arguments) -> Products:
    """The bank's card and account products, and how many there are of each."""
    cards, accounts = (
        [ProductInUse(product=name, count=count) for name, count in counts.most_common() if name]
        for counts in (call.desk.records.tally(call.scope, of, Among(), "product") for of in ("cards", "accounts"))
    )
    return Products(cards=cards, accounts=accounts)


class PublishedBranch(Result):
    name: str
    address: Id
    city: str
    postcode: Id
    hours: str
    phone: Id


class Branches(Result):
    items: list[PublishedBranch]


@tool(Tier.REFERENCE, Permission.CHAT, listed=False, skill="branches")
async def list_branches(call: Call, _: Arguments) -> Branches:
    """The bank's branches, with their addresses, opening hours and phone numbers."""
    branches = await call.desk.cores.for_bank(call.scope.bank).branches(Caller.of(call.scope))
    return Branches(items=[PublishedBranch.model_validate(branch) for branch in branches])


class Rate(Result):
    currency: str
    rate: Decimal
    date: date


class Rates(Result):
    base: str
    items: list[Rate]


@tool(Tier.REFERENCE, Permission.CHAT, listed=False, skill="currency_conversion")
async def exchange_rates(call: Call, _: Arguments) -> Rates:
    """The latest exchange rates: units of each currency for one unit of the bank's own."""
    rates = await call.desk.cores.for_bank(call.scope.bank).rates(Caller.of(call.scope))
    items = [Rate.model_validate(rate) for rate in rates]
    return Rates(base=call.scope.bank.settings.currency, items=items)
