import pytest

from counterfoil.base.errors import Conflict, Forbidden, NotSignedIn
from counterfoil.identity.people import Person
from counterfoil.identity.people_load import PeopleLoad
from tests.support.cloud_providers import Entra, Okta
from tests.support.people import make_scope

OLA, PASSWORD = "ola@example.com", "a password from before"


@pytest.mark.parametrize("kind", [Entra, Okta])
@pytest.mark.parametrize("was_added", [True, False])
def test_staff_have_one_user_which_disabling_their_address_shuts_out(cloud, users, kind, was_added):
    alder = cloud(kind)
    if was_added:
        users.add(alder.console, Person("O. Berg", "operator", OLA))
    token = alder.arrive()
    assert [(user.email, user.name) for user in users.all(alder.console)] == [(OLA, "Ola Berg")]
    users.disable(alder.console, OLA)
    with pytest.raises(NotSignedIn):
        alder.scope_of(token)
    with pytest.raises(NotSignedIn, match="disabled"):
        alder.arrive()


def test_a_user_who_was_disabled_before_their_first_sign_in_gets_no_second(cloud, users):
    alder = cloud(Entra)
    users.disable(alder.console, users.add(alder.console, Person("Ola Berg", "operator", OLA)).id)
    with pytest.raises(NotSignedIn, match="disabled"):
        alder.arrive(name="Berg, O.")
    successor = users.add(alder.console, Person("Ola Dahl", "operator", OLA))
    assert alder.scope_of(alder.arrive(name="Ola Dahl")).user_id == successor.id


@pytest.mark.parametrize(
    ("kind", "unverified", "verified"),
    [
        (Okta, {"email_verified": False}, {"email_verified": True}),
        (Entra, {"upn": "ob12@corp.example"}, {"optional": {"xms_edov": True}}),
        (Entra, {"optional": {"idp": "https://sts.example/another-tenant/"}}, {"optional": {}}),
    ],
)
def test_an_unverified_address_neither_takes_a_user_nor_doubles_it(cloud, users, kind, unverified, verified):
    alder = cloud(kind)
    added = users.add(alder.console, Person("Ola Berg", "operator", OLA))
    with pytest.raises(Forbidden, match="xms_edov"):
        alder.arrive(**unverified)
    assert users.all(alder.console) == [added]
    assert alder.scope_of(alder.arrive(**verified)).user_id == added.id


def test_an_unverified_address_still_finds_its_user_for_an_admin(cloud, users):
    alder = cloud(Okta)
    ola = alder.scope_of(alder.arrive(email_verified=False))
    assert users.disable(alder.console, OLA).id == ola.user_id


def test_an_address_of_both_a_customer_and_staff_disables_neither_by_guess(cloud, database, users):
    alder = cloud(Okta)
    customer = make_scope(database, alder.bank, email=OLA)
    staff = alder.scope_of(alder.arrive())
    assert users.get(alder.console, OLA).id == customer.user_id
    with pytest.raises(Conflict, match=f"{customer.user_id}.*{staff.user_id}"):
        users.disable(alder.console, OLA)


def test_an_address_that_passes_on_at_the_provider_brings_nothing_along(cloud, users):
    alder = cloud(Okta)
    token = alder.arrive(sub="first")
    first, second = alder.scope_of(token), alder.scope_of(alder.arrive(sub="second"))
    assert first.user_id != second.user_id == users.disable(alder.console, OLA).id
    with pytest.raises(NotSignedIn):
        alder.scope_of(token)


@pytest.mark.parametrize(("name", "is_same"), [("BERG, Ola", True), ("Ola Dahl", False)])
def test_a_user_with_a_past_is_linked_only_to_the_same_name_and_loses_its_password(
    cloud, users, sign_in, name, is_same
):
    alder = cloud(Okta, passwords=True)
    earlier = sign_in.passwords.add_user(alder.console, Person("Ola Berg", "operator", OLA), PASSWORD)
    token = sign_in.with_password("alder", OLA, PASSWORD)
    now = alder.scope_of(alder.arrive(name=name))
    assert (now.user_id == earlier.id) == is_same
    assert [user.id for user in users.all(alder.console) if not user.disabled_at] == [now.user_id]
    for way_in in (lambda: sign_in.scope_of(token), lambda: sign_in.with_password("alder", OLA, PASSWORD)):
        with pytest.raises(NotSignedIn):
            way_in()


@pytest.mark.parametrize("was_disabled", [True, False])
def test_a_duplicate_from_before_is_settled_at_the_next_sign_in(cloud, users, was_disabled):
    alder = cloud(Okta)
    ola = alder.scope_of(alder.arrive(email_verified=False))
    twin = users.add(alder.console, Person("Ola Berg", "operator", OLA))
    if was_disabled:
        users.disable(alder.console, twin.id)
        with pytest.raises(NotSignedIn, match="disabled"):
            alder.arrive()
    else:
        alder.arrive(email_verified=True)
        assert users.get(alder.console, OLA).id == ola.user_id
    assert users.get(alder.console, twin.id).disabled_at


def test_no_import_or_admin_replaces_or_promotes_somebody_whom_the_provider_knows(cloud, database, clock, users):
    alder = cloud(Okta)
    alder.arrive()
    with pytest.raises(Conflict, match="their groups"):
        users.set_role(alder.console, OLA, "checker")
    with database.read() as connection:
        load = PeopleLoad(connection, "alder", clock.now())
        assert not [*load.newcomers([Person("Mrs O. Dahl", "admin", OLA)]), *load.changes()]
