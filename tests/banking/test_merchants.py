import pytest

from counterfoil.banking.activity import unsorted
from counterfoil.banking.merchants import Merchants
from counterfoil.identity.bank_settings import Merchant
from tests.support.ledgers import row


def read(description, own=None, **fields):
    [found] = Merchants(own).sorted([row("10-01", -5, description=description, **fields)])
    return found


@pytest.mark.parametrize(
    ("descriptor", "merchant"),
    [
        ("POS DEBIT 8820 SQ *WREN BAKERY 1104 TACOMA WA", "Wren Bakery"),
        ("CHECKCARD 0312 WREN BAKERY #7 SAN JOSE CA 24692160000", "Wren Bakery"),
        ("PURCHASE AUTHORIZED ON 03/12 WREN BAKERY LOS ANGELES CA", "Wren Bakery"),
        ("TST* WREN BAKERY KANSAS CITY MO", "Wren Bakery"),
        ("CARD PAYMENT TO WREN BAKERY LTD ON 12-03-2026", "Wren Bakery"),
        ("DEBIT CARD PURCHASE XXXXX4410 WREN BAKERY DENVER CO", "Wren Bakery"),
        ("PAYPAL *WREN BAKERY 402-935-7733 CA", "Wren Bakery"),
        ("OTTER BREWING CO", "Otter Brewing Co"),
        ("O'MALLEY'S BAR AND GRILL 00012 BOISE ID", "O'Malley's Bar and Grill"),
        ("7-ELEVEN 35012 AUSTIN TX", "7-Eleven"),
        ("ONLINE LABELS 4410", "Online Labels"),
        ("ACH DEBIT BRIGHTWIRE DES:BILLPAY ID:88213", "Brightwire"),
        ("AMZN MKTP UK*AB12CD34E", "Amazon"),
        ("WWW.AMAZON.CO.UK*Z99 LUXEMBOURG", "Amazon"),
        ("NETFLIX.COM 866-579-7172 CA", "Netflix"),
        ("UBER *EATS HELP.UBER.COM", "Uber Eats"),
        ("UBER *TRIP HELP.UBER.COM", "Uber"),
        ("SHELL OIL 57444 TULSA OK", "Shell"),
        ("APPLE VALLEY DENTAL 0021 EDINA MN", "Apple Valley Dental"),
        ("DBT CRD 1140 03/12/26 88120034 TST* WREN BAKERY TACOMA WA", "Wren Bakery"),
        ("POS W/D WREN BAKERY0042 TACOMA WA", "Wren Bakery"),
        ("PURCHASE AUTHORIZED ON 03/12 WREN BAKERY TACOMA WA S466071234567 CARD 4410", "Wren Bakery"),
        ("Withdrawal Debit Card MC Pur 03/12 14:05 WREN BAKERY TACOMA WA US", "Wren Bakery"),
        ("Card Purchase With Pin 03/12 Wren Bakery Tacoma WA Card 4410", "Wren Bakery"),
        ("QRX 0312 CLV*WREN BAKERY 253-555-0101 WA", "Wren Bakery"),
        ("YSI*WREN BAKERY TACOMA WA", "Wren Bakery"),
        ("4410 12MAR26 C , WREN BAKERY , WHITBY GB", "Wren Bakery"),
        ("))) WREN BAKERY CD 4410", "Wren Bakery"),
        ("Point of Sale - Interac RETAIL PURCHASE 000012345678 WREN BAKERY #7", "Wren Bakery"),
        ("C-IDP PURCHASE-4410 WREN BAKERY GUELPH ON", "Wren Bakery"),
        ("WREN BAKERY MANLY NS AUS Card xx4410 Value Date: 12/03/2026", "Wren Bakery"),
        ("V4410 12/03 WREN BAKERY PTY LTD 74940526071", "Wren Bakery"),
        ("QRX 0312 WREN BAKERY #7 TACOMA WA", "QRX Wren Bakery"),
        ("APLPAY WREN BAKERY\\2 QUAY ST\\YORK GBR", "Wren Bakery"),
        ("CHECK CRD PURCHASE 03/12 WREN BAKERY TACOMA WA 400000XXXXXX4410", "Wren Bakery"),
        ("AMZNMktplace amazon.co.uk", "Amazon"),
        ("REI 0011 SEATTLE WA", "Rei"),
        ("GOOGLE *YOUTUBE G.CO/HELPPAY", "Google Youtube"),
        ("DD DIRECT LINE 0042", "Direct Line"),
        ("CARD PAYMENT TO CARD FACTORY ON 12-03-2026", "Card Factory"),
        ("PIN PUR 7-11 #4410 TACOMA WA", "7-Eleven"),
        ("VIS MCDONALDS WHITBY", "McDonald's"),
        ("MCDONALDS PLUMBING 0042", "Mcdonalds Plumbing"),
        ("POS DEBIT 4410", None),
        ("Card purchase", None),
    ],
)
def test_the_merchant_is_found_and_the_descriptor_stays(descriptor, merchant):
    found = read(descriptor)
    assert (found.merchant, found.description) == (merchant, descriptor)


def test_a_name_that_the_core_gives_stands_unless_it_is_a_descriptor_itself():
    assert read("WREN 0042", merchant="IKEA").merchant == "IKEA"
    raw = read("", merchant="SQ *WREN BAKERY 0042")
    assert (raw.merchant, raw.description) == ("Wren Bakery", "SQ *WREN BAKERY 0042")


def test_a_category_comes_from_the_row_then_its_code_then_the_bank_then_the_general_table():
    own, shop = {"tesco": Merchant(name="Tesco Extra", category="Household")}, "TESCO STORES 2041"
    assert read(shop, own, mcc="5541", category="gifts").category == "gifts"
    assert read(shop, own, mcc="5541").category == "fuel"
    assert (read(shop, own).merchant, read(shop, own).category) == ("Tesco Extra", "household")
    assert read(shop).category == "groceries"


def test_what_no_table_knows_is_left_unsorted():
    rows = [read("WREN & DAUGHTERS 0042"), read("SHELL BEACH SURF SHOP 0042"), read("WREN PHARMACY 0042")]
    assert unsorted(rows) == rows[:2]


def test_a_check_or_a_fee_has_no_merchant():
    assert read("CHECK 2210", check_number="2210", kind="direct_debit").merchant is None
    assert read("MONTHLY FEE", kind="fee").merchant is None
