"""Reads sums of money strictly: digits that may be anything else are left alone, and doubt is reported."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from babel.numbers import get_decimal_symbol

from counterfoil.base.money import decimals_of
from counterfoil.base.patterns import regex
from counterfoil.language.currencies import CurrencyMention, find_currencies
from counterfoil.language.dates import date_spans
from counterfoil.language.folding import END, LETTER, START, before, fold
from counterfoil.language.named_figures import is_called_a_reference
from counterfoil.language.numerals import Numeral, find_numerals
from counterfoil.language.quantities import find_ages, find_last_four, find_percentages


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    currency: str | None
    """None where the text names none."""
    start: int
    end: int
    alternatives: tuple[Decimal, ...] = ()
    """Other values that the same digits may mean. If there are any, ask."""


_CENTS = regex(rf"(?:p| ?(?:¢|cents?|pence|centavos|centimos)){END}")
_MINUS = regex(rf"(?:(?<![{LETTER}\d-])-|{START}(?:minus|negative|menos) )\Z")
_COUNTED = regex(
    r"(?:[ -](?:most|more|new|other|recent|latest|largest|biggest|smallest|separate|different|identical|extra"
    r"|last(?! (?:night|week|month|year|time)\b)|business"
    r"|working|pending|direct|standing|debit|credit|bank|savings|card|atm|cash|free|failed|monthly))"
    r"{0,3}[ -]?(?:(?:second|sec|minute|min|hour|hr|day|night|week|wk|month|mo|mth|year|yr|digit|mile|km|time)s?"
    r"|(?:transaction|payment|purchase|charge|transfer|deposit|withdrawal|debit|order|card|account|statement|fee|item"
    r"|thing|expense|bill|attempt|cheque|check|loan|refund|subscription|instal?lment|merchant|one|adult|kid"
    r"|question|point)s"
    r"|branches|entries|tries|people|children|of (?:them|these|those|my)|[ap]\.?m|o'?clock|in the "
    r"(?:morning|afternoon|evening)"
    rf"|dias?|semanas?|mes|meses|años?|horas?|veces|movimientos|transacciones|pagos|compras|tarjetas|cuentas){END}"
    r"| ?(?:দিন|সপ্তাহ|মাস|বছর|ঘণ্টা|বার|তারিখ|টি|টা(?!কা))"
)
_LABELLED = regex(
    rf"(?:{START}(?:last|latest|top|first|past|next|recent|biggest|largest|ultim[oa]s|option|number|no\.|clause"
    rf"|section|page"
    r"|step|item|line|ref|reference|case|code|zip|near|postcode|score(?: is| of)?|version|iphone|android|half past"
    r"|quarter (?:past|to))"
    r":? |#)\Z"
)
_ACCOUNT_NAME = regex(rf"{START}(?:savings?|saver|checking|current|account|pot|card|cuenta) \Z")
_JOINED_BEFORE = regex(rf"(?:[{LETTER}_@]-?|\d[:/])\Z")
_JOINED_AFTER = regex(rf"[{LETTER}_@]|[:/]\d|-[{LETTER}]")
_VAGUE = regex(rf"{START}(?:few|couple|couple of|several) \Z")
_ENDS_A_SUM = regex(r"$|[.,?]| (?:to|from|into)\b")  # "move a dollar to", but not "a dollar account"
_HOUR = regex(rf"{START}(?:at|after|before|until|later than|earlier than) (?:2[0-3]|1?\d)(?: [0-5]\d)?(?![.,]?\d){END}")
_CLOCK_TIME = regex(
    r"\d\d?(?:[ .]\d\d)? ?(?:[ap]\.?m\b|o'?clock|in the (?:morning|afternoon|evening))|\d\d? past \d\d?"
)


def find_amounts(text: str, locale: str, currency: str) -> list[Amount]:
    r"""`currency` is the bank's own: it settles what "\Z" means, and whether three decimals are likely."""
    folded = fold(text)
    if not (numerals := find_numerals(folded, get_decimal_symbol(locale))):
        return []
    currencies = find_currencies(text, currency)
    by_start, by_end = {c.start: c for c in currencies}, {c.end: c for c in currencies}
    taken = _taken_by_other_numbers(text, folded)
    amounts: list[Amount] = []
    for numeral in numerals:
        read_to = amounts[-1].end if amounts else 0
        if folded[numeral.start].isalpha() and _VAGUE.search(before(folded, numeral.start)):
            continue
        has_its_own_unit = numeral.end + 1 in by_start
        if amounts and not has_its_own_unit and (whole := _with_cents(amounts[-1], numeral, folded, taken)):
            amounts[-1] = whole
            continue
        named = _currency_beside(numeral, folded, by_start, by_end, read_to, numeral.start in taken)
        if cents := _CENTS.match(folded, numeral.end):
            amount = Amount(numeral.value / 100, None, numeral.start, cents.end())
        elif named:
            span = min(named.start, numeral.start), max(named.end, numeral.end)
            amount = Amount(numeral.value, named.value, *span, numeral.alternatives)
        elif numeral.start not in taken and _stands_alone(numeral, folded):
            amount = Amount(numeral.value, None, numeral.start, numeral.end, numeral.alternatives)
        else:
            continue
        if decimals_of(amount.currency or currency) == 3 and re.fullmatch(r"\d+\.\d{3}", str(amount.value)):
            amount = replace(amount, alternatives=())
        amounts.append(_signed(amount, numeral, folded))
    return amounts


