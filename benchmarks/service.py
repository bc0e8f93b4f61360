"""The server under load, at scale and over time. See docs/figures.md.

python benchmarks/service.py DATA [load|scale|memory]...
"""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from statistics import median, quantiles

from account_turns import QUESTIONS as ACCOUNT
from harness import Installation, Server, installation, timed, write_bank
from sqlalchemy import insert, select

from counterfoil.conversations.tables import conversations, exchanges
from counterfoil.storage.database import Database

DOCUMENTS = Path(str(files("counterfoil.demo") / "kestrel" / "documents"))
POLICY = (
    "How much is the overdraft fee?",
    "what does it cost to wire money abroad",
    "Is there a penalty for cashing in a certificate early?",
    "how long do I have to report a charge I didn't make, according to your terms",
    "What interest rate does the credit card have?",
    "Do you rent out safe deposit boxes?",
    "when is a mobile check deposit available",
)
CUSTOMERS_AT_ONCE = 50
LOAD_SECONDS = 15


def open_bank(product: Installation, slug: str, customers: int, days: int = 60) -> list[str]:
    """Imports a bank with the demo's documents, and gives tokens of its first customers."""
    product.run("bank", "import", write_bank(product.home / slug, slug, customers=customers, days=days, a_day=1))
    product.run("docs", "add", "--bank", slug, DOCUMENTS)
    people = (f"c{n}@example.com" for n in range(min(customers, CUSTOMERS_AT_ONCE)))
    return product.run("token", "--bank", slug, *people).split()


@dataclass
class Customer:
    server: Server
    token: str
    chance: random.Random
    conversation: str = ""
    turns: int = 0

    def ask(self, policy_share: float = 0.3) -> tuple[bool, float]:
        """Whether it was an account turn, and its milliseconds. Any answer but a reply raises."""
        if self.turns % 20 == 0:
            self.conversation = self.server.call("POST", "/api/v1/conversations", self.token, {})["id"]
        self.turns += 1
        is_account = self.chance.random() >= policy_share
        body = {"text": self.chance.choice(ACCOUNT if is_account else POLICY)}
        path = f"/api/v1/conversations/{self.conversation}/messages"
        milliseconds, reply = timed(lambda: self.server.call("POST", path, self.token, body))
        assert reply["disposition"] != "unavailable", reply
        return is_account, milliseconds


def crowd(server: Server, tokens: list[str]) -> list[Customer]:
    return [Customer(server, token, random.Random(n)) for n, token in enumerate(tokens)]


def under_load(customers: list[Customer], seconds: float, a_second: float | None = None) -> list[tuple[bool, float]]:
    """Each asks without pause, or else questions arrive at random, `a_second` in all, whether or not others wait."""
    end = time.monotonic() + seconds

    def keep_asking(customer: Customer) -> list[tuple[bool, float]]:
        due, turns = time.monotonic(), []
        while (
            due := due + customer.chance.expovariate(a_second / len(customers)) if a_second else time.monotonic()
        ) < end:
            time.sleep(max(0, due - time.monotonic()))
            turns.append(customer.ask())
        return turns

    with ThreadPoolExecutor(len(customers)) as pool:
        return [turn for turns in pool.map(keep_asking, customers) for turn in turns]


def throughput(customers: list[Customer]) -> float:
    milliseconds, turns = timed(lambda: under_load(customers, LOAD_SECONDS))
    return len(turns) / milliseconds * 1000


def load(_: Path) -> None:
    with installation(COUNTERFOIL_LOG_LEVEL="warning") as product:
        tokens = open_bank(product, "load", CUSTOMERS_AT_ONCE)
        with product.serving() as server:
            under_load(customers := crowd(server, tokens), 2)
            one_worker = throughput(customers)
        with product.serving("--workers", "2") as server:
            under_load(customers := crowd(server, tokens), 4)
            alone, together = throughput(customers[:1]), throughput(customers)
            idle = median(customers[0].ask(policy_share=0)[1] for _ in range(200))
            waits = [wait for is_account, wait in under_load(customers, LOAD_SECONDS * 2, together / 2) if is_account]
    slow = quantiles(waits, n=20)[-1]
    print(f"Turns a second, {CUSTOMERS_AT_ONCE} customers on two workers: {together:.0f}, with no error")
    print(f"  {together / alone:.2f}× one customer's {alone:.0f} (bar 1.4)")
    print(f"  {together / one_worker:.2f}× one worker's {one_worker:.0f} (bar 1.4)")
    print(
        f"Account turns at half that: 95th percentile {slow:.0f} ms, {slow / idle:.1f}× the idle {idle:.1f} ms (bar 5)"
    )


