from datetime import timedelta

import pytest

from counterfoil.base.errors import Invalid
from counterfoil.identity.keys import Keys
from counterfoil.language.voice import Voice
from counterfoil.services.details import Details, checked
from counterfoil.services.service import Field
from tests.support.apps import PRIYA, SECRET_KEY, Chat, change_settings
from tests.support.service_chats import address_card, offer_services


@pytest.mark.parametrize(
    ("kind", "written", "kept"),
    [
        ("phone", "020 7946 0958", "+442079460958"),
        ("phone", "+1 (614) 555-0123", "+16145550123"),
        ("phone", "12", None),
        ("phone", "=1+2", None),
        ("email", " o'neil+bank@example.co.uk ", "o'neil+bank@example.co.uk"),
        ("email", "a@example.com\r\nBcc: b@example.com", None),
        ("email", "A <a@example.com>", None),
        ("address", "১২ মিরপুর রোড,\nঢাকা\0", "১২ মিরপুর রোড, ঢাকা"),
        ("address", "Long " * 100, None),
    ],
)
def test_a_value_is_kept_on_one_line_or_refused(kind, written, kept):
    arguments = (Field(name="it", label="It", type=kind), written, Voice("en", "en_GB"))
    if kept:
        assert checked(*arguments) == kept
    else:
        with pytest.raises(Invalid):
            checked(*arguments)


def test_a_detail_is_kept_as_long_as_its_request_and_an_unused_one_for_two_days(kestrel):
    chat, details = Chat(offer_services(kestrel), PRIYA), kestrel.service_details
    change_settings(kestrel, retention={"case_days": 30})
    approved = chat.approve(address_card(chat))
    ids = [approved.payload["new_address"], details.keep(chat.scope, "Never sent, Nowhere")]

    def kept_after(days):
        kestrel.clock.advance(timedelta(days=days))
        kestrel.retention.sweep()
        return sorted(details.own(chat.scope, ids), key=ids.index)

    assert kept_after(1) == ids
    assert kept_after(40) == ids[:1]
    kestrel.cases.withdraw(chat.scope, approved.reference)
    assert kept_after(31) == []


def test_a_rotation_moves_details_to_the_new_key(kestrel):
    scope, new = kestrel.sign_in.scope_for(None, PRIYA), "another key, long enough to be accepted"
    id_ = kestrel.service_details.keep(scope, "1 Old Lane")
    after = Details(kestrel.database, kestrel.clock, Keys(new))
    assert (after.own(scope, [id_]), len(after.stored.under_earlier_keys())) == ({}, 1)
    Details(kestrel.database, kestrel.clock, Keys(new, previous=Keys(SECRET_KEY))).stored.reencrypt()
    assert (after.own(scope, [id_]), after.stored.under_earlier_keys()) == ({id_: "1 Old Lane"}, [])
