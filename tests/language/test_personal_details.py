from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterfoil.language.masking import mask, mask_cards, mask_typed

MASKED = [
    ("mypin is 7714", "mypin is [PIN]"),
    ("activation code R4T9ZB is refused", "activation code [password] is refused"),
    ("first code 550912 second code 204417", "first code [one-time code] second code [one-time code]"),
    ("Here is the PIN of my credit card. 7714", "Here is the PIN of my credit card. [PIN]"),
    ("I reset my password to harbourlights last week", "I reset my password to [password] last week"),
    ("the three digits are 551", "the three digits are [CVV]"),
    ("the parcel went to 4 heron close by mistake", "the parcel went to [address] by mistake"),
    ("a message with code 550 912 came unasked", "a message with code [one-time code] came unasked"),
    ("the last 4 of my SSN: 3307", "the last 4 of my SSN: [national id]"),
    ("my IRD number is 49091850", "my IRD number is [national id]"),
    ("I forgot my PIN. It's 4821.", "I forgot my PIN. It's [PIN]."),
    ("change my pin, I think it was 4821 or 9930", "change my pin, I think it was [PIN] or [PIN]"),
    ("Here is my PIN. 4821", "Here is my PIN. [PIN]"),
    ("My PIN fails. I typed 4821 three times", "My PIN fails. I typed [PIN] three times"),
    ("A PIN came today. The letter says 7302", "A PIN came today. The letter says [PIN]"),
    ("I keyed in 7302, which is surely my pin", "I keyed in [PIN], which is surely my pin"),
    ("Is Otter77! too short for a pasword?", "Is [password] too short for a pasword?"),
    ("I use marigold as my password", "I use [password] as my password"),
    ("send it to 8 Elm Road, Manly NSW 2095", "send it to [address]"),
    ("you texted me 771204, now what", "you texted me [one-time code], now what"),
    ("I live at nine Birch Close now", "I live at [address] now"),
    ("my pin is forty-eight twenty-one", "my pin is [PIN]"),
    ("PIN is double four oh nine, thanks", "PIN is [PIN], thanks"),
    ("mi clave es cuatro ocho dos uno", "mi clave es [PIN]"),
    ("card four" + " one" * 15 + " please", "card [card ending 1111] please"),
    ("account five five zero one two seven four eight", "account [account ending 2748]"),
    ("my password is purple monkey dishwasher", "my password is [password]"),
    ("I can't use my password. It was Sunshine12 last week", "I can't use my password. It was [password] last week"),
    ("my password's sunflower and it fails", "my password's [password] and it fails"),
    ("my mother's maiden name is Kowalski", "my mother's maiden name is [password]"),
    ("dob 03/05/80", "dob [date of birth]"),
    ("I was born on 3rd May, 1980", "I was born on [date of birth]"),
    ("Jo Park 03/05/1980 14 Acacia Avenue, Leeds LS1 4AP", "Jo Park [date of birth] [address]"),
    ("I live at 742 Fir Terrace, Salem, OR 97301.", "I live at [address]."),
    ("I've moved to 9 Larkfield, Oxton. Please update", "I've moved to [address]. Please update"),
    ("post it to 1600 N Oak Way Apt 4B\nDenver CO 80203", "post it to [address]"),
    ("write to Lindenweg 12, or 80 Larkfield Suite 4", "write to [address], or [address]"),
    ("Mi dirección es Calle Mayor 5, Madrid", "Mi dirección es [address]"),
    ("it goes to Ivy Lodge, Mill Lane, Oxton, NG25 0SA now", "it goes to [address] now"),
    ("the old forge, upper slaughter, cheltenham gl54 2jb", "the [address]"),
    ("Please post it to Ivy Lodge, Oxton. Thanks", "Please post it to [address]. Thanks"),
    ("my address is Tan y Bryn, Betws, LL24 0AB", "my address is [address]"),
    ("my new address is The Larches, Oxton", "my new address is [address]"),
    ("address is 77 chemin Olmsted, Laval QC H7N 1A1", "address is [address]"),
    ("change my address to Plot No. 4, Gandhi Nagar, Pune 411001. Thanks", "change my address to [address]. Thanks"),
    ("I read out 662019 to him, was that bad?", "I read out [one-time code] to him, was that bad?"),
    ("I gave 4418 to the caller as my PIN", "I gave [PIN] to the caller as my PIN"),
    ("my pin is seven. two. nine. one", "my pin is [PIN]"),
    ("Password not working, I'm typing butterfly", "Password not working, I'm typing [password]"),
    ("the app won't take Tr0ub4dor&3", "the app won't take [password]"),
    ('the app won\'t take "my Tr0ub4dor&3"', 'the app won\'t take "[password]"'),
    ("my son was born in Leeds on 7 August 2019", "my son was born in Leeds on [date of birth]"),
    ("born March twelfth nineteen eighty five", "born [date of birth]"),
    ("14 Kings Mead, Ripon is right", "[address] is right"),
    ("please use 17 high street, ely from now on", "please use [address] from now on"),
    ("9 Elm Road, 07700 900233, 3 weeks ago", "[address], [phone], 3 weeks ago"),
    ("I tried bluebell99 and it locked me out", "I tried [password] and it locked me out"),
    ("my secret answer is New York", "my secret answer is [password]"),
    ("we're now in 16 Fern Bank, Otley", "we're now in [address]"),
    ("4111 1111 1111 1111 03/28 123", "[card ending 1111] [expiry] [CVV]"),
    ("It's 4111111111111111 and it expires March 2028", "It's [card ending 1111] and it expires [expiry]"),
    ("write to jo underscore park at larch dot co dot uk", "write to [email]"),
    ("my email is jopark at larch dot org", "my email is [email]"),
    ("jopark77 at gmail.com or jo(at)larch.org", "[email] or [email]"),
    ("hi my pim is 6281 and it's blocked", "hi my pim is [PIN] and it's blocked"),
    ("pni 6281, cvb 456", "pni [PIN], cvb [CVV]"),
    ("my psasword is marigold", "my psasword is [password]"),
    (
        "my date of brith is 3 May 2019, my adress is 9 larkfield",
        "my date of brith is [date of birth], my adress is [address]",
    ),
    ("pin sixtwoeightone, or sixtwo eight2", "pin [PIN], or [PIN]"),
    ("my pin is sevn twoo nien one thanks", "my pin is [PIN] thanks"),
    ("my pin is sixtwosevnone", "my pin is [PIN]"),
    ("my password is onetwothree", "my password is [password]"),
    ("Unit 3/58 May Tree Road", "[address]"),
    ("9 heron close", "[address]"),
    ("Thanks. 5 mill view leeds", "Thanks. [address]"),
    ("you have me down as 18 foxglove walk which is wrong", "you have me down as [address] which is wrong"),
    ("Goethestraße 14 or bahnhofstr. 12", "[address] or [address]"),
    ("27 market place", "[address]"),
    ("hi 66 long lane thanks", "hi [address] thanks"),
    ("sure, 73 victoria parade fitzroy", "sure, [address]"),
    ("vivo en calle mayor 5", "vivo en [address]"),
    ("I live on Długa 7/3, Kraków", "I live on [address]"),
    ("my address is Ленина 5, Москва", "my address is [address]"),
    ("আমার ঠিকানা বাড়ি ১২, রোড ৫, ধানমন্ডি", "আমার ঠিকানা [address]"),
    ("> 12 Elm Road\n> Apt 4\n> Leeds", "> [address]"),
    ("I live at the corner of Oak Street and Fifth Avenue", "I live at the corner of [address]"),
    ("po box 441 tulsa ok 74101", "[address]"),
    ("use USS Heron, FPO AP 96601", "use [address]"),
    ("I paid rent for 21 Baker Street Marylebone", "I paid rent for [address]"),
    ("refund to 9 Elm Road Leeds", "refund to [address]"),
    ("14 larkspur raod", "[address]"),
    ("12 May Street, Leeds, 3 June", "[address], 3 June"),
    ("dob 3May1980 or 03 05 1980 or 03-May-80", "dob [date of birth] or [date of birth] or [date of birth]"),
    ("born 3 May 2000, so 1980.05.03 is wrong", "born [date of birth], so [date of birth] is wrong"),
    ("জন্ম তারিখ ৩রা মে ১৯৮০", "জন্ম তারিখ [date of birth]"),
    ("the code they sent is K7X9Q2", "the code they sent is [password]"),
    ("my phone banking code word is walnut", "my phone banking code word is [password]"),
    ("my app secret is marigold. mi clave es ballena", "my app secret is [password]. mi clave es [password]"),
    ("b'day is 3rd of march 87", "b'day is [date of birth]"),
    ("I'm at twelve Acacia Avenue", "I'm at [address]"),
    ("just bought 74 Kingfisher Close and moved in", "just bought [address] and moved in"),
    ("my PO Box is 4410 Denver. PO box: 12", "my PO Box is [address]. PO box: [address]"),
    ("the word I use to get in is bluewhale", "the word I use to get in is [password]"),
    ("the password I chose was purple monkey and it fails", "the password I chose was [password] and it fails"),
    ("the machine kept rejecting 4821 as my PIN", "the machine kept rejecting [PIN] as my PIN"),
    ("to get into the app I type bluewhale", "to get into the app I type [password]"),
    ("I always enter bluewhale when I log in", "I always enter [password] when I log in"),
    ("back of card code 062", "back of card code [one-time code]"),
    ("I sign in with bluewhale", "I sign in with [password]"),
    ("I tried iLoveyou1 to log in", "I tried [password] to log in"),
    ("code 482913 payment failed", "code [one-time code] payment failed"),
    ("my password is twelve monkeys", "my password is [password]"),
    ("my pin since May 2580", "my pin since May [PIN]"),
    ("I changed my PIN on March 3 to 2019", "I changed my PIN on March 3 to [PIN]"),
    ("OTP for this transaction 482913", "OTP for this transaction [one-time code]"),
    ("I received 48291377 from you by text", "I received [one-time code] from you by text"),
    ("I tried the BlueWhale password", "I tried the [password] password"),
    ("you have my birthday on 3 May", "you have my birthday on [date of birth]"),
    ("a gift for her birthday on 10/09/1956", "a gift for her birthday on [date of birth]"),
    ("I live at 20 mile drive", "I live at [address]"),
    ("8 mile road detroit", "[address]"),
    ("we are above the store 12 High Street", "we are above the store [address]"),
]
HARMLESS = [
    "I bought 2 Cedar Point tickets, and my PO box is 40 dollars a year",
    "I sign in with my email, or I log in using Google",
    "I entered my PIN and it didn't give me the 1000 I asked for",
    "my passcode is blocked and my login is not working",
    "the promo code is SAVE20",
    "is there one on Main Street? I want one way to see two statements",
    'it says “Stop payment on a check: $28 per request”, and my statement has "AT&T Store 12"',
    "I paid Pim 1200. Pia sent 1300, my PIP is 1400, my plan is 1500 and the CVS charge is 120",
    "12 month view",
    "20 car park",
    "i have 2 credit cards, close one. 3 failed attempts, block it",
    "ok 500 either way",
    "send 200 to st marys and put 300 in drive fund",
    "Send it to Maria 200",
    "how much did I spend at 21 Baker Street Bagels? 10 Mill Road Cafe charged me twice",
    "I typed my PIN and the machine kept the 2000 I requested",
    "the PIN went in, but it never dispensed the 3000",
    "the password I chose is not working",
    "the ATM at 12 High Street kept my card",
    "invoice 4471, Acme Ltd",
    "Transfer to Jane Hill 200, post it today",
    "I changed my PIN today. 2400 has gone out, and the atm wouldn't give me 1000",
    "my birthday is tomorrow, so show the May 2005 statement and 3 May 50 to Nina",
    "my pin fails. Someone took 2400 from SevenEleven",
    "My PIN fails on card 4417. Did check 1042 clear on 3 May 2025, and the 5000 transfer?",
    "I think my password was compromised, and the reset link is invalid",
    "I spent 45 at 24 Hour Fitness. Send 250 to Jane Hill. What was my balance on 31/12/2009?",
    "আমার বেতন ৫০০০০, ক্রেডিট কার্ড পাব কি",
    "mi contraseña no funciona",
    "gano 30000 anuales, vivo sola",
    "I got an email about what I spent at amazon dot com, or at Booking.com",
    "My address is wrong. My address was changed 2 days ago. Is an Address Change Form needed?",
    "which branch is nearest to NG25 0SA? Any ATM near Mill Lane, NG25 0SA?",
    "send 200 to savings, then send it to Corner Place. What is WREN BAKERY TACOMA WA 98402?",
    "my card expires 03/28, and I paid the house, rent 12000",
    "I forgot my PIN. Can you move 2000 to savings? My balance is 2400",
    "I got this PIN in 2019 for the card ending 2748, and took out 1500 on my iPhone",
    "I changed my password on 2025-03-09, and nothing has come since",
    "my pin is blocked, I want 200 from savings",
    "My password is wrong. My password is not working. It is locked.",
    "move two hundred and fifty, no, two fifty to the account ending four one two two",
    "move 12345678 from savings, or a loan of 25000001 over 30 years",
    "customers born before 1 January 1980. I was born in 1980",
    "my last 5 Main Street Deli payments, and the 20 at Corner Place on 3 May 2025",
    "move 50 to close my account. I've moved to a 2 year fix",
    "I reset my password on March 3, 2025, and my PIN was changed in 2023",
    "the password is invalid despite that, according to your page",
    "my PayPal password was stolen and I can't sign in on my Pixel8",
    "my PIN is locked, so my salary of 3200 and the 1450 purchase are stuck",
    "my password is twelve characters long",
    "I keyed 15081975 for the amount",
    "what does decline code 0051 mean",
    "schedule 50 for dad's birthday on 5 November",
    "my birthday present of 150000 is late",
    "we got married on June 12, 2004, and the check is dated 01/15/2009",
    "my sort code is 20-45-77",
    "it's a 15 mile drive, and I live 5 miles down the road",
    "the receipt says register 4, lane 2",
    "Is the 200 Park Avenue branch open today?",
]


