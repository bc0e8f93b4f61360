"""A real `counterfoil serve` in a throwaway home, and banks of any size to put in it."""

import csv
import http.client
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any

COUNTERFOIL = Path(sys.executable).with_name("counterfoil")
TODAY = date(2026, 10, 18)
SHOPS = {"Maple Grocer": "groceries", "Tin Kettle": "restaurants", "Ridge Fuel": "fuel", "City Transit": "transport"}


class Installation:
    def __init__(self, home: Path, program: Path = COUNTERFOIL, **settings: str) -> None:
        self.home = home
        self.program = program
        trial = {"COUNTERFOIL_HOME": str(home), "COUNTERFOIL_TODAY": str(TODAY), "COUNTERFOIL_RATE_LIMIT": "off"}
        self.env = os.environ | trial | settings

    def run(self, *arguments: str | Path) -> str:
        return subprocess.run(
            [self.program, *arguments], env=self.env, check=True, capture_output=True, text=True
        ).stdout

    @contextmanager
    def serving(self, *options: str) -> Iterator["Server"]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with (self.home / "server.log").open("ab") as log:
            command = [self.program, "serve", "--port", str(port), *options]
            process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        try:
            yield Server(process, port)
        finally:
            process.terminate()
            process.wait()


@contextmanager
def installation(program: Path = COUNTERFOIL, **settings: str) -> Iterator[Installation]:
    with tempfile.TemporaryDirectory() as home:
        yield Installation(Path(home), program, **settings)


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self.process = process
        self.port = port
        while True:
            try:
                self.call("GET", "/healthz")
                return
            except ConnectionError:
                if process.poll() is not None:
                    raise RuntimeError("the server did not start") from None
                time.sleep(0.01)

    def call(self, method: str, path: str, token: str = "", body: object = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            answer = json.loads(response.read())
        finally:
            connection.close()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} answered {response.status}: {answer}")
        return answer

    def timed_turn(self, token: str, text: str) -> tuple[float, Any]:
        """The milliseconds that the first message of a new conversation takes, and its reply."""
        conversation = self.call("POST", "/api/v1/conversations", token, {})["id"]
        return timed(lambda: self.call("POST", f"/api/v1/conversations/{conversation}/messages", token, {"text": text}))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return (time.perf_counter() - start) * 1000, result


def write_bank(folder: Path, slug: str, *, customers: int, days: int, a_day: int = 2) -> Path:
    """Each customer, `c0@example.com` and so on, has two accounts and `a_day` purchases on each of the last `days`."""
    folder.mkdir(parents=True)
    (folder / "bank.toml").write_text(f'slug = "{slug}"\nname = "Benchmark Bank"\ncore = "built-in"\n')
    chance, opened = random.Random(0), TODAY - timedelta(days=days)
    people = range(customers)
    purchases = (
        (
            f"T{n}-{day}-{k}",
            f"checking{n}",
            TODAY - timedelta(days=day),
            -chance.randrange(100, 6000) / 100,
            "purchase",
            *shop,
        )
        for n in people
        for day in range(days)
        for k, shop in enumerate(chance.choices(list(SHOPS.items()), k=a_day))
    )
    accounts = (
        (f"{kind}{n}", f"c{n}@example.com", kind, kind.title(), f"{place}{n:08}", "active", opened, 900_000)
        for n in people
        for place, kind in enumerate(("checking", "savings"), 1)
    )
    for name, columns, rows in (
        ("users", "email name role", ((f"c{n}@example.com", f"Customer {n}", "customer") for n in people)),
        ("accounts", "id owner kind product number status opened opening_balance", accounts),
        ("transactions", "id account date amount kind merchant category", purchases),
    ):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([columns.split(), *rows])
    return folder
