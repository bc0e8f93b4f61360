from decimal import Decimal

import pytest

from counterfoil.banking.ecb import read_ecb_rates
from counterfoil.base.errors import Invalid
from tests.support.ledgers import day

XML = b"""<?xml version="1.0" encoding="UTF-8"?><Envelope xmlns="urn:rates"><Cube><Cube time="2026-10-16">
<Cube currency="USD" rate="1.25"/><Cube currency="JPY" rate="200"/></Cube></Cube></Envelope>"""
DAILY = b"Date, USD, JPY, \n16 October 2026, 1.25, 200, \n"
HISTORY = b"Date,USD,JPY,CYP,\r\n2026-10-16,1.25,200,N/A,\r\n2026-10-15,N/A,199,N/A,\r\n"


@pytest.mark.parametrize("data", [XML, DAILY, HISTORY])
def test_each_layout_is_rebased_to_the_banks_currency(data):
    rates = read_ecb_rates(data, "USD")
    assert {rate.currency: rate.rate for rate in rates} == {"JPY": 160, "EUR": Decimal("0.8")}
    assert {rate.date for rate in rates} == {day("10-16")}


def test_a_euro_bank_takes_the_rates_as_they_are():
    assert [rate.rate for rate in read_ecb_rates(DAILY, "EUR")] == [Decimal("1.25"), 200]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no rates"),
        (b"name,price\nhat,3", "no rates"),
        (b"PK\x03\x04", "zip"),
        (XML[:-20], "XML"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "XML"),
        (DAILY.replace(b"200", b"0"), "above zero"),
        (DAILY.replace(b"200", b"NaN"), "above zero"),
        (DAILY.replace(b"October", b"Smarch"), "not a date"),
        (b"Date,USD,JPY\n2026-10-16,1.25\n", "Line 2"),
        (DAILY.replace(b"USD", b"CAD"), "no rate for USD"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        read_ecb_rates(data, "USD")