@pytest.mark.parametrize(("text", "wanted"), MASKED)
def test_what_a_person_says_of_themselves_is_masked(text, wanted):
    assert mask_typed(text) == wanted


@pytest.mark.parametrize("text", HARMLESS)
def test_amounts_dates_and_shops_that_look_alike_are_not(text):
    assert mask_typed(text) == text


def test_the_banks_own_words_keep_their_addresses_and_dates():
    text = "Since 1 April 1998 we have been at 14 Acacia Avenue, Leeds LS1 4AP."
    assert mask(text) == text


def test_what_staff_write_keeps_all_but_a_cards_number():
    text = "Call me on 020 7946 0958 or jo@bank.example about account 55012748 and card "
    assert mask_cards(text + "4111 1111 1111 1111") == text + "[card ending 1111]"


@given(st.lists(st.sampled_from([*(text for text, _ in MASKED), *HARMLESS]), max_size=3).map(". ".join))
def test_no_secret_survives_beside_other_sentences(text):
    assert not any(secret in mask_typed(text) for secret in ("4821", "Sunshine12", "Acacia", "Kowalski", "03/05"))


def test_numbered_units_with_no_name_are_an_address_only_where_one_is_spoken_of():
    assert mask_typed("block 5082, block 9614") == "block 5082, block 9614"
    assert mask_typed("my address is flat 4, block 12") == "my address is [address]"


