"""Reads the ages, incomes and amounts that a clause in English sets as conditions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from counterfoil.base.patterns import regex
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.language.amounts import find_amounts

Measure = Literal["age", "income", "score", "deposit", "loan"]

_CONDITION = regex(
    r"\b(?:must|needs?|requir|eligib|qualif|apply|applica|open|available|minimum|maximum|who can|borrow|amounts?\b"
    r"|for (?:customers|people|students|anyone|those|children|ages))"
)
_ABOUT_A_FEE = regex(r"\b(?:fees?|charges?|waived?|withdraw\w*)\b")
_YEARS = (
    r"(?<![\d.,$£€])(\d\d?)(?![\d%]|[.,]\d)(?! (?:days?|months?|weeks?|working|business))(?: years?(?: old| of age)?)?"
)
_AGE_CUE = r"(?:aged?s?\b:?|\b(?:be|are|is))"
_PEOPLE = "and|customers|anyone|children|students|people|those"
_AGES = [  # each with what to add to its figures for the youngest and the oldest age allowed
    (regex(rf"{_AGE_CUE} (?:between |from )?{_YEARS} ?(?:to|and|through|-|–) ?{_YEARS}"), 0, 0),
    (regex(rf"minimum age\D{{0,12}}{_YEARS}"), 0, None),
    (regex(rf"{_AGE_CUE} at least {_YEARS}"), 0, None),
    (regex(rf"{_YEARS}(?:\+| (?:or|and) (?:over|older|above|up))"), 0, None),
    (regex(rf"{_AGE_CUE} (?:over|older than)(?: the age of)? {_YEARS}"), 0, None),
    (regex(rf"\bbe {_YEARS}(?<=[a-z])(?! (?:or|and) (?:under|younger))"), 0, None),
    (regex(rf"(?:maximum age\D{{0,25}}|no older than ){_YEARS}"), None, 0),
    (regex(rf"{_YEARS} (?:or|and) (?:under|younger)"), None, 0),
    (regex(rf"(?:{_AGE_CUE}|{_PEOPLE}) (?:under|younger than)(?: age| the age of)? {_YEARS}"), None, -1),
]
_OF_A_PERSON = regex(r"\b(?:you|aged?s?\b|applicant|customer|holder|borrower|member|student|anyone|people|child)")
_SCORE = regex(r"\bscore\D{0,25}(\d{3})\b")
_INCOME = regex(r"\b(?:income|earn\w*|salary)\b")
_DEPOSIT = regex(r"\b(?:deposit|open\w*)\b")
_LOAN = regex(r"\b(?:borrow|loans?|amounts?)\b")
_CEILING = regex(r"(?:\bmaximum\b[^,;]*|\bup to|\bno more than|\d ?(?:to|-|–)|\bbetween \S+ and) ?$")
_FLOOR = regex(r"\b(?:minimum|at least|from|between)\b[^,;]*$")
_ONE_FOR_EACH = regex(r"\d for .+\d for ")  # an amount for each of several products
_MONTHLY = regex(r"\b(?:monthly|(?:a|per|each) month)\b")


@dataclass(frozen=True, slots=True)
class Threshold:
    measure: Measure
    low: Decimal | None = None
    high: Decimal | None = None
    times_a_year: int = 1

    def admits(self, value: Decimal) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


def thresholds_in(clause: Clause, settings: BankSettings) -> Iterator[Threshold]:
    cells = [f"{column}: {value}" for column, value in clause.cells]
    # With two columns, the first cell says what the second is. With more, each column does.
    for stretch in cells if len(cells) > 2 else [clause.text]:
        for sentence in re.split(r"(?<=[.;])\s+(?=[A-Z])", stretch):
            text = sentence.casefold()
            if _CONDITION.search(f"{clause.section.casefold()} {text}") and not _ABOUT_A_FEE.search(text):
                yield from _ages(text) if _OF_A_PERSON.search(text) else ()
                yield from (Threshold("score", Decimal(score)) for score in _SCORE.findall(text))
                if not _ONE_FOR_EACH.search(text):
                    yield from _amounts(sentence, settings)


def _ages(text: str) -> Iterator[Threshold]:
    low = high = None
    for pattern, to_low, to_high in _AGES:
        if match := pattern.search(text):
            low = low or (None if to_low is None else Decimal(match[1]) + to_low)
            high = high or (None if to_high is None else Decimal(match.groups()[-1]) + to_high)
    if low or high:
        yield Threshold("age", low, high)


def _amounts(sentence: str, settings: BankSettings) -> Iterator[Threshold]:
    amounts = [amount for amount in find_amounts(sentence, settings.locale, settings.currency) if amount.currency]
    text = sentence.lower()
    measure: Measure | None = None
    for place, amount in enumerate(amounts):
        lead = text[amounts[place - 1].end if place else 0 : amount.start]
        tail = re.split(r"[,;]| and ", text[amount.end : amount.end + 30])[0]
        is_range = re.match(r" ?(?:to|-|–) ?\W?\d", tail)
        ceiling = _CEILING.search(text[max(amount.start - 60, 0) : amount.start]) and "minimum" not in lead[-30:]
        if _INCOME.search(lead + tail):
            measure = "income"
        elif _LOAN.search(lead) and (ceiling or is_range or _FLOOR.search(lead)) and not _DEPOSIT.search(text):
            measure = "loan"
        elif _DEPOSIT.search(lead + tail) and "direct deposit" not in text:
            measure = "deposit"
        elif not (ceiling and measure):
            continue
        low, high = (None, amount.value) if ceiling else (amount.value, None)
        yield Threshold(measure, low, high, 12 if measure == "income" and _MONTHLY.search(lead + tail) else 1)
