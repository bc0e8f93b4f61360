"""Tells "the boiler broke" from "paid with my phone": whether a clause beside a request is only talk.

Talk is set aside. Any other clause is placed with the request, or asked about.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.clauses import VERBS, Clause, beside_the_requests, works_on_a_request
from counterfoil.assistant.understanding.intents import Classifiers, read_wordings
from counterfoil.assistant.understanding.mood import UNREAL
from counterfoil.assistant.understanding.stand_ins import gist_of
from counterfoil.base.threads import in_thread

REMARKS = Path(__file__).with_name("remarks")
BEARING = "bearing"
KINDS = (BEARING, "talk", "trouble")
"""A report of trouble changes nothing in the request beside it, so it is set aside too, and read by itself."""

LIKELY_TO_BEAR, BESIDE_A_CHANGE, AFTERWARDS, BEFOREHAND = 0.05, 0.35, 0.6, 0.85
"""How likely a clause must be to bear on the request, to be kept with it. docs/figures.md has how often each errs."""
_MOST_CLAUSES = 24  # each costs an embedding


class TalkFinder:
    def __init__(self, classifiers: Classifiers, languages: Sequence[str]) -> None:
        self._classifier = classifiers.for_examples(read_wordings(REMARKS, KINDS, languages), languages)
        self._is_english = all(tag.startswith("en") for tag in languages)

    async def with_talk_found(self, utterance: Utterance) -> Utterance:
        before, after = beside_the_requests(utterance)
        talk = [
            (clause[0].start, clause[-1].end)
            for clause in (*before, *after)[:_MOST_CLAUSES]
            if await self.is_talk(utterance, clause, comes_first=clause in before)
        ]
        return replace(utterance, talk=talk) if talk else utterance

    async def is_talk(self, message: Utterance, clause: Clause, *, comes_first: bool) -> bool:
        """The examples and the bars are for English, so in another language it must be sure."""
        guesses = await in_thread(self._classifier.rank, await gist_of(message.part(clause)))
        bar = _bar(message, clause, comes_first=comes_first)
        if not self._is_english:
            bar = min(bar, BESIDE_A_CHANGE if comes_first else LIKELY_TO_BEAR)
        return dict(guesses)[BEARING] < bar


def _bar(message: Utterance, clause: Clause, *, comes_first: bool) -> float:
    """People tell their story first, and narrow a request or take it back afterwards."""
    is_a_change = message.having(*VERBS) and not message.having("sum", "count")
    if works_on_a_request(clause) or (is_a_change and not comes_first and clause[0].text in ("not", "never")):
        return LIKELY_TO_BEAR
    is_unreal = message.scope.customer_id and any(token.has(*UNREAL) for token in clause)  # staff pass wishes on
    if is_a_change and (is_unreal or not comes_first):
        return BESIDE_A_CHANGE
    return BEFOREHAND if comes_first else AFTERWARDS
