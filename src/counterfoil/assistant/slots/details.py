"""Which of an account's terms, which of a card's limits, or which check a message asks about."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.payments import SIZE
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import QUERY
from counterfoil.banking.staff_writes import LimitKind
from counterfoil.queries.query import Condition

Detail: TypeAlias = Literal["balance", "payment", "statement", "rate", "payoff"]


def _named(utterance: Utterance, table: str) -> tuple[set[str], list[Span]]:
    """The terms are today's, so a period that holds today is placed with them."""
    named = utterance.lexicon.found_in(" ".join(token.text for token in _unnamed(utterance)), table)
    now = [token for token in utterance.having("date") if utterance.scope.today in token.value.period]
    return named, [*utterance.spans(table), *spans_of(() if utterance.having("past") else now)]


async def _details(utterance: Utterance) -> Found[Any] | None:
    named, spans = _named(utterance, "detail")
    if named == {"payoff"}:  # it is all that is owed. Beside another term, "owe" asks for something more
        spans += utterance.spans("owed")
    if costs := _to_be_spared(utterance):
        named = {"statement" if each == "rate" else each for each in named} | {"payment"}
    beside = spans_of(_balance_beside_a_term(utterance))
    terms = (*["balance"] * bool(beside), *sorted(named))
    missed = [] if costs else spans_of(_of_no_recorded_term(utterance, named))
    return Found(terms or None, [*spans, *costs, *beside], missed=missed) if spans or terms or missed else None


def _of_no_recorded_term(utterance: Utterance, named: set[str]) -> Iterator[Token]:
    """The records hold the next payment, the last statement's balance and today's rate, and no other of each."""
    for token in utterance.having("order.earliest", "order.latest", "count"):
        if utterance.after(token, OWN_ACCOUNT).has("detail.payment") and "payoff" not in named:
            yield token
    if not named:
        yield from utterance.having("is.direct_deposit")
    if utterance.saying("payments", "repayments"):
        yield from utterance.saying("total", "sum", "so far")
    if named == {"statement"} and not utterance.having("field.balance", "sum", "owed"):
        yield from utterance.saying("when", "when's", "date", "day")
    if utterance.having("past") and all(token.has("is") for token in utterance.having("detail.rate")):
        yield from utterance.having("is.interest")  # what was charged


async def _limits(utterance: Utterance) -> Found[Any] | None:
    named, spans = _named(utterance, "limit")
    return Found(tuple(sorted(named)) or None, spans) if spans or named else None


def _to_be_spared(utterance: Utterance) -> list[Span]:
    """What to pay "so that it isn't late" is the minimum, and "to avoid interest" the statement balance."""
    first = next((token for token in utterance.tokens if token.has("not", "except") or token.text == "avoid"), None)
    costs = [t for t in utterance.between(first.end) if t.has("fee.late", "is.fee", "is.interest")] if first else []
    return spans_of([first, *costs]) if first and costs and utterance.having("move") else []


def _unnamed(utterance: Utterance) -> list[Token]:
    """ "Statement Savings" is a product, and asks for no statement."""
    return [token for token in utterance.tokens if not token.has("proper")]


def _balance_beside_a_term(utterance: Utterance) -> list[Token]:
    """As in "my balance and when it's due", but not "my statement balance"."""
    parts = [list(part) for _, part in groupby(_unnamed(utterance), lambda token: token.has("and", PAUSE, STOP))]
    without = [part for part in parts if not any(token.has("detail") for token in part)]
    asked = [token for part in without for token in part if token.has("field.balance", "owed")]
    return asked if len(without) < len(parts) else []


