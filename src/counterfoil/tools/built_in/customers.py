from typing import Literal

from counterfoil.banking.records import AccountKind, AccountStatus
from counterfoil.banking.staff_records import Among, Window
from counterfoil.identity.permissions import Permission
from counterfoil.tools.arguments import CustomerRef, Paged, Product
from counterfoil.tools.built_in.cards import CardRow
from counterfoil.tools.finding import Finder
from counterfoil.tools.results import Cash, Id, Page, Result, Tally
from counterfoil.tools.tool import LEDGER, Arguments, Call, Tier, tool

_ALL_OF_ONE_CUSTOMER = Window(200)


class CustomerRow(Result):
    id: Id
    name: str


class AccountRow(Result):
    id: Id
    holder: str
    last4: str
    kind: AccountKind
    product: str
    status: AccountStatus
    balance: Cash


class CustomerDetails(CustomerRow):
    accounts: list[AccountRow]
    cards: list[CardRow]


class OneCustomer(Arguments):
    customer: CustomerRef


class FindCustomers(Paged):
    customer: CustomerRef | None = None


class WhichAccounts(Arguments):
    customer: CustomerRef | None = None
    product: Product | None = None
    status: AccountStatus | None = None
    kind: AccountKind | None = None

    def among(self, call: Call) -> Among:
        accounts = Finder(call, "customer").accounts_of(self.customer)
        return Among(accounts=accounts, product=self.product, status=self.status, kind=self.kind)


class FindAccounts(WhichAccounts, Paged):
    pass


class CountAccounts(WhichAccounts):
    by: Literal["status", "kind", "product"] | None = None


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def get_customer(call: Call, asked: OneCustomer) -> CustomerDetails:
    """One customer, with their accounts, balances and cards."""
    records, scope = call.desk.records, call.scope
    customer = Finder(call, "customer").customer(asked.customer)
    theirs = Among(accounts=records.accounts_of(scope, customer.id))
    return CustomerDetails(
        id=customer.id,
        name=customer.name,
        accounts=[
            AccountRow.model_validate(row) for row in records.accounts(scope, theirs, _ALL_OF_ONE_CUSTOMER).items
        ],
        cards=[CardRow.of(held) for held in records.cards(scope, theirs, _ALL_OF_ONE_CUSTOMER).items],
    )


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER)
def find_customers(call: Call, asked: FindCustomers) -> Page[CustomerRow]:
    """Searches the customers by name, or by a part of it such as the surname."""
    if asked.customer:
        found = Finder(call, "customer").customers(asked.customer, asked.window)
    else:
        found = call.desk.records.customers(call.scope, asked.window)
    return Page[CustomerRow].of(
        [CustomerRow.model_validate(row) for row in found.items], found.total, asked.window.offset
    )


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER, listed=False)
def count_customers(call: Call, _: Arguments) -> Tally:
    """How many customers the bank has in all."""
    return Tally(total=call.desk.records.customers(call.scope, Window(0)).total)


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER, listed=False)
def find_accounts(call: Call, asked: FindAccounts) -> Page[AccountRow]:
    """Lists accounts with their balances, by customer, product, status or kind."""
    found = call.desk.records.accounts(call.scope, asked.among(call), asked.window)
    return Page[AccountRow].of(
        [AccountRow.model_validate(row) for row in found.items], found.total, asked.window.offset
    )


@tool(Tier.RECORD, Permission.READ_RECORDS, group=LEDGER, listed=False)
def count_accounts(call: Call, asked: CountAccounts) -> Tally:
    """How many accounts there are, in all or broken down by status, kind or product."""
    if asked.by is None:
        return Tally(total=call.desk.records.count(call.scope, "accounts", asked.among(call)))
    return Tally.of(call.desk.records.tally(call.scope, "accounts", asked.among(call), asked.by).most_common())
