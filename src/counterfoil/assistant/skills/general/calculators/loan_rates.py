"""Finds the yearly rate that the bank publishes for a loan, where there is just one that can apply."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from counterfoil.assistant.skills.general.calculators.thresholds import thresholds_in
from counterfoil.base.patterns import regex
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.words import english
from counterfoil.language.quantities import find_percentages

_YEARLY = regex(r"\b(?:apr\b|p\.a\b|per annum|annual (?:interest|percentage) rate)", re.IGNORECASE)
_NOT_THE_RATE = regex(r"\b(?:fees?|charges?|penal\w+|discount\w*|default|late|margin|plus|prime|base)\b", re.IGNORECASE)


class Published(NamedTuple):
    rate: Decimal
    clause: Clause


def published_rate(clauses: Sequence[Clause], name: str, amount: Decimal, settings: BankSettings) -> Published | None:
    wanted = {term for term in english().terms(f"{name} loan") if not term.startswith("@")}
    found = [
        Published(rate.value, clause)
        for clause in clauses
        if any(wanted <= set(english().terms(heading)) for heading in _names_of(clause))
        and _YEARLY.search(clause.text)
        and not _NOT_THE_RATE.search(clause.text)
        and all(band.admits(amount) for band in thresholds_in(clause, settings) if band.measure == "loan")
        for rate in find_percentages(clause.text)
    ]
    return found[0] if len({published.rate for published in found}) == 1 else None


def _names_of(clause: Clause) -> list[str]:
    return [clause.title, *clause.headings, *(value for _, value in clause.cells[:1])]
