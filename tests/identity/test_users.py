from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from counterfoil.base.errors import Conflict, Forbidden, Invalid, NotFound, NotSignedIn
from counterfoil.identity.people import Person
from counterfoil.identity.people_load import PeopleLoad
from counterfoil.identity.permissions import Permission, permissions_of
from counterfoil.storage.edits import make
from tests.support.people import make_bank, make_scope

ADA = Person("Ada Okafor", "customer", "ada@example.com", birth_date=date(1990, 1, 2))
BEN = Person("Ben Ruiz", "customer", "ben@example.com", "C-2", date(1971, 3, 4))
OLA = Person("Ola Berg", "operator", "ola@example.com")


@pytest.fixture
def upsert(database, clock, users, console):
    def upsert(people):
        with database.write() as connection:
            load = PeopleLoad(connection, console.bank.id, clock.now())
            for edits in [*load.newcomers(people), *load.changes()]:
                make(database, console.bank.id, edits.written())
        found = [users.get(console, person.customer_id or person.email) for person in people]
        return SimpleNamespace(users=found, added=load.added, changed=load.changed)

    return upsert


def test_an_unknown_role_has_no_permission_and_an_admin_no_banking():
    assert not permissions_of("owner")
    assert not permissions_of("admin") & {Permission.READ_OWN_ACCOUNTS, Permission.READ_RECORDS}


@pytest.mark.parametrize("change", [{"role": "visitor"}, {"email": None}, {"email": "ada"}, {"name": "A\0"}])
def test_a_faulty_person_is_refused(change):
    with pytest.raises(Invalid):
        replace(ADA, **change)


def test_importing_twice_changes_nothing(upsert, users, console):
    people = [ADA, BEN, Person("No Address", "customer", customer_id="C-3")]
    first, second = upsert(people), upsert(people)
    assert (first.added, second.added, second.changed) == (3, 0, 0)
    assert [user.core_id for user in second.users] == [first.users[0].id, "C-2", "C-3"]


def test_an_import_undoes_no_admins_work_and_removes_nobody(upsert, users, console):
    upsert([ADA, BEN, OLA])
    users.disable(console, ADA.email)
    users.set_role(console, OLA.email, "checker")
    ada, ola = upsert([ADA, OLA]).users
    assert ada.disabled_at
    assert ola.role == "checker"
    assert len(users.all(console)) == 3
    assert upsert([replace(OLA, role="admin")]).users[0].role == "admin"


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Ada Lind"},
        {"name": "OKAFOR, Adá", "birth_date": None},
        {"birth_date": date(1990, 2, 1)},
        {"birth_date": date(1909, 1, 2)},
        {"customer_id": "C-1"},
    ],
)
def test_a_corrected_person_is_the_same_user(upsert, users, console, change):
    [before] = upsert([ADA]).users
    assert upsert([replace(ADA, **change)]).users[0].id == before.id


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (BEN, replace(BEN, customer_id="C-9")),
        (ADA, replace(ADA, name="Cy Dunn", birth_date=date(2001, 5, 6))),
        (ADA, Person("Cy Dunn", "customer", ADA.email)),
        (ADA, Person("Ben Okafor", "customer", ADA.email)),
        (ADA, replace(ADA, name="Eze Okafor")),
        (ADA, replace(ADA, birth_date=date(2012, 7, 8))),
        (OLA, replace(OLA, name="Ola Dahl")),
        (OLA, replace(OLA, role="customer", customer_id="C-7")),
    ],
)
def test_an_address_that_passes_on_carries_nothing_with_it(upsert, users, console, sign_in, earlier, later):
    first = sign_in.passwords.add_user(console, earlier, "the earlier password")
    token = sign_in.with_password("larch", earlier.email, "the earlier password")
    [second] = upsert([later]).users

    assert second.id != first.id
    assert sign_in.scope_for("larch", earlier.email).customer_id == second.core_id
    assert second.core_id != first.core_id or not second.core_id
    with pytest.raises(NotSignedIn):
        sign_in.scope_of(token)
    with pytest.raises(NotSignedIn):
        sign_in.with_password("larch", earlier.email, "the earlier password")


