"""Operators' counts and look-ups as whole turns over HTTP, on 10,000 cards and on 100,000.

    python benchmarks/staff.py

It exits 1 if any takes over three times as long at the larger bank.
"""

import csv
import random
import sys
from pathlib import Path
from statistics import median

from harness import TODAY, installation

SIZES = (10_000, 100_000)
ROUNDS = 15
MOST_SLOWER = 3
PRODUCTS = ("Classic Debit", "Summit Debit", "Voyager Credit", "Student Debit")
QUESTIONS = (
    "how many cards do we have",
    "how many active debit cards are there",
    "how many cards expire next month",
    "how many Voyager cards are locked",
    "cards by status",
    "break down the cards by product",
    "chart the cards by expiry",
    "list the locked cards",
    "which cards expire next month",
    "look up card CARD-7777",
    "look up the card ending 4417",
    "look up Ada Hhhh",
    "what cards does c777@example.com have",
    "find customers with the surname Hhhh",
)


def name_of(number: int) -> str:
    return "Ada " + "".join(chr(ord("a") + int(digit)) for digit in str(number)).title()


def write_bank(folder: Path, cards: int) -> Path:
    """Each customer has one account and two cards."""
    folder.mkdir()
    (folder / "bank.toml").write_text(f'slug = "{folder.name}"\nname = "Benchmark Bank"\ncore = "built-in"\n')
    chance, people = random.Random(0), range(cards // 2)

    def card(number: int) -> tuple[object, ...]:
        product = chance.choice(PRODUCTS)
        status = chance.choices(("active", "locked", "cancelled"), (84, 9, 7))[0]
        expires = f"{TODAY.year + chance.randrange(4)}-{chance.randint(1, 12):02}"
        kind = product.split()[-1].lower()
        return f"CARD-{number}", f"ACC-{number // 2}", f"{number % 10_000:04}", kind, status, expires, product

    users = [(f"c{n}@example.com", name_of(n + 7000), "customer") for n in people]
    accounts = (
        (f"ACC-{n}", f"c{n}@example.com", "checking", "Checking", f"1{n:08}", "active", "2020-01-01", 100)
        for n in people
    )
    for name, columns, rows in (
        ("users", "email name role", [*users, ("operator@example.com", "Operator", "operator")]),
        ("accounts", "id owner kind product number status opened opening_balance", accounts),
        ("cards", "id account last4 kind status expires product", map(card, range(cards))),
    ):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([columns.split(), *rows])
    return folder


def main() -> int:
    worst = 0.0
    with installation() as home:
        for size in SIZES:
            home.run("bank", "import", write_bank(home.home / f"cards-{size}", size))
        tokens = [home.run("token", "--bank", f"cards-{size}", "operator@example.com").strip() for size in SIZES]
        with home.serving() as server:
            print("| Message | 10,000 cards | 100,000 cards | Ratio |\n|---|---|---|---|")
            for question in QUESTIONS:
                # The two banks take turns, so that a busy machine slows both alike.
                rounds = [[server.timed_turn(token, question) for token in tokens] for _ in range(ROUNDS)]
                for _, reply in rounds[0]:
                    if reply["route"] != "records" or reply["disposition"] not in ("answered", "clarify"):
                        raise SystemExit(f"{question!r} was not looked up: {reply['text']}")
                small, large = (
                    median(milliseconds for milliseconds, _ in turns) for turns in zip(*rounds, strict=True)
                )
                worst = max(worst, large / small)
                print(f"| {question} | {small:.0f} ms | {large:.0f} ms | {large / small:.1f} |", flush=True)
    return int(worst > MOST_SLOWER)


if __name__ == "__main__":
    sys.exit(main())