def store_conversations(product: Installation, count: int) -> None:
    """Copies a real exchange into that many conversations of other people."""
    product.run("ask", "--bank", "main", "--as", "c0@example.com", ACCOUNT[0])
    with Database(f"sqlite:///{product.home / 'counterfoil.db'}").write() as connection:
        talk, exchange = (connection.execute(select(table)).one()._asdict() for table in (conversations, exchanges))
        now = datetime.now(UTC)
        connection.execute(insert(conversations), [talk | {"id": f"c{n}", "user_id": f"u{n}"} for n in range(count)])
        copies = (
            {"id": f"r{n}", "conversation_id": f"c{n}", "reference": str(n), "created_at": now} for n in range(count)
        )
        connection.execute(insert(exchanges), [exchange | copy for copy in copies])


def scale(_: Path) -> None:
    with installation() as small, installation() as large, installation() as many:
        tokens = []
        for product, customers in ((small, 1_000), (large, 10_000), (many, 1_000)):
            tokens.append(open_bank(product, "main", customers, days=45)[0])
            store_conversations(product, customers * 5)
        with ThreadPoolExecutor(2) as pool:
            others = list(pool.map(lambda n: open_bank(many, f"bank-{n}", 1)[0], range(49)))
        with small.serving() as first, large.serving() as second, many.serving() as third:
            for token in others:
                Customer(third, token, random.Random(0)).ask(policy_share=1)
            askers = [Customer(*pair, random.Random(0)) for pair in zip((first, second, third), tokens, strict=True)]
            rounds = [[asker.ask() for asker in askers] for _ in range(300)]
            memory = megabytes(third)
    for kind, wanted in (("Account", True), ("Policy", False)):
        base, tenfold, banks = (
            median(ms for is_account, ms in turns if is_account is wanted) for turns in zip(*rounds, strict=True)
        )
        print(f"{kind} turn: {base:.1f} ms")
        print(f"  {tenfold / base:.2f}× with ten times the data, {banks / base:.2f}× with 50 banks (bars 1.5)")
    print(f"A worker with 50 banks: {memory:.0f} MB")


def megabytes(server: Server) -> float:
    resident = subprocess.run(["ps", "-o", "rss=", "-p", str(server.process.pid)], capture_output=True, check=True)
    return int(resident.stdout) / 1024


def memory(data: Path) -> None:
    with installation(COUNTERFOIL_LOG_LEVEL="warning") as product:
        tokens = open_bank(product, "large", 4)
        (folder := product.home / "documents").mkdir()
        for number, line in enumerate((data / "tau-banking" / "documents.jsonl").read_text().splitlines()):
            document = json.loads(line)
            (folder / f"{number}.md").write_text(f"# {document['title']}\n\n{document['content']}\n")
        product.run("docs", "add", folder)
        with product.serving() as server, ThreadPoolExecutor(len(tokens)) as pool:
            customers, readings = crowd(server, tokens), []
            for _ in range(10):
                list(pool.map(lambda customer: [customer.ask(policy_share=0.1) for _ in range(500)], customers))
                readings.append(f"{megabytes(server):.0f}")
    print(f"A worker's MB after each 2,000 of 20,000 turns: {', '.join(readings)} (bar 700, and flat)")


PARTS = {part.__name__: part for part in (load, scale, memory)}

if __name__ == "__main__":
    for name in sys.argv[2:] or PARTS:
        PARTS[name](Path(sys.argv[1]))