async def _payoff_missed(utterance: Utterance) -> Found[None] | None:
    spans = spans_of(token for token in _unnamed(utterance) if token.has("detail.payoff", "detail.statement"))
    if any(token.text.endswith("pay") for token in utterance.tokens):
        spans += spans_of(utterance.saying("off"))
    spans += spans_of(utterance.saying("due", "payment"))
    spans += utterance.spans("is.spending", "topic") if utterance.having("date") else []
    spans += [bill.span for bill in utterance.saying("bill") if utterance.before(bill, "card").has("order.latest")]
    if _balance_beside_a_term(utterance):
        spans += utterance.spans("detail")
    # The balance itself answers "have I enough for 300?" and "is it lower than what's available?".
    is_of_now = all(token.text == "have i" for token in utterance.having("past", "date", "condition", "later"))
    weighing = [*utterance.having("above", "below", "at_least", "than"), *utterance.saying("enough", "afford")]
    taken = spans_of([*weighing, *utterance.having("amount")]) if is_of_now and weighing else []
    taken = taken if utterance.having("question", "modal") else []
    taken += [token.span for token in utterance.having("after") if utterance.after(token).has("is.pending")]
    return Found(None, taken, missed=spans) if spans or taken else None


def _check_numbers(utterance: Utterance) -> list[Token]:
    """A bare number beside the word for a check, or after another such number."""
    found: list[Token] = []
    for token in utterance.tokens:
        leading = utterance.before(token, "numbered", "and", "or", "pause")
        is_placed = leading.has("cheque") or leading in found or utterance.awaiting == "checks"
        if token.text.lstrip("#").isdigit() and is_placed:
            found.append(token)
    return found


async def _checks(utterance: Utterance) -> Found[tuple[str, ...]] | None:
    tokens = _check_numbers(utterance)
    if not tokens and "checks" in utterance.earlier:
        tokens = [token for token in utterance.tokens if token.text.isdigit()]
        if not tokens and SIZE.parse and await SIZE.parse(utterance):
            return Found(())  # another check, known by its amount
    # Its number says which check, so the payee in "has the vet cashed check 12?" narrows nothing.
    payees = [
        token for token in utterance.tokens if token.is_strange and utterance.before(token).has("determiner", "at")
    ]
    spans = [*spans_of([*tokens, *payees]), *utterance.spans("numbered")]
    return Found(tuple(token.text.lstrip("#") for token in tokens), spans) if tokens else None


async def _size_of_a_check(utterance: Utterance) -> Found[Condition] | None:
    numbers = await utterance.once(_checks)
    rest = utterance.part(token for token in utterance.tokens if not (numbers and token.overlaps(numbers.spans)))
    return await SIZE.parse(rest) if SIZE.parse else None


async def _number_or_size(utterance: Utterance) -> Found[str] | None:
    size = await utterance.once(_size_of_a_check)
    written = " ".join(utterance.text[start:end] for start, end in size.spans) if size else ""
    return Found(written.lstrip("0") if written.isdigit() else "") if size else None  # "" ends an earlier one


async def _question(utterance: Utterance) -> Found[str]:
    return Found(utterance.text.strip())


DETAILS: Slot[tuple[Detail, ...]] = Slot(
    "details", tuple[Detail, ...], _details, "Which terms. `payment` has its due date."
)
LIMITS: Slot[tuple[LimitKind, ...]] = Slot("limits", tuple[LimitKind, ...], _limits, "Which daily limits.")
NO_PAYOFF: Slot[None] = Slot("no_payoff", None, _payoff_missed)
"""Leaves "payoff" and "statement" unplaced, so that a balance never passes for either."""
CHECKS: Slot[tuple[str, ...]] = Slot(
    "checks", tuple[Annotated[str, Field(pattern=r"^\d{1,20}$")], ...], _checks, "The checks' numbers."
)
CHECK_SIZE = replace(SIZE, parse=_size_of_a_check)
NUMBER_OR_SIZE: Slot[str] = Slot("number_or_size", str, _number_or_size, "A bare figure.", open_ended=True)
QUESTION: Slot[str] = Slot(QUERY.name, str, _question, open_ended=True)
"""For the documents, where the records have nothing. Unlike `QUERY`, it places no word."""
