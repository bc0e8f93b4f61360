"""An account turn over HTTP, against its floor, ten times the transactions, and another release if one is given.

python benchmarks/account_turns.py [OTHER_COUNTERFOIL]
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from harness import COUNTERFOIL, installation, timed, write_bank
from sqlalchemy import text

from counterfoil.base.settings import Settings
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database

QUESTIONS = (
    "what's my checking balance?",
    "how much have I got in savings",
    "show my latest transactions",
    "how much did I spend on groceries last month?",
    "what was my largest purchase this month?",
    "did I pay Ridge Fuel last week?",
)
ROUNDS = 30


def main() -> None:
    embedder = Encoders(Settings()).embedder()
    times: dict[str, list[float]] = {name: [] for name in ("request", "embedding", "write", "small", "large")}
    with installation() as product:
        for slug, days in (("small", 180), ("large", 1800)):
            product.run("bank", "import", write_bank(product.home / slug, slug, customers=10, days=days))
        tokens = {slug: product.run("token", "--bank", slug, "c0@example.com").strip() for slug in ("small", "large")}
        database = Database(f"sqlite:///{product.home / 'floor.db'}")

        def commit(statement: str) -> None:
            with database.write() as connection:
                connection.execute(text(statement))

        commit("CREATE TABLE floor (n INTEGER)")
        with product.serving() as server:
            for question in QUESTIONS * ROUNDS:
                times["request"].append(timed(lambda: server.call("GET", "/livez"))[0])
                times["embedding"].append(timed(lambda question=question: embedder.embed([question]))[0])
                times["write"].append(timed(lambda: commit("INSERT INTO floor VALUES (1)"))[0])
                for slug, token in tokens.items():
                    milliseconds, reply = server.timed_turn(token, question)
                    assert (reply["disposition"], reply["route"]) == ("answered", "account"), reply
                    times[slug].append(milliseconds)
    request, embedding, write, small, large = map(median, times.values())
    floor = request + embedding + write
    print(f"Floor: {floor:.1f} ms (request {request:.1f}, embedding {embedding:.1f}, write {write:.1f})")
    print(f"Account turn: {small:.1f} ms, {small / floor:.2f}× the floor (bar 2.3)")
    print(f"With ten times the transactions: {large:.1f} ms, {large / small:.2f}× (bar 1.5)")


def against(other: Path) -> None:
    with ExitStack() as stack:
        servers = []
        for program in (COUNTERFOIL, other):
            product = stack.enter_context(installation(program))
            product.run("bank", "import", write_bank(product.home / "small", "small", customers=10, days=180))
            token = product.run("token", "--bank", "small", "c0@example.com").strip()
            servers.append((stack.enter_context(product.serving()), token))
        rounds = [[server.timed_turn(token, asked)[0] for server, token in servers] for asked in QUESTIONS * ROUNDS]
    ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"Beside the other release: {ours:.1f} ms against {theirs:.1f} ms, {ours / theirs:.2f}× (bar 1)")


if __name__ == "__main__":
    main()
    if sys.argv[1:]:
        against(Path(sys.argv[1]))