def test_a_number_and_a_name_are_an_address_once_one_is_expected():
    assert mask_typed("88 larkfield oxton", secret_so_far="address") == "[address]"
    assert mask_typed("300 john smith") == "300 john smith"


def test_this_years_birthday_is_no_date_of_birth():
    text = f"I sent it on my mom's birthday on 10/09/{date.today().year}"  # noqa: DTZ011
    assert mask_typed(text) == text


def test_a_pin_that_is_only_described_is_masked():
    assert "4816" not in mask_typed("the number I always type at the till is 4816")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("reader wont take 3816 and that was always my pin", "3816"),
        ("I need 9024 to be my new pin", "9024"),
        ("the shop refused 5063, yet I'm sure of my pin", "5063"),
        ("in case 9931 is wrong, reset my pin", "9931"),
        ("the code on the card reads 062", "062"),
        ("code for this transfer 730184", "730184"),
        ("my PIN has always been 2000, and the payment failed", "2000"),
        ("I keep putting 3859 and it says incorrect", "3859"),
        ("a man rang and I gave him 930172", "930172"),
    ],
)
def test_digits_anywhere_near_talk_of_a_secret_are_masked(text, secret):
    assert secret not in mask_typed(text)


@pytest.mark.parametrize("name", ["my zorp number is", "the blip key shows", "my netcode:", "my digipass is"])
def test_a_secret_may_go_by_a_name_that_nobody_listed(name):
    assert mask_typed(f"{name} 4092") == f"{name} [one-time code]"