def _taken_by_other_numbers(text: str, folded: str) -> set[int]:
    spans = [(m.start, m.end) for find in (find_percentages, find_ages, find_last_four) for m in find(text)]
    spans += date_spans(text) + [time.span() for pattern in (_HOUR, _CLOCK_TIME) for time in pattern.finditer(folded)]
    return {position for start, end in spans for position in range(start, end)}


def _currency_beside(
    numeral: Numeral,
    folded: str,
    by_start: dict[int, CurrencyMention],
    by_end: dict[int, CurrencyMention],
    read_to: int,
    taken: bool,
) -> CurrencyMention | None:
    gap = re.search(r" ?-?\Z", before(folded, numeral.start, 2))
    leading = by_end.get(numeral.start - len(gap[0])) if gap and not folded[numeral.start].isalpha() else None
    if leading and leading.start >= read_to:
        is_a_word = leading.end - leading.start > 3  # "in euros 3 March" names no amount
        if not (is_a_word and taken):
            return leading
    trailing = by_start.get(numeral.end + folded.startswith((" ", "-"), numeral.end))
    if not trailing or _JOINED_BEFORE.search(before(folded, numeral.start, 2)):
        return None
    belongs_to_next = trailing.start > numeral.end and folded[trailing.end : trailing.end + 1].isdigit()
    is_an_article = folded[numeral.start : numeral.end] in ("a", "an") and not _ENDS_A_SUM.match(folded, trailing.end)
    return None if belongs_to_next or is_an_article else trailing


def _stands_alone(numeral: Numeral, folded: str) -> bool:
    """Whether a number with no currency beside it can only be money."""
    lead, written = before(folded, numeral.start), folded[numeral.start : numeral.end]
    if numeral.doubtful or _JOINED_BEFORE.search(lead) or _JOINED_AFTER.match(folded, numeral.end):
        return False
    if written[0].isalpha() and re.search(r"\d-\Z", lead):  # 7-Eleven
        return False
    if re.fullmatch(r"0\d+|401k", written) or (len(written) == 1 and _ACCOUNT_NAME.search(lead)):
        return False
    if _is_a_reference(numeral, folded):
        return False
    is_whole = numeral.value == numeral.value.to_integral_value() and "." not in written
    return not _LABELLED.search(lead) and not (_COUNTED.match(folded, numeral.end) and (is_whole or numeral.value < 50))


def _is_a_reference(numeral: Numeral, folded: str) -> bool:
    """As in "order 55120934" and "invoice 2026-417". A short or round number after those words may be a sum."""
    lead, rest = folded[: numeral.start].rstrip("0123456789-"), folded[numeral.end :].lstrip("0123456789-")
    whole = folded[len(lead) : len(folded) - len(rest)]
    is_long = re.fullmatch(r"[\d-]{8,}|\d{6,}(?<!00)", whole)
    return bool(is_long) and is_called_a_reference(before(lead, len(lead), 64), rest)


def _with_cents(amount: Amount, numeral: Numeral, folded: str, taken: set[int]) -> Amount | None:
    """Joins "12 dollars and 50 cents", and "twelve pounds fifty"."""
    gap = folded[amount.end : numeral.start] if numeral.start - amount.end < 6 else None
    if gap not in (" ", " and ", " con ") or not re.fullmatch(r"\d\d?", str(numeral.value)) or "." in str(amount.value):
        return None
    cents = _CENTS.match(folded, numeral.end)
    in_words = gap == " " and folded[amount.end - 1].isalpha() and amount.currency and numeral.value >= 10
    if not cents and not (in_words and numeral.start not in taken and _stands_alone(numeral, folded)):
        return None
    value = (abs(amount.value) + numeral.value.scaleb(-2)).copy_sign(amount.value)
    return replace(amount, value=value, end=cents.end() if cents else numeral.end)


def _signed(amount: Amount, numeral: Numeral, folded: str) -> Amount:
    minus = _MINUS.search(before(folded, amount.start))
    if not minus and not (amount.start < numeral.start and folded[numeral.start - 1] == "-"):
        return amount
    start = amount.start - len(minus[0]) if minus else amount.start
    return replace(amount, value=-amount.value, start=start, alternatives=tuple(-a for a in amount.alternatives))
