"""Stands in for a bank's core system: a REST API with its own names, codes and data.

It has no sign-in, so it listens on loopback only.

    python rest_api.py --port 9001 --data alder.db
"""

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta

import uvicorn
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel

TABLES = """
CREATE TABLE accounts (no TEXT PRIMARY KEY, holder TEXT, type TEXT, name TEXT, iban TEXT, cents INT, version INT);
CREATE TABLE postings (seq INTEGER PRIMARY KEY, account TEXT, day TEXT, cents INT, code TEXT, party TEXT, class TEXT);
CREATE TABLE orders (seq INTEGER PRIMARY KEY, token TEXT UNIQUE, holder TEXT, body TEXT, booked TEXT);
INSERT INTO accounts VALUES
    ('AC-1', 'C-100', 'CUR', 'Everyday Account', 'IE00ALDR00000000004417', 80000, 0),
    ('AC-2', 'C-100', 'SAV', 'Rainy Day Saver', 'IE00ALDR00000000009052', 500000, 0),
    ('AC-3', 'C-200', 'CUR', 'Everyday Account', 'IE00ALDR00000000006630', 12000, 0);
"""
HABITS = [  # account, every so many days, cents, code, party, class
    ("AC-1", 30, 240000, "SAL", "Shannon Freight", None),
    ("AC-1", 30, -110000, "SDD", "Quay Lettings", "rent"),
    ("AC-1", 4, -3640, "POS", "Corner Larder", "groceries"),
    ("AC-3", 9, -420, "POS", "Bean There", "dining"),
]
DAYS_KEPT = 120


class Order(BaseModel):
    token: str
    debit: str
    credit: str
    cents: int
    day: date
    versions: dict[str, int] = {}


def book(db: sqlite3.Connection, account: str, day: date, cents: int, code: str, party: str, kind: str | None) -> None:
    db.execute("INSERT INTO postings VALUES (NULL, ?, ?, ?, ?, ?, ?)", (account, str(day), cents, code, party, kind))
    db.execute("UPDATE accounts SET cents = cents + ?, version = version + 1 WHERE no = ?", (cents, account))


def fill(path: str, today: date) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            db.executescript(TABLES)
            for ago in range(DAYS_KEPT, 0, -1):
                for account, every, *posting in HABITS:
                    if ago % every == 0:
                        book(db, account, today - timedelta(days=ago), *posting)


def held(db: sqlite3.Connection, holder: str, no: str) -> sqlite3.Row:
    if account := db.execute("SELECT * FROM accounts WHERE holder = ? AND no = ?", (holder, no)).fetchone():
        return account
    raise HTTPException(422, "NO_SUCH_ACCOUNT")


def check(order: Order, debit: sqlite3.Row, credit: sqlite3.Row) -> None:
    if any(order.versions.get(account["no"], account["version"]) != account["version"] for account in (debit, credit)):
        raise HTTPException(422, "VERSION_CHANGED")
    if order.cents <= 0 or order.debit == order.credit:
        raise HTTPException(422, "BAD_ORDER")
    if order.cents > debit["cents"]:
        raise HTTPException(422, "NO_COVER")


def create_api(path: str) -> FastAPI:
    api = FastAPI()

    @contextmanager
    def transaction() -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(path)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE")
            yield db

    @api.get("/holders/{holder}/accounts")
    def accounts(holder: str):
        query = "SELECT *, (SELECT min(day) FROM postings) AS since FROM accounts WHERE holder = ?"
        with transaction() as db:
            return [dict(row) for row in db.execute(query, (holder,))]

    @api.get("/holders/{holder}/postings")
    def postings(holder: str, account: str, start: date, end: date, skip: int = 0, take: int = 50):
        query = "SELECT * FROM postings WHERE account = ? AND day BETWEEN ? AND ? ORDER BY day DESC, seq DESC"
        with transaction() as db:
            asked = (held(db, holder, account)["no"], str(start), str(end), take, skip)
            return [dict(row) for row in db.execute(f"{query} LIMIT ? OFFSET ?", asked)]

    @api.get("/holders/{holder}/orders")
    def orders(holder: str, token: str):
        with transaction() as db:
            return [dict(row) for row in db.execute("SELECT * FROM orders WHERE holder=? AND token=?", (holder, token))]

    @api.post("/holders/{holder}/orders")
    def place_order(holder: str, order: Order):
        """The token is stored in the same transaction as the postings, so a repeat can never book them again."""
        body, find = f"{order.debit} {order.credit} {order.cents}", "SELECT * FROM orders WHERE token = ?"
        with transaction() as db:
            if not db.execute(find, (order.token,)).fetchone():
                debit, credit = held(db, holder, order.debit), held(db, holder, order.credit)
                check(order, debit, credit)
                book(db, order.debit, order.day, -order.cents, "TRF", credit["name"], None)
                book(db, order.credit, order.day, order.cents, "TRF", debit["name"], None)
                booked = datetime.now(UTC).isoformat()
                db.execute("INSERT INTO orders VALUES (NULL, ?, ?, ?, ?)", (order.token, holder, body, booked))
            placed = db.execute(find, (order.token,)).fetchone()
        if (placed["holder"], placed["body"]) != (holder, body):
            raise HTTPException(422, "TOKEN_USED")
        return dict(placed)

    @api.get("/fx")
    def fx():
        return {"USD": "1.0850", "GBP": "0.8420"}

    @api.get("/offices")
    def offices():
        return [{"title": "Dock Road", "street": "4 Dock Road", "town": "Limerick", "open": "Mon-Fri 9:30-16:00"}]

    return api


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A pretend bank's REST API.")
    parser.add_argument("--port", type=int, default=9001)
    parser.add_argument("--data", default="alder.db", help="a SQLite file, which is filled if it is new")
    parser.add_argument("--today", type=date.fromisoformat, default=datetime.now(UTC).date())
    options = parser.parse_args()
    fill(options.data, options.today)
    uvicorn.run(create_api(options.data), port=options.port, log_level="warning")
