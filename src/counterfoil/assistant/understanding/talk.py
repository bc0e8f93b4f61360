"""Tells "the boiler broke" from "paid with my phone": whether a clause beside a request is only talk.

Talk is set aside. Any other clause is placed with the request, or asked about.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.clauses import (
    VERBS,
    Clause,
    bears_on_a_request,
    beside_the_requests,
    is_a_statement,
    opening,
)
from counterfoil.assistant.understanding.intents import Classifier, Classifiers, read_wordings
from counterfoil.assistant.understanding.stand_ins import gist_of
from counterfoil.base.threads import in_thread

REMARKS = Path(__file__).with_name("remarks")
BEARING = "bearing"
KINDS = (BEARING, "talk", "trouble")
"""A report of trouble changes nothing in the request beside it, so it is set aside too, and read by itself."""

WITH_A_VALUE, BESIDE_A_CHANGE, BESIDE_A_QUESTION, A_REASON = 0.05, 0.35, 0.6, 0.9
"""How likely a clause must be to bear on the request, to be kept with it. docs/figures.md has how often each errs."""


def talk_classifier(classifiers: Classifiers, languages: Sequence[str]) -> Classifier:
    return classifiers.for_examples(read_wordings(REMARKS, KINDS, languages), languages)


async def with_talk_found(classifier: Classifier, utterance: Utterance) -> Utterance:
    if not (clauses := beside_the_requests(utterance)):
        return utterance
    texts = [await gist_of(utterance.part(clause)) for clause in clauses]
    chances = await in_thread(lambda: [dict(classifier.rank(text))[BEARING] for text in texts])
    talk = (clause for clause, chance in zip(clauses, chances, strict=True) if chance < _bar(utterance, clause))
    return replace(utterance, talk=[(clause[0].start, clause[-1].end) for clause in talk])


def _bar(utterance: Utterance, clause: Clause) -> float:
    if opening(clause).has("condition") or (bears_on_a_request(clause) and not is_a_statement(clause)):
        return WITH_A_VALUE
    if utterance.after(clause[-1]).text == "so":
        return A_REASON
    is_a_change = utterance.having(*VERBS) and not utterance.having("sum", "count")
    return BESIDE_A_CHANGE if is_a_change else BESIDE_A_QUESTION
