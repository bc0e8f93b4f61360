"""How long a warm start takes on the clock, beside that of another release if its executable is given.

python benchmarks/start.py [OTHER_COUNTERFOIL]
"""

import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from account_turns import QUESTIONS as ACCOUNT
from harness import COUNTERFOIL, Installation, installation, timed
from service import POLICY, open_bank

from counterfoil.base.settings import Settings

ROUNDS = 9


def one_round(product: Installation, token: str) -> dict[str, float]:
    """In seconds. A command's time includes its exit."""
    commands = {
        "--help": ["--help"],
        "ask, of the documents": ["ask", POLICY[0]],
        "ask, of an account": ["ask", "--as", "c0@example.com", ACCOUNT[0]],
    }
    seconds = {name: timed(lambda words=words: product.run(*words))[0] / 1000 for name, words in commands.items()}
    began = time.perf_counter()
    with product.serving() as server:
        seconds["serve, until healthy"] = time.perf_counter() - began
        server.timed_turn(token, ACCOUNT[0])
        seconds["serve, until a first reply"] = time.perf_counter() - began
    return seconds


def main(programs: list[Path]) -> None:
    with ExitStack() as stack:
        products = []
        for program in programs:
            cache = Path(stack.enter_context(TemporaryDirectory()))
            (cache / "models").symlink_to(Settings().cache / "models")
            # Each runs from bytecode, however it was installed.
            bytecode = {"PYTHONPYCACHEPREFIX": str(cache / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
            product = stack.enter_context(installation(program, COUNTERFOIL_CACHE=str(cache), **bytecode))
            products.append((product, open_bank(product, "start", 10)[0]))
        _warming, *rounds = ([one_round(*each) for each in products] for _ in range(1 + ROUNDS))
    for name in rounds[0][0]:
        ours, *others = (median(each[name] for each in of_one) for of_one in zip(*rounds, strict=True))
        print(
            f"{name}: {ours:.2f} s", *(f"{ours / other:.2f}× the other's {other:.2f} s" for other in others), sep=", "
        )


if __name__ == "__main__":
    (Settings().cache / "models").mkdir(parents=True, exist_ok=True)
    main([COUNTERFOIL, *map(Path, sys.argv[1:])])
