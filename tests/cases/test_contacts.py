import pytest
from pydantic import ValidationError
from sqlalchemy import select

from counterfoil.base.errors import Conflict, Forbidden, NotFound
from counterfoil.cases.contacts import Contact, Contacts
from counterfoil.identity.keys import Keys
from counterfoil.storage.schema import metadata
from tests.support.people import make_scope

JO = Contact(name="Jo Quill", email="jo.quill@example.com", phone="+44 20 7946 0000")


@pytest.fixture
def visitor(database, bank):
    return make_scope(database, bank, "visitor")


@pytest.fixture
def case(cases, contacts, visitor):
    case = cases.hand_off(visitor, "asked", "Wants a person").case
    contacts.leave(visitor, case.id, JO)
    return case


def test_staff_read_the_details_and_no_table_holds_them_in_the_clear(contacts, operator, case, database):
    assert contacts.read(operator, case.id) == JO
    with database.read() as connection:
        assert "Quill" not in str([connection.execute(select(table)).all() for table in metadata.sorted_tables])


def test_nobody_else_writes_them_and_only_staff_read_them(contacts, visitor, customer, case):
    with pytest.raises(NotFound):
        contacts.leave(customer, case.id, JO)
    with pytest.raises(Forbidden):
        contacts.read(visitor, case.id)


def test_a_correction_replaces_them(contacts, visitor, operator, case):
    contacts.leave(visitor, case.id, Contact(name="Jo", phone="020 7946 0001"))
    assert contacts.read(operator, case.id).email is None


def test_they_stay_readable_while_the_key_is_rotated(database, clock, audit, jobs, keys, operator, case):
    assert Contacts(database, clock, audit, jobs, Keys("new", previous=keys)).read(operator, case.id) == JO
    with pytest.raises(Conflict, match="earlier secret key"):
        Contacts(database, clock, audit, jobs, Keys("new")).read(operator, case.id)


def test_once_reencrypted_they_need_only_the_new_key(database, clock, audit, jobs, keys, operator, case):
    after = Contacts(database, clock, audit, jobs, Keys("new"))
    assert len(after.stored.under_earlier_keys()) == 1
    Contacts(database, clock, audit, jobs, Keys("new", previous=keys)).stored.reencrypt()
    assert (after.read(operator, case.id), after.stored.under_earlier_keys()) == (JO, [])


@pytest.mark.parametrize("details", [{}, {"email": "jo"}, {"phone": "call me"}])
def test_they_must_reach_somebody(details):
    with pytest.raises(ValidationError):
        Contact(name="Jo", **details)