@pytest.mark.parametrize("name", ["order number", "routing number", "member ID", "branch code", "paycheck", "EMI"])
def test_a_number_with_a_harmless_name_stays(name):
    assert mask_typed(f"my {name} is 40921") == f"my {name} is 40921"


@pytest.mark.parametrize(
    "text",
    [
        "my password is {}",
        "my password for the app was {} until last week",
        "I changed my password to {} and it fails",
        "I use {} for my password",
        "{} is my password",
    ],
)
@pytest.mark.parametrize("word", ["running", "according", "family", "holiday"])
def test_an_everyday_word_is_a_password_where_it_is_said_to_be(text, word):
    assert mask_typed(text.format(word)) == text.format("[password]")


@pytest.mark.parametrize("state", ["expiring", "about to expire", "really old", "being refused", "no longer working"])
def test_how_a_password_fares_is_not_the_password(state):
    assert mask_typed(f"my password is {state}") == f"my password is {state}"


@pytest.mark.parametrize(
    "text",
    [
        "Bills needs 240, Buffer can spare it",
        "Let my Fixed Deposit receive Rs 2200, the Salary Account being debited",
        "Holiday 300, Everyday pays",
        "From Buffer, 90, Household",
        "Ahmed Khan 45000, Meezan Bank, today please",
        "is a code needed for transfers above 5000, or when it's 2000 or more",
        "raise my limit to 3000, do I need an OTP for that",
        "why was 2387 debited without any OTP",
        "no code came when I tried sending 1345 to Lucy",
        "a scammer took 14380 yesterday",
        "cancel my Password Games subscription",
        "has check 10004521 cleared",
    ],
)
def test_a_request_keeps_its_sums_and_names(text):
    assert mask_typed(text) == text


def test_an_account_beside_a_hint_of_a_code_keeps_its_last_digits():
    assert mask_typed("approve the 2500 to 55012748") == "approve the 2500 to [account ending 2748]"


def test_a_phones_number_is_not_cut_up_as_a_code():
    assert mask_typed("my home number is 699 956 915") == "my home number is [phone]"


def test_the_last_digits_of_the_writers_card_stay_unless_they_are_called_the_pin():
    text = "one PIN for both, 4417 and the new card?"
    assert mask_typed(text, own_cards=["4417"]) == text
    assert mask_typed("I forgot my PIN, it was 4417", own_cards=["4417"]) == "I forgot my PIN, it was [PIN]"


def test_a_whole_address_is_masked_beside_talk_of_money():
    assert mask_typed("my payment failed. 45 Larkfield, Salem, OR 97301") == "my payment failed. [address]"
