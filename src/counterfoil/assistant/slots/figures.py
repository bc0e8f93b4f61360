"""The figures that a customer gives a calculator, or says about themselves."""

from dataclasses import dataclass
from decimal import Decimal

from counterfoil.assistant.slots.filters import words_after, words_before
from counterfoil.assistant.slots.phrases import closing_phrase, find_phrases, has_phrase, opening_phrase
from counterfoil.assistant.slots.slot import Found, Slot, Utterance
from counterfoil.assistant.slots.values import Sum
from counterfoil.banking.loans import HIGHEST_RATE, LONGEST_MONTHS
from counterfoil.language.amounts import Amount, find_amounts
from counterfoil.language.folding import fold
from counterfoil.language.messages import Counted, Percent
from counterfoil.language.numerals import Numeral, find_numerals
from counterfoil.language.quantities import find_ages, find_currencies, find_percentages, find_terms

_TIMES_A_YEAR = {"yearly": 1, "monthly": 12, "weekly": 52}
_LONGEST_IN_YEARS = 40
_SCORES = range(300, 1000)


@dataclass(frozen=True, slots=True)
class Income:
    amount: Decimal
    times_a_year: int | None = None


def months(count: int) -> Counted:
    return Counted("{count} month", "{count} months", count=count)


def _bare_number(utterance: Utterance, slot: str) -> Numeral | None:
    """A number with no unit, in answer to the question about `slot`."""
    numerals = find_numerals(fold(utterance.text)) if utterance.awaiting == slot else []
    if len(numerals) != 1 or find_currencies(utterance.text) or find_percentages(utterance.text):
        return None
    [number] = numerals
    return None if utterance.words_outside([(number.start, number.end)]) else number


def _loan_figure(utterance: Utterance, slot: str) -> Numeral | None:
    """A number with no unit that is too small to be the loan: the rate after "at", or else a change to the term."""
    for number in find_numerals(fold(utterance.text)):
        has_unit = (
            any(rate.start <= number.start < rate.end for rate in find_percentages(utterance.text))
            or any(term.start <= number.start < term.end for term in find_terms(utterance.text))
            or any(one.currency and one.start <= number.start < one.end for one in _amounts(utterance))
        )
        if has_unit or number.value > LONGEST_MONTHS:
            continue
        before = words_before(utterance, number.start)
        is_rate = number.value % 1 or closing_phrase(before, utterance.vocabulary["before_a_rate"])
        if is_rate and number.value <= HIGHEST_RATE:
            if slot == "rate":
                return number
        elif slot == "term" and not utterance.awaiting and {"principal", "term"} <= utterance.earlier.keys():
            return number
    return None


def _amounts(utterance: Utterance) -> list[Amount]:
    if any(_bare_number(utterance, slot) for slot in ("rate", "term", "age")):
        return []
    settings = utterance.scope.bank.settings
    return find_amounts(utterance.text, settings.locale, settings.currency)


def _as_sum(amounts: list[Amount]) -> Found[Sum] | None:
    readings = [Sum(value, amount.currency) for amount in amounts for value in (amount.value, *amount.alternatives)]
    if not readings:
        return None
    first, *others = dict.fromkeys(readings)
    return Found(first, [(amount.start, amount.end) for amount in amounts], others)


async def _principal(utterance: Utterance) -> Found[Sum] | None:
    taken = [number.start for slot in ("rate", "term") if (number := _loan_figure(utterance, slot))]
    amounts = [amount for amount in _amounts(utterance) if amount.start not in taken]
    if len(amounts) > 1:
        amounts = [amount for amount in amounts if not _is_income(utterance, amount)] or amounts
    return _as_sum([amount for amount in amounts if amount.currency] or amounts)


async def _rate(utterance: Utterance) -> Found[Decimal] | None:
    named = list(find_phrases(utterance.words, utterance.vocabulary["rate_words"]))
    if rates := find_percentages(utterance.text):
        return Found(rates[-1].value, [*named, *((rate.start, rate.end) for rate in rates)])
    if free := list(find_phrases(utterance.words, utterance.vocabulary["interest_free"])):
        return Found(Decimal(0), free)
    number = _bare_number(utterance, "rate") or _loan_figure(utterance, "rate")
    return Found(number.value, [(number.start, number.end)]) if number else None


async def _term(utterance: Utterance) -> Found[int] | None:
    if terms := find_terms(utterance.text):
        return Found(terms[-1].value, [(term.start, term.end) for term in terms])
    number = _bare_number(utterance, "term") or _loan_figure(utterance, "term")
    if number is None or number.value % 1:
        return None
    as_years = [int(number.value) * 12] if number.value <= _LONGEST_IN_YEARS else []
    if as_years and isinstance(before := utterance.earlier.get("term"), int):
        nearest = min(int(number.value), *as_years, key=lambda term: abs(term - before))
        return Found(nearest, [(number.start, number.end)])
    return Found(int(number.value), [(number.start, number.end)], as_years)


