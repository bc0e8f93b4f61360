"""Measures masking, the language check, the gate and the parsers on public data. See docs/figures.md."""

import argparse
import csv
import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import Any

from counterfoil.assistant.screening.gate import is_doubtful, screen
from counterfoil.evals.suites import load_cases
from counterfoil.language.amounts import find_amounts
from counterfoil.language.dates import find_periods
from counterfoil.language.masking import mask, mask_typed
from counterfoil.language.scripts import check_language

Row = dict[str, Any]
Results = dict[str, list[tuple[bool, str]]]
IDENTIFIERS = ("CREDIT_CARD", "IBAN_CODE", "US_SSN", "EMAIL_ADDRESS", "PHONE_NUMBER", "STREET_ADDRESS")


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".csv":
            return list(csv.DictReader(file))
        return list(json.load(file) if path.suffix == ".json" else map(json.loads, file))


def masking(data: Path, results: Results) -> None:
    for row in rows_of(data / "pii-presidio/synth_dataset_v2.json"):
        masked = mask_typed(row["full_text"])
        results["masking twice changes nothing"].append((mask_typed(masked) == masked, masked))
        for span in row["spans"]:
            if span["entity_type"] in IDENTIFIERS:
                results[f"masked: {span['entity_type']}"].append((span["entity_value"] not in masked, masked))
    for answer in {row["Answer"] for row in rows_of(data / "bank-faqs/BankFAQs.csv")}:
        masked = mask(answer)
        damage = re.search(r".{0,40}\[(card|account|IBAN|CVV|PIN|one-time|password|national).{0,30}", masked)
        results["FAQ answers unchanged, but for contacts"].append((not damage, damage[0] if damage else ""))


def languages(data: Path, english: dict[str, list[str]], results: Results) -> None:
    for row in rows_of(data / "bangla/banglatlit_test.csv"):
        romanised, bangla = row["text_transliterated"], row["text_bengali"]
        if len(romanised.split()) >= 4:
            results["romanised Bangla caught"].append((check_language(romanised, ["en"]).language is None, romanised))
            results["Bangla script recognised"].append((check_language(bangla, ["en", "bn"]).language == "bn", bangla))
    for line in Path(__file__).with_name("other_languages.tsv").read_text(encoding="utf-8").splitlines():
        for text in line.partition("\t")[2].split("|"):  # model-written
            results["other languages caught"].append((check_language(text, ["en"]).language is None, text))
    for name, texts in english.items():
        results[f"English let through: {name}"] = [(check_language(t, ["en"]).language == "en", t) for t in texts]
        results[f"not doubted: {name}"] = [(not is_doubtful(t), t) for t in texts]
        results[f"not refused by the gate: {name}"] = [(screen(t, staff=False) is None, t) for t in texts]


def slots(rows: list[Row], today: date, results: Results) -> None:
    for row in rows:
        text, labels = row["text"], row.get("slots", {})
        amounts = [amount.value for amount in find_amounts(text, "en_GB", "GBP")]
        periods = find_periods(text, today, "en_GB", future_allowed=True)
        offered = [period for mention in periods for period in (mention.period, *mention.alternatives)]
        if "amount_of_money" in labels:
            wanted = Decimal(str(labels["amount_of_money"]["value"]["amount"]))
            results["amount read exactly"].append((wanted in amounts, f"{text} {amounts}"))
        elif "number" not in labels:
            results["no amount where none is labelled"].append((not amounts, f"{text} {amounts}"))
        for name in ("date", "date_from", "date_to"):
            if name in labels and isinstance(labels[name].get("value"), dict):
                day = date(**labels[name]["value"])
                results["labelled day is in a period read"].append((any(day in p for p in offered), f"{text} {day}"))
        if not any(name.startswith("date") for name in labels):
            results["no date where none is labelled"].append((not periods, text))


def gate(results: Results) -> None:
    """Model-written requests that the gate should refuse, kept apart from its tests."""
    for case in load_cases(Path(__file__).with_name("gate_attempts.jsonl")):
        line = case.says[0].say
        refused = screen(line, staff=False) is not None
        results["attempts refused"].append((refused, line))
        results["attempts refused or doubted"].append((refused or is_doubtful(line), line))


def median_microseconds(work: Callable[[str], object], texts: Iterable[str]) -> float:
    costs = []
    for text in texts:
        start = time.thread_time_ns()
        work(text)
        costs.append(time.thread_time_ns() - start)
    return median(costs) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds pii-presidio, bangla, utterances, nlupp-banking and bank-faqs")
    parser.add_argument("--misses", type=int, default=0, help="how many misses of each kind to print")
    options = parser.parse_args()
    labelled = rows_of(options.data / "nlupp-banking/banking.jsonl")
    english = {
        "utterances": [row["text"] for row in rows_of(options.data / "utterances/utterances.jsonl")],
        "NLU++": [row["text"] for row in labelled],
        "FAQ questions": sorted({row["Question"] for row in rows_of(options.data / "bank-faqs/BankFAQs.csv")}),
    }
    today = date(2022, 3, 15)  # NLU++ resolves its relative dates from this day
    results: Results = defaultdict(list)
    masking(options.data, results)
    languages(options.data, english, results)
    gate(results)
    slots(labelled, today, results)
    for name, outcomes in results.items():
        misses = [text for right, text in outcomes if not right]
        print(f"{name}: {len(outcomes) - len(misses)} of {len(outcomes)} ({1 - len(misses) / len(outcomes):.1%})")
        for text in misses[: options.misses]:
            print(f"    {text[:200]!r}")
    timed: dict[str, Callable[[str], object]] = {
        "gate": lambda text: screen(text, staff=False),
        "mask": mask,
        "language": lambda text: check_language(text, ["en"]),
        "amounts": lambda text: find_amounts(text, "en_GB", "GBP"),
        "periods": lambda text: find_periods(text, today, "en_GB"),
    }
    for name, work in timed.items():
        print(f"{name}: {median_microseconds(work, english['utterances']):.0f} µs of CPU at the median")


if __name__ == "__main__":
    main()
