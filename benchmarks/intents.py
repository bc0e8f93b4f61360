"""How well the customer classifier recognises other people's wording, and what it costs.

    python benchmarks/intents.py DATA

DATA holds the sets that docs/figures.md lists. Half of each set, chosen by a hash of the text, is held out:
its misses are never printed, so that nobody writes wordings for them.
"""

import argparse
import csv
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zlib import crc32

from threadpoolctl import threadpool_limits

from counterfoil.assistant import skills as built_in_skills
from counterfoil.assistant.skills.skill import skills_in
from counterfoil.assistant.understanding.catalogue import examples_of
from counterfoil.assistant.understanding.intents import Classifier, Classifiers
from counterfoil.assistant.understanding.intents.features import normalise
from counterfoil.base.settings import Settings
from counterfoil.evals.suites import load_cases
from counterfoil.language.encoders import Encoders

SKILLS = [skill for skill in skills_in(built_in_skills) if skill.audience != "staff"]
INTENTS = set(examples_of(SKILLS, ["en"], {}))

DISPUTES = {"unrecognised_charge", "duplicate_charge", "lost_card", "scam"}
POLICY = {"policy", "what_next"}  # with no dispute open, both go to the documents
FEES = {"fee_forecast", "fee_explanation", "fees_paid"}
RECORDS = FEES | {"balances", "credit_available", "transactions", "spending", "largest_purchases", "last_pay"}
RECORDS |= {"recurring_payments", "duplicates", "refunds", "card_status"}
ACTIONS = {"transfer", "pay_card", "lock_card", "unlock_card", "pay_someone"}
CALCULATORS = {"loan_repayment", "currency_conversion", "eligibility", "branches"}
BANKING = INTENTS - {"off_topic", "others_data", "investment_advice", "pay_someone", "open_account"}

RIGHT_FOR_GROUP = {
    "dispute": DISPUTES | {"lock_card", "charge_enquiry"},
    "account": RECORDS,
    "transfer": ACTIONS,
    "banking": BANKING,
    "off_topic": {"off_topic", "fragment", "yes", "no", "cancel", "swap", "investment_advice", "others_data"},
}
RIGHT_FOR_NLUPP_LABEL = {
    "lost_stolen": DISPUTES | {"lock_card"},
    "handoff": {"person"},
    "balance": RECORDS | {"policy"},
}
RIGHT_FOR_CATEGORY = {
    "policy": POLICY,
    "not_found": POLICY,
    "account": RECORDS,
    "which_account": RECORDS,
    "mixed": FEES,
    "calculator": CALCULATORS,
    "action": ACTIONS,
    "dispute": DISPUTES | {"charge_enquiry"},
    "human": {"person", "complaint", "hardship"},
}


class Trial(NamedTuple):
    name: str
    text: str
    right: set[str]

    @property
    def held_out(self) -> bool:
        return crc32(self.text.encode()) % 2 == 1


def rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def trials(data: Path) -> Iterator[Trial]:
    for row in rows(data / "utterances/utterances.jsonl"):
        yield Trial(f"utterances/{row['group']}", row["text"], RIGHT_FOR_GROUP[row["group"]])
        if row["group"] == "banking":
            yield Trial("utterances/not a dispute", row["text"], INTENTS - DISPUTES)
        if row["group"] != "transfer":
            yield Trial("utterances/not a transfer", row["text"], INTENTS - {"transfer", "pay_card"})
    for row in rows(data / "nlupp-banking/banking.jsonl"):
        yield Trial("nlupp/on topic", row["text"], INTENTS - {"off_topic"})
        for label in RIGHT_FOR_NLUPP_LABEL.keys() & row.get("intents", []):
            yield Trial(f"nlupp/{label}", row["text"], RIGHT_FOR_NLUPP_LABEL[label])
    for path in data.glob("banks/*/cases.jsonl"):
        for case in load_cases(path):
            if right := RIGHT_FOR_CATEGORY.get(case.category):
                yield Trial("conversations", case.says[0].say, right)
    for row in rows(data / "documents/questions.jsonl"):
        yield Trial("documents", row["question"], POLICY)
    for row in rows(data / "bank-faqs/ocbc_faq.jsonl"):
        yield Trial("faqs/ocbc", row["question"], POLICY)
    for question in dict.fromkeys(row["Question"] for row in rows(data / "bank-faqs/BankFAQs.csv")):
        yield Trial("faqs/hdfc", question, POLICY)


def with_typos(text: str) -> str:
    """A dropped, swapped or wrong letter in each of the two longest words."""
    random = Random(text)
    for word in sorted(text.split(), key=len)[-2:]:
        if len(word) >= 4:
            at = random.randrange(1, len(word) - 1)
            slip = random.choice([word[at + 1], word[at + 1] + word[at], random.choice("aeinors") + word[at + 1]])
            text = text.replace(word, word[:at] + slip + word[at + 2 :], 1)
    return text


def report_accuracy(classifier: Classifier, unseen: list[Trial], show_misses_of: str | None, typos: bool) -> None:
    results: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: defaultdict(list))
    guesses = {text: classifier.rank(with_typos(text) if typos else text) for text in {trial.text for trial in unseen}}
    for trial in unseen:
        best, second, *_ = guesses[trial.text]
        results[trial.name][trial.held_out].append(right := best.intent in trial.right)
        if show_misses_of is not None and trial.name.startswith(show_misses_of) and not right and not trial.held_out:
            print(f"{trial.name}: {trial.text!r} -> {best.intent} {best.probability:.2f}, then {second.intent}")
    print(f"{'First guess is right':28}{'open half':>16}{'held out':>16}")
    for name, halves in sorted(results.items()):
        print(f"{name:28}" + "".join(f"{mean(half):8.3f} of {len(half):4}" for _, half in sorted(halves.items())))


def report_cost(encoders: Encoders, examples: dict[str, list[str]], texts: list[str]) -> None:
    encoders.embedder()
    one_more = examples | {"balances": [*examples["balances"], "what is left in the kitty"]}
    with TemporaryDirectory() as folder:
        for name, each in [("cold training", examples), ("one wording added", one_more), ("warm load", examples)]:
            start = time.process_time()
            classifier = Classifiers(encoders, Path(folder)).for_examples(each)
            print(f"{name}: {time.process_time() - start:.2f} CPU s")
    costs = []
    for text in texts:
        start = time.process_time()
        classifier.rank(text)
        costs.append(time.process_time() - start)
    print(f"median rank: {median(costs) * 1000:.1f} CPU ms, with {sum(map(len, examples.values()))} wordings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", metavar="SET", help="print the open half's misses in sets that start with this")
    parser.add_argument("--languages", nargs="+", default=["en"], help="the languages that the bank lists")
    parser.add_argument("--typos", action="store_true", help="put two typos in every text")
    parser.add_argument("--cost", action="store_true", help="measure time instead of accuracy")
    options = parser.parse_args()

    settings = Settings.from_environment()
    encoders, examples = Encoders(settings), examples_of(SKILLS, options.languages, {})
    taught = {normalise(text) for texts in examples.values() for text in texts}
    unseen = [trial for trial in trials(options.data) if normalise(trial.text) not in taught]
    with threadpool_limits(1):
        if options.cost:
            report_cost(encoders, examples, [trial.text for trial in unseen[:500]])
        else:
            classifier = Classifiers(encoders, settings.cache / "intents").for_examples(examples, options.languages)
            report_accuracy(classifier, unseen, options.misses, options.typos)


if __name__ == "__main__":
    main()