def test_staff_who_become_a_customer_keep_no_password_that_an_admin_may_know(
    upsert, database, bank, invitations, sign_in
):
    ola = replace(OLA, customer_id="C-7")
    upsert([ola])
    code = invitations.invite(make_scope(database, bank, "admin"), OLA.email).code
    token = invitations.accept(code, "known to the admin")
    upsert([replace(ola, role="customer")])
    with pytest.raises(NotSignedIn):
        sign_in.scope_of(token)
    with pytest.raises(NotSignedIn):
        sign_in.with_password("larch", OLA.email, "known to the admin")


def test_two_customers_can_swap_addresses(upsert, users, console):
    ada = replace(ADA, customer_id="C-1")
    before = upsert([ada, BEN]).users
    after = upsert([replace(ada, email=BEN.email), replace(BEN, email=ada.email)]).users
    assert [user.id for user in after] == [user.id for user in before]
    assert users.get(console, BEN.email).customer_id == "C-1"
    assert users.get(console, ada.email).customer_id == "C-2"


def test_an_address_is_free_only_once_its_user_is_disabled(users, console):
    first = users.add(console, ADA)
    with pytest.raises(Conflict):
        users.add(console, ADA)
    users.disable(console, first.id)
    assert users.add(console, ADA).id != first.id


def test_adding_staff_never_takes_a_disabled_customers_address(database, bank, users, console):
    ada = users.disable(console, users.add(console, ADA).id)
    for adder in (console, make_scope(database, bank, "admin")):
        with pytest.raises(Conflict, match="a customer's"):
            users.add(adder, replace(OLA, email=ADA.email))
    assert users.get(console, ADA.email) == ada


def test_a_user_who_is_renamed_first_is_kept_through_the_import(upsert, users, console):
    [before] = upsert([OLA]).users
    users.rename(console, OLA.email, "Ola Dahl")
    assert upsert([replace(OLA, name="Ola Dahl")]).users[0].id == before.id


def test_an_admin_finds_no_way_into_banking(upsert, database, bank, users, console, sign_in):
    admin = make_scope(database, bank, "admin")
    upsert([BEN, OLA])
    with pytest.raises(Forbidden, match="your own role"):
        users.set_role(admin, admin.user_id, "operator")
    with pytest.raises(Invalid):
        users.set_role(admin, OLA.email, "customer")
    with pytest.raises(Invalid):
        users.set_role(admin, BEN.email, "operator")
    with pytest.raises(Forbidden):
        users.add(admin, ADA)
    with pytest.raises(Forbidden):
        sign_in.passwords.reset(admin, BEN.email, "now it is known to me")


def test_two_admins_who_remove_each_other_leave_one(database, bank, users, console):
    one, other = make_scope(database, bank, "admin"), make_scope(database, bank, "admin")

    def remove(scope, colleague):
        with suppress(Conflict):
            users.disable(scope, colleague.user_id)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(remove, (one, other), (other, one)))
    [left] = [user for user in users.all(console) if not user.disabled_at]
    with pytest.raises(Conflict, match="last admin"):
        users.set_role(console, left.id, "operator")


def test_users_are_seen_only_by_their_own_banks_admin(database, bank, users, console):
    ada = users.add(console, ADA)
    with pytest.raises(NotFound):
        users.disable(make_scope(database, make_bank(database, "alder"), "admin"), ada.id)
    with pytest.raises(Forbidden):
        users.all(make_scope(database, bank, "operator"))


def test_erasure_leaves_only_an_id(users, console):
    erased = users.erase(console, users.add(console, BEN).id)
    assert (erased.name, erased.email, erased.customer_id, erased.birth_date) == ("", None, None, None)
    assert erased.disabled_at