async def _age(utterance: Utterance) -> Found[int] | None:
    for age in find_ages(utterance.text):
        return Found(age.value, [(age.start, age.end)])
    number = _bare_number(utterance, "age")
    return Found(int(number.value), [(number.start, number.end)]) if number else None


def _times_a_year(utterance: Utterance, amount: Amount) -> int | None:
    after, before = words_after(utterance, amount.end), words_before(utterance, amount.start)[-4:]
    named = [name for name in _TIMES_A_YEAR if opening_phrase(after, utterance.vocabulary[name])]
    named += [name for name in _TIMES_A_YEAR if has_phrase(before, utterance.vocabulary[f"{name}_income"])]
    return _TIMES_A_YEAR[named[0]] if named else None


def _is_income(utterance: Utterance, amount: Amount) -> bool:
    vocabulary = utterance.vocabulary
    near = [*words_before(utterance, amount.start)[-4:], *words_after(utterance, amount.end)[:1]]
    is_a_loan = opening_phrase(words_after(utterance, amount.end), vocabulary["loan_words"])
    is_a_loan = is_a_loan or closing_phrase(words_before(utterance, amount.start), vocabulary["loan_words"])
    return not is_a_loan and (has_phrase(near, vocabulary["income"]) or _times_a_year(utterance, amount) is not None)


async def _income(utterance: Utterance) -> Found[Income] | None:
    for amount in _amounts(utterance):
        if utterance.awaiting == "income" or _is_income(utterance, amount):
            first, *others = (
                Income(value, _times_a_year(utterance, amount)) for value in (amount.value, *amount.alternatives)
            )
            around = [
                span
                for name in ("income", *_TIMES_A_YEAR)
                for span in find_phrases(utterance.words, utterance.vocabulary[name])
            ]
            return Found(first, [(amount.start, amount.end), *around], others)
    return None


async def _score(utterance: Utterance) -> Found[int] | None:
    for number in find_numerals(fold(utterance.text)):
        near = [*words_before(utterance, number.start)[-3:], *words_after(utterance, number.end)[:2]]
        if number.value in _SCORES and has_phrase(near, utterance.vocabulary["score"]):
            return Found(int(number.value), [(number.start, number.end)])
    return None


async def _stake(utterance: Utterance) -> Found[Sum] | None:
    score = await _score(utterance)
    amounts = [] if utterance.awaiting == "income" else _amounts(utterance)
    amounts = [amount for amount in amounts if not (score and amount.value == score.value)]
    return _as_sum([amount for amount in amounts if not _is_income(utterance, amount)][:1])


async def _amount_to_change(utterance: Utterance) -> Found[Sum] | None:
    return _as_sum(_amounts(utterance)[:1])


async def _other_currencies(utterance: Utterance) -> Found[tuple[str, ...]] | None:
    amounts = _amounts(utterance)[:1]
    mentions = find_currencies(utterance.text, utterance.scope.bank.settings.currency)
    others = [found for found in mentions if not any(amount.start <= found.start < amount.end for amount in amounts)]
    codes = [found.value for found in others]
    if len(others) > 1 and closing_phrase(words_before(utterance, others[0].start), utterance.vocabulary["how_many"]):
        codes.reverse()  # "how many yen to the dollar"
    return Found(tuple(dict.fromkeys(codes)), [(found.start, found.end) for found in others]) if others else None


PRINCIPAL: Slot[Sum] = Slot("principal", Sum, _principal, label=lambda amount: amount.value)
RATE: Slot[Decimal] = Slot("rate", Decimal, _rate, label=Percent)
TERM: Slot[int] = Slot("term", int, _term, label=months)
"""In months."""
AGE: Slot[int] = Slot("age", int, _age)
INCOME: Slot[Income] = Slot("income", Income, _income, label=lambda income: income.amount)
SCORE: Slot[int] = Slot("score", int, _score)
STAKE: Slot[Sum] = Slot("stake", Sum, _stake, label=lambda amount: amount.value)
"""What an applicant wants to borrow, or has to deposit."""
TO_CHANGE: Slot[Sum] = Slot("to_change", Sum, _amount_to_change, label=lambda amount: amount.value)
CURRENCIES: Slot[tuple[str, ...]] = Slot("currencies", tuple[str, ...], _other_currencies)
"""Those named apart from the amount's own, the one to change from first."""
