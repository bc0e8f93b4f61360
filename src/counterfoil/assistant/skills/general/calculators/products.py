"""Finds the product that someone means among the bank's clauses, with what they require of an applicant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from counterfoil.assistant.skills.general.calculators.thresholds import Measure, Threshold, thresholds_in
from counterfoil.base.patterns import regex
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.search.words import english

Place = tuple[str, ...]
"""A document, then the headings down to one of its sections."""

_GENERAL = "account personal bank product who can apply eligibility requirements opening terms conditions"
_ABOUT_APPLICANTS = regex(
    r"\b(?:eligib|qualify for (?:an?|the|this)|to apply|who can|applicants?|available (?:only )?to)", re.IGNORECASE
)
_ANY_ACCOUNT = regex(r"\b(?:open|hold) an account\b", re.IGNORECASE)
_ACCOUNTS = "account checking savings"


@dataclass(frozen=True, slots=True)
class Product:
    name: str
    clauses: dict[Clause, tuple[Threshold, ...]]
    """Those that set its conditions, in figures or not."""

    @property
    def thresholds(self) -> list[Threshold]:
        return [threshold for stated in self.clauses.values() for threshold in stated]

    def without(self, measure: Measure) -> "Product":
        """Leaves out the clauses that state nothing else, unless they are all there is."""
        kept = {
            clause: stated for clause, stated in self.clauses.items() if {one.measure for one in stated} != {measure}
        }
        return Product(self.name, kept or self.clauses)


class Products:
    def __init__(self, clauses: Sequence[Clause], settings: BankSettings) -> None:
        self._clauses = clauses
        self._settings = settings
        self._general = _terms(f"{_GENERAL} {settings.name}")

    def meant_by(self, words: str) -> list[Product]:
        """By a heading if the words fit one, or else by a clause's own text. Empty if the bank has no such thing."""
        asked = _terms(words)
        headed = self._by_heading(asked)
        found = [product for product in headed if product.clauses] or self._by_text(asked)
        is_account = asked & _terms(_ACCOUNTS) and (found or headed or asked <= self._general)
        if is_account and not any(one.measure == "age" for product in found for one in product.thresholds):
            for_any = [clause for clause in self._clauses if _ANY_ACCOUNT.search(clause.text)]
            found = [self._product(product.name, [*product.clauses, *for_any]) for product in found] or [
                self._product(clause.section, [clause]) for clause in for_any
            ]
        return [product for product in found if product.clauses] or headed

    def _by_heading(self, asked: set[str]) -> list[Product]:
        places: dict[Place, list[Clause]] = defaultdict(list)
        for clause in self._clauses:
            path = (clause.document, *dict.fromkeys((clause.title, *clause.headings)))
            for depth in range(2, len(path) + 1):
                places[path[:depth]].append(clause)
            if len(clause.cells) > 2:  # a table may give each product a row
                places[clause.document, clause.id, clause.cells[0][1]].append(clause)
        terms = {place: _terms(place[-1]) for place in places}
        fit = {place: len(asked & own) for place, own in terms.items() if (asked & own) - self._general}
        most = max(fit.values(), default=0)
        best = [place for place in fit if fit[place] == most]
        # "Loans and cards" gives way to "Cards" beneath it, and "Who can apply for a card" joins that.
        best = [place for place in best if not any(other != place and other[: len(place)] == place for other in best)]
        by_name: dict[frozenset[str], list[Place]] = defaultdict(list)
        for place in best:
            by_name[frozenset(terms[place] - asked - self._general)].append(place)
        exact = by_name.get(frozenset())
        return [
            self._product(same[0][-1], [clause for place in same for clause in places[place]])
            for same in ([exact] if exact else by_name.values())
        ]

    def _by_text(self, asked: set[str]) -> list[Product]:
        """Only clauses that have every one of the words, since a word in passing makes no product."""
        if asked <= self._general:
            return []
        wanted = {term for term in asked - self._general if not term.startswith("@")}
        products = (
            self._product(clause.section, [clause]) for clause in self._clauses if wanted <= _terms(clause.text)
        )
        return [product for product in products if product.thresholds]

    def _product(self, name: str, clauses: Iterable[Clause]) -> Product:
        found = {clause: tuple(thresholds_in(clause, self._settings)) for clause in clauses}
        telling = [
            clause for clause in found if found[clause] or _ABOUT_APPLICANTS.search(f"{clause.section} {clause.text}")
        ]
        return Product(name, {clause: found[clause] for clause in telling})


def _terms(text: str) -> set[str]:
    return set(english().terms(text))
