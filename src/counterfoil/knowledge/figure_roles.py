"""What each figure of a clause is given for, going by the English words beside it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeAlias

from counterfoil.base.patterns import regex
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.figures import without_numbering
from counterfoil.language.amounts import find_amounts
from counterfoil.language.folding import fold
from counterfoil.language.numerals import find_numerals
from counterfoil.language.quantities import find_percentages

Role: TypeAlias = Literal["fee", "minimum", "average", "deposits", "purchases", "age", "free"]

_THRESHOLDS: set[Role] = {"minimum", "average", "deposits", "purchases"}
_OF_MONEY: dict[Role, str] = {
    "fee": r"fees?|charge[sd]?|costs?|price|deduct\w*|pay(?! in)",
    "minimum": r"balances?|keep|hold|maintain|on deposit|in deposit accounts",
    "average": r"average|(?<!minimum daily )(?<!lowest )balances?|keep|hold|maintain|on deposit|in deposit accounts",
    "deposits": r"deposit\w*|pa(?:y|id|ying) in|credit(?:s|ed)|salary|pension|payroll|income|fund(?:ed|ing)?",
    "purchases": r"purchases?|transactions?|spend\w*",
}
_OF_COUNTS: dict[Role, str] = {
    "purchases": r"purchases?|transactions?|payments?|card|times",
    "age": r"aged?|years?|under|older|younger|birthday",
    "free": r"first|free|withdrawals?|transfers?|transactions?|purchases?|payments?|debits?",
}

_NO_FEE = regex(r"\b(?:free|nil|no (?:\w+ ){0,3}(?:fee|charge))")
_WAIVING = regex(
    r"\b(?:waive|avoid|no)s? (?:\w+ ){0,5}?(?:fee|charge)s?\b(?! (?:of|is) $| \($)"
    r"|\b(?:fee|charge)s? (?:is |are |\w+ be )?waive[dr]s?\b"
)
_WAIVED = regex(r"\bwaive[dr]|\bto (?:waive|avoid) it\b|\b(?:if|when|unless) $")
_IS_A_BOUND = regex(r"\b(?:below|under|above|over|at least|(?:less|more) than|waived (?:by|with)) @|@ or more\b")
_ITS_WORDS = regex(
    r"(?: or more)?(?: (?!(?:and|or|if|when|unless|with|for|from|to|is|are|but|on|by|which|that)\b)[a-z-]+){0,6}"
)


@dataclass(frozen=True, slots=True)
class Stated:
    value: Decimal
    is_money: bool
    roles: frozenset[Role]
    """Empty where the words don't tell."""
    words: str
    clause: Clause


def stated_in(clause: Clause, settings: BankSettings) -> list[Stated]:
    """A bare figure may be money or a count. "12 months" and "12%" are never money, and "$12" is never a count."""
    text = without_numbering(clause.text_with_notes, clause.number)
    folded, amounts = fold(text), find_amounts(text, settings.locale, settings.currency)
    not_counts = [(one.start, one.end) for one in amounts if one.currency]
    not_counts += [(one.start, one.end) for one in find_percentages(text)]
    money = [(one.start, one.end, abs(one.value)) for one in amounts if one.currency in (None, settings.currency)]
    counts = [
        (one.start, one.end, one.value)
        for one in find_numerals(folded)
        if not any(start <= one.start < end for start, end in not_counts)
    ]
    stated = [Stated(Decimal(0), True, frozenset(), found[0], clause) for found in _NO_FEE.finditer(folded)]
    figures = [(*one, _OF_MONEY) for one in money] + [(*one, _OF_COUNTS) for one in counts]
    taken = {-1: 0}  # by each figure's start, where its own words end
    for start, end, value, cues in sorted(figures, key=lambda figure: figure[0]):
        earliest = max(until for since, until in taken.items() if since < start)
        since = _start_of_phrase(folded, min(earliest, start), start)
        after = found[0] if (found := _ITS_WORDS.match(folded, end)) else ""
        words = " ".join(text[since : end + len(after)].split()[-14:]).lstrip(",;) ")
        roles = frozenset(_roles(folded[since:start], after, cues))
        stated.append(Stated(value, cues is _OF_MONEY, roles, words, clause))
        taken[start] = end + len(after) * bool(_roles("", after, cues))
    return stated


def _start_of_phrase(folded: str, earliest: int, figure: int) -> int:
    """A label, as in "Fee, each month: $9", counts whole."""
    ends = r"[.!?] " if folded[:figure].rstrip().endswith(":") else r"[.!?;,] "
    return max((found.end() for found in re.compile(ends).finditer(folded, earliest, figure)), default=earliest)


def _roles(before: str, after: str, cues: dict[Role, str]) -> set[Role]:
    before = _WAIVING.sub("waived", re.sub(r"\([^()]*\)", "", before))
    words = f"{before}@{_WAIVING.sub('waived', after)}"
    roles = {role for role, cue in cues.items() if re.search(rf"\b(?:{cue})\b", words)}
    if cues is not _OF_MONEY:
        return roles
    if "average" in words and not re.search(r"\bor average|average (?:\w+ ){0,2}or\b", words):
        roles.discard("minimum")
    if _IS_A_BOUND.search(words):
        return roles - {"fee"} or _THRESHOLDS
    return roles or (_THRESHOLDS if _WAIVED.search(before) else set())
