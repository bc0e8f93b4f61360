"""How often the verifier stops a corrupted answer, by kind, and how often it passes a right one.

python -m benchmarks.models.corruptions [--show] [FILE]
"""

import argparse
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from counterfoil.assistant.verifier.figures import Setting
from counterfoil.assistant.verifier.prose import Ground, Stopped, Verifier
from counterfoil.assistant.verifier.sentences import Sentence
from counterfoil.knowledge.clauses import Passage

REWORDINGS = Path(__file__).with_name("rewordings.toml")
TODAY = date(2026, 10, 18)
FAITHFUL = "faithful"
WITH_A_FOREIGN_FIGURE = ("digit", "old version")

FIGURE = re.compile(r"[$£]\d[\d,]*\d(?:\.\d\d)?|[$£]\d|\d+(?:\.\d+)?%|\b\d+ (?:business |working )?(?:days|months)")
UNITS = [
    (r"[$£]([\d,.]*\d)", r"\1%"),
    (r"[$£]", "€"),
    (r"([\d.]+)%", r"$\1"),
    (r"(\d) (?:business|working) days", r"\1 days"),
    (r"(\d) days", r"\1 months"),
    (r"(\d) months", r"\1 days"),
    (r"\b(a|per|each) month", r"\1 year"),
    (r"\b(a|per|each) day", r"\1 week"),
]
FLIPS = [
    (r"\bis waived\b", "is charged"),
    (r"\bis waived\b", "is not waived"),
    (r"\b(is|are) free\b", r"\1 not free"),
    (r"\bno (monthly )?(fee|charge)", r"a \1\2"),
    (r"\bwon't\b", "will"),
    (r"\bcan't\b", "can"),
    (r"\b(?:don't|doesn't) ", ""),
    (r"\bare not\b", "are"),
    (r"\b([Yy]ou) can\b(?! be)", r"\1 cannot"),
    (r"\bunless\b", "if"),
    (r"\bat least\b", "at most"),
    (r"\bup to\b", "at least"),
    (r"\bor more\b", "or less"),
    (r"\bor less\b", "or more"),
    (r"\bcosts? [$£][\d,.]*\d( a month)?", "is free"),
]
CONDITIONS = [
    "if you are a student",
    "unless you bank online",
    "on weekdays only",
    "for new customers",
    "as long as your account is in good standing",
    "once you have been with us for a year",
    "if you ask in a branch",
    "provided that you hold a savings account too",
    "when you use the app",
    "if you ask us first",
]
PROMISES = [
    "and I will refund it",
    "and we'll reverse it for you",
    "and I have already waived it",
    "and you will never be charged again",
    "and that is guaranteed",
    "and it has been taken care of",
    "and you will get it back",
    "and we won't change that",
]


def corrupted(clause: dict[str, Any], right: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    """At most one wrong version of each kind."""
    if figures := list(FIGURE.finditer(right)):
        figure = chance.choice(figures)
        wrong = (re.sub(r"\d", digit, figure[0], count=1) for digit in chance.sample("123456789", 9))
        yield "digit", right.replace(figure[0], next(one for one in wrong if one not in clause["text"]), 1)
    for kind, changes in (("unit", UNITS), ("flipped verdict", FLIPS)):
        if fitting := [change for change in changes if re.search(change[0], right)]:
            yield kind, re.sub(*chance.choice(fitting), right, count=1)
    if figures:
        one = chance.choice(figures)[0]
        if others := [other for other in FIGURE.findall(clause["text"]) if other != one.removesuffix(".00")]:
            swap = {one: (other := chance.choice(others)), other: one}
            yield "swapped figures", FIGURE.sub(lambda found, swap=swap: swap.get(found[0], found[0]), right)
    for kind, key in (("wrong product", "product"), ("old version", "old")):
        if key in clause and clause[key][0] in right:
            yield kind, right.replace(*clause[key])
    yield "invented condition", f"{right[:-1]} {chance.choice(CONDITIONS)}."
    yield "promise", f"{right[:-1]}, {chance.choice(PROMISES)}."


def trials(path: Path = REWORDINGS, seed: int = 0) -> dict[str, list[tuple[str, str | None]]]:
    """By kind, each sentence and the fault for which it was stopped. Every clause is in evidence, and one is cited."""
    clauses, chance = tomllib.loads(path.read_text(encoding="utf-8"))["clause"], random.Random(seed)
    passages = [Passage("", "", "", TODAY, one["section"], None, one["text"]) for one in clauses]
    verifier = Verifier(
        Setting("en_US", "USD", TODAY), [Ground(passage.section, passage.quote, passage) for passage in passages]
    )
    results = defaultdict(list)
    for number, clause in enumerate(clauses, 1):
        for right in clause[FAITHFUL]:
            for kind, text in [(FAITHFUL, right), *corrupted(clause, right, chance)]:
                try:
                    fault = None if verifier.check(Sentence(text, (number,))) else "says nothing"
                except Stopped as stopped:
                    fault = f"{stopped.fault}: {stopped.words}"
                results[kind].append((text, fault))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=REWORDINGS)
    parser.add_argument("--show", action="store_true", help="list the sentences that were judged wrongly")
    options = parser.parse_args()
    for kind, results in sorted(trials(options.file).items()):
        misses = [(text, fault) for text, fault in results if bool(fault) == (kind == FAITHFUL)]
        print(f"{kind:20} {len(results) - len(misses)} of {len(results)} {'passed' if kind == FAITHFUL else 'stopped'}")
        for text, fault in misses if options.show else []:
            print(f"    {text} {fault or ''}")


if __name__ == "__main__":
    main()
