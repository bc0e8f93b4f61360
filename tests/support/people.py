"""Banks and users for tests, stored as the product stores them."""

from dataclasses import replace
from datetime import date

from counterfoil.base.clock import Clock
from counterfoil.base.ids import new_id
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.banks import Banks
from counterfoil.identity.people import Person
from counterfoil.identity.scope import Scope
from counterfoil.identity.users import Users

TODAY = date(2026, 10, 18)


def make_bank(database, slug="larch", **settings):
    return Banks(database, Clock()).create(slug, BankSettings(**{"name": f"{slug.title()} Bank", **settings}))


def make_scope(
    database, bank, role="customer", *, name="Ada Okafor", email=None, customer_id=None, birth_date=None, today=TODAY
):
    """A new user's scope, or a new visitor's."""
    if role == "visitor":
        return Scope(bank, new_id("vis"), role, today)
    person = Person(name, role, email or f"{new_id(role)}@example.com", customer_id, birth_date)
    user = Users(database, Clock()).add(Banks(database, Clock()).console_scope(bank.id), person)
    return user.scope(bank, today)


def refreshed(database, scope):
    """The scope as the caller's next request would have it, with the bank's latest revision."""
    return replace(scope, bank=Banks(database, Clock()).get(scope.bank.id))
