from functools import partial

import pytest

from counterfoil.base.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.identity.audit_trail import AuditFilter
from counterfoil.services.service import Service, Terms
from tests.support.apps import ADMIN, OPERATOR
from tests.support.documents import markdown

PLAIN = Service(name="letter", title="Get a letter", examples=("a letter, please",))


def test_a_save_raises_the_revision_is_audited_and_refuses_a_stale_write(kestrel):
    store, admin = kestrel.bank_services, kestrel.sign_in.scope_for(None, ADMIN)
    first = store.save(admin, PLAIN)
    second = store.save(admin, PLAIN.model_copy(update={"title": "Ask for a letter"}), first.revision)
    assert kestrel.banks.only(None).revision == admin.bank.revision + 2
    assert len(kestrel.audit_trail.page(admin, AuditFilter(action="service.saved", subject="letter"))) == 2
    for stale in (None, first.revision):
        with pytest.raises(Conflict):
            store.save(admin, PLAIN, stale)
    with pytest.raises(Conflict):
        store.delete(admin, "letter", first.revision)
    assert store.find(admin, "letter") == second
    store.delete(admin, "letter", second.revision)
    with pytest.raises(NotFound):
        store.save(admin, PLAIN, second.revision)


def test_only_an_admin_saves_and_only_with_a_destination_and_terms_that_the_bank_has(kestrel):
    store, admin = kestrel.bank_services, kestrel.sign_in.scope_for(None, ADMIN)
    with pytest.raises(Forbidden):
        store.save(kestrel.sign_in.scope_for(None, OPERATOR), PLAIN)
    terms = Terms(document="fee-schedule", section="ATM fees", mentioning="boats")
    for change, cause in (({"goes_to": "https://elsewhere.example"}, "destinations"), ({"terms": terms}, "boats")):
        with pytest.raises(Invalid, match=cause):
            store.save(admin, PLAIN.model_copy(update=change))
    assert store.find(admin, "letter") is None


def test_a_service_whose_terms_a_document_no_longer_has_is_warned_of(kestrel):
    admin = kestrel.sign_in.scope_for(None, ADMIN)
    publish = partial(kestrel.knowledge.library.add, admin)
    publish([markdown("# Leaflet\n\n## Letters\n\nA letter costs $4.", "leaflet")])
    kestrel.bank_services.save(admin, PLAIN.model_copy(update={"terms": Terms(document="leaflet", section="Letters")}))
    assert kestrel.lacking_their_clauses(admin, ["leaflet"]) == []
    publish([markdown("# Leaflet\n\n## Coins\n\nA bag of coins costs $1.", "leaflet")])
    [warning] = kestrel.lacking_their_clauses(admin, ["leaflet"])
    assert all(name in warning for name in ('"letter"', '"leaflet"', '"Letters"'))
    assert warning not in kestrel.lacking_their_clauses(admin, ["fee-schedule"])
