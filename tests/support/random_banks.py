"""A seeded bank, as plain rows with every field of a query worked out, and as the folder that holds those rows."""

import csv
import random
from calendar import monthrange
from datetime import date, timedelta
from decimal import Decimal

from tests.support.apps import TODAY

_SIGNS = {"purchase": -1, "direct_debit": -1, "atm": -1, "fee": -1, "refund": 1, "deposit": 1, "direct_deposit": 1}
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_BIRTHDAYS = (None, date(2008, 10, 17), date(2008, 10, 18), date(2008, 10, 19), date(1996, 2, 29), date(1961, 12, 31))


def random_bank(seed):
    """The rows of each subject, in the order in which a query with no order lists them."""
    chance = random.Random(seed)
    customers = [_customer(number) for number in range(12)]
    accounts = [_account(chance, number, customers[:-1]) for number in range(20)]
    cards = [_card(chance, number, chance.choice(accounts[:14])) for number in range(24)]
    days = sorted(TODAY - timedelta(days=ago) for ago in chance.sample(range(1, 400), 150))
    rows = [_transaction(chance, number, day, chance.choice(accounts)) for number, day in enumerate([*days, TODAY])]
    for account in accounts:
        posted = sum(row["summed"] or 0 for row in rows if row["account"] == account["id"])
        balance = account["opening"] + posted
        below_zero = None if account["kind"] == "credit_card" else "overdrawn"
        account.update(balance=balance, summed=balance, standing="in_credit" if balance >= 0 else below_zero)
    return {"customers": customers, "accounts": accounts, "cards": cards, "transactions": rows[::-1]}


def _customer(number):
    born, id = _BIRTHDAYS[number % len(_BIRTHDAYS)], f"P-{99 - number}"
    age = born and TODAY.year - born.year - ((born.month, born.day) > (TODAY.month, TODAY.day))
    name = f"{'ABCDEFGHIJKL'[number]}na Holt"
    return {"id": id, "customer": id, "name": name, "born": born, "age": age, "accounts": [], "cards": []}


def _account(chance, number, customers):
    owners, id = chance.sample(customers, chance.choice((1, 1, 2))), f"A-{number:02}"
    kind = chance.choice(("checking", "savings", "credit_card"))
    account = {
        "id": id,
        "account": id,
        "owners": owners,
        "holder": min(owner["name"] for owner in owners),
        "holding": "joint" if owners[1:] else "sole",
        "kind": kind,
        "product": f"{chance.choice(('Plain', 'Prime'))} {kind.split('_')[0]}",
        "status": chance.choice(("active", "active", "closed")),
        "opened": date(2024, 1, 1) + timedelta(days=chance.randrange(300)),
        "opening": chance.choice((0, -300, 1000)),
        "cards": [],
    }
    for owner in owners:
        owner["accounts"].append(account)
    return account


def _card(chance, number, account):
    year, month = chance.choice((2026, 2027)), chance.choice((2, 9, 10, 11))
    expires = date(year, month, monthrange(year, month)[1])
    card = {
        "id": f"C-{number:02}",
        "account": account["id"],
        "holder": account["holder"],
        "kind": "credit" if account["kind"] == "credit_card" else "debit",
        "product": chance.choice(("Slate", "Copper")),
        "status": chance.choice(("active", "active", "locked", "blocked", "cancelled")),
        "expires": expires,
        "validity": "expired" if expires < TODAY else "unexpired",
        "accounts": [account],
    }
    for holder in (account, *account["owners"]):
        holder["cards"].append(card)
    return card


def _transaction(chance, number, day, account):
    kind, status = chance.choice([*_SIGNS]), chance.choice(("posted",) * 4 + ("pending", "declined", "returned"))
    size = Decimal(chance.choice((5000, 1999, chance.randrange(1, 40000)))) / 100
    shop, card = chance.choice((None, "Oak Lane", "O'Neill Bros")), chance.choice([{"id": ""}, *account["cards"]])
    return {
        "id": f"T-{number:03}",
        "account": account["id"],
        "date": day,
        "weekday": _DAYS[day.weekday()],
        "amount": size,
        "signed": size * _SIGNS[kind],
        "summed": size * _SIGNS[kind] if status == "posted" else None,
        "direction": "in" if _SIGNS[kind] > 0 else "out",
        "kind": kind,
        "status": status,
        "shop": shop,
        "merchant": shop or "Sundry",
        "category": chance.choice((None, "groceries", "fuel")),
        "card": card["id"],
        "reason": chance.choice(("wrong PIN", "no funds")) if status == "declined" else None,
    }


def write_folder(folder, slug, bank):
    (folder / "bank.toml").write_text(
        f'slug = "{slug}"\nname = "{slug}"\ncurrency = "GBP"\nlocale = "en_GB"\ntimezone = "UTC"\ncore = "built-in"\n'
    )
    users = [(f"{c['id']}@example.com".lower(), c["name"], "customer", c["id"], c["born"]) for c in bank["customers"]]
    operator = ("operator@example.com", "Orla Penn", "operator", None, date(1990, 1, 1))
    _write(folder / "users.csv", "email,name,role,customer_id,birth_date", [*users, operator])
    accounts = [
        (a["id"], "|".join(o["id"] for o in a["owners"]), 30001000 + n, *_of(a, "kind product status opened opening"))
        for n, a in enumerate(bank["accounts"])
    ]
    _write(folder / "accounts.csv", "id,owner,number,kind,product,status,opened,opening_balance", accounts)
    cards = [
        (4000 + n, f"{card['expires']:%Y-%m}", *_of(card, "id account kind status product"))
        for n, card in enumerate(bank["cards"])
    ]
    _write(folder / "cards.csv", "last4,expires,id,account,kind,status,product", cards)
    _write(
        folder / "transactions.csv",
        "description,id,account,date,amount,kind,merchant,category,status,card,decline_reason",
        [
            ("Sundry", *_of(row, "id account date signed kind shop category status card reason"))
            for row in reversed(bank["transactions"])
        ],
    )
    return folder


def _of(row, names):
    return [row[name] for name in names.split()]


def _write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
