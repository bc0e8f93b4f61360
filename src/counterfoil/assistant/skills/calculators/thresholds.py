"""Finds a product among the bank's clauses, and reads the thresholds that they state for it, in English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.words import english
from counterfoil.language.amounts import find_amounts

Measure = Literal["age", "income", "score", "deposit", "loan"]

_GENERAL = "account personal bank product"
_CONDITION = re.compile(
    r"\b(?:must|needs?|requir|eligib|qualif|apply|applica|open|available|minimum|maximum|who can|borrow|amounts?\b"
    r"|for (?:customers|people|students|anyone|those|children|ages))"
)
_ABOUT_A_FEE = re.compile(r"\b(?:fees?|charges?|waived?|withdraw\w*)\b")
_YEARS = (
    r"(?<![\d.,$£€])(\d\d?)(?![\d%]|[.,]\d)(?! (?:days?|months?|weeks?|working|business))(?: years?(?: old| of age)?)?"
)
_AGE_CUE = r"(?:aged?s?\b:?|\b(?:be|are|is))"
_PEOPLE = "and|customers|anyone|children|students|people|those"
_AGES = [  # each with what to add to its figures for the youngest and the oldest age allowed
    (re.compile(rf"{_AGE_CUE} (?:between |from )?{_YEARS} ?(?:to|and|through|-|–) ?{_YEARS}"), 0, 0),
    (re.compile(rf"minimum age\D{{0,12}}{_YEARS}"), 0, None),
    (re.compile(rf"{_AGE_CUE} at least {_YEARS}"), 0, None),
    (re.compile(rf"{_YEARS}(?:\+| (?:or|and) (?:over|older|above|up))"), 0, None),
    (re.compile(rf"{_AGE_CUE} (?:over|older than)(?: the age of)? {_YEARS}"), 0, None),
    (re.compile(rf"\bbe {_YEARS}(?<=[a-z])(?! (?:or|and) (?:under|younger))"), 0, None),
    (re.compile(rf"(?:maximum age\D{{0,25}}|no older than ){_YEARS}"), None, 0),
    (re.compile(rf"{_YEARS} (?:or|and) (?:under|younger)"), None, 0),
    (
        re.compile(rf"(?:{_AGE_CUE}|{_PEOPLE}) (?:under|younger than)(?: age| the age of)? {_YEARS}"),
        None,
        -1,
    ),
]
_SCORE = re.compile(r"\bscore\D{0,25}(\d{3})\b")
_INCOME = re.compile(r"\b(?:income|earn\w*|salary)\b")
_DEPOSIT = re.compile(r"\b(?:deposit|open\w*)\b")
_LOAN = re.compile(r"\b(?:borrow|loans?|amounts?)\b")
_CEILING = re.compile(r"(?:\bmaximum\b[^,;]*|\bup to|\bno more than|\d ?(?:to|-|–)|\bbetween \S+ and) ?$")
_FLOOR = re.compile(r"\b(?:minimum|at least|from|between)\b[^,;]*$")
_MONTHLY = re.compile(r"\b(?:monthly|(?:a|per|each) month)\b")


@dataclass(frozen=True, slots=True)
class Threshold:
    measure: Measure
    clause: Clause
    low: Decimal | None = None
    high: Decimal | None = None
    times_a_year: int = 1

    def admits(self, value: Decimal) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


@dataclass(frozen=True, slots=True)
class Product:
    name: str
    thresholds: tuple[Threshold, ...]


def products_for(words: str, clauses: Sequence[Clause], settings: BankSettings) -> list[Product]:
    """Those with thresholds that the words fit best: by a heading if they can, or else by a clause's own text."""
    general = set(english().terms(f"{_GENERAL} {settings.name}"))
    asked = set(english().terms(words))
    places: dict[tuple[str, ...], list[Clause]] = {}
    for clause in clauses:
        path = (clause.document, *dict.fromkeys((clause.title, *clause.headings)))
        for depth in range(2, len(path) + 1):
            places.setdefault(path[:depth], []).append(clause)
    terms = {place: set(english().terms(place[-1])) for place in places}
    fit = {place: len(asked & own) for place, own in terms.items() if (asked & own) - general}
    best = [place for place in fit if fit[place] == max(fit.values())]
    # "Loans and cards" gives way to "Cards" beneath it.
    best = [place for place in best if not any(other != place and other[: len(place)] == place for other in best)]
    products = {place: Product(place[-1], _thresholds(places[place], settings)) for place in best}
    extra = {place: len(terms[place] - asked - general) for place in best if products[place].thresholds}
    if extra:
        return [products[place] for place in extra if extra[place] == min(extra.values()) or 0 not in extra.values()]

    conditional = [clause for clause in clauses if _CONDITION.search(clause.text.casefold())]
    said = {clause: asked.intersection(english().terms(clause.text)) for clause in conditional}
    needed = max(fit.values(), default=1)
    found = [clause for clause in conditional if said[clause] - general and len(said[clause]) >= min(needed, 2)]
    found = [clause for clause in found if _thresholds([clause], settings)]
    most = max((len(said[clause]) for clause in found), default=0)
    return [Product(clause.section, _thresholds([clause], settings)) for clause in found if len(said[clause]) == most]


def _thresholds(clauses: Sequence[Clause], settings: BankSettings) -> tuple[Threshold, ...]:
    found: list[Threshold] = []
    for clause in clauses:
        for sentence in re.split(r"(?<=[.;])\s+(?=[A-Z])", clause.text):
            text = sentence.casefold()
            if _CONDITION.search(f"{clause.section.casefold()} {text}") and not _ABOUT_A_FEE.search(text):
                found += [*_ages(clause, text), *_amounts(clause, sentence, settings)]
                found += [Threshold("score", clause, Decimal(score)) for score in _SCORE.findall(text)]
    return tuple(found)


def _ages(clause: Clause, text: str) -> Iterator[Threshold]:
    low = high = None
    for pattern, to_low, to_high in _AGES:
        if match := pattern.search(text):
            low = low or (None if to_low is None else Decimal(match[1]) + to_low)
            high = high or (None if to_high is None else Decimal(match.groups()[-1]) + to_high)
    if low or high:
        yield Threshold("age", clause, low, high)


def _amounts(clause: Clause, sentence: str, settings: BankSettings) -> Iterator[Threshold]:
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
        yield Threshold(measure, clause, low, high, 12 if measure == "income" and _MONTHLY.search(lead + tail) else 1)
