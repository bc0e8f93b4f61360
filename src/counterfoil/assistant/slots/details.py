"""Which of an account's terms, which of a card's limits, or which check a message asks about."""

from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from counterfoil.assistant.slots.payments import SIZE
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import QUERY
from counterfoil.banking.staff_writes import LimitKind
from counterfoil.queries.query import Condition

Detail: TypeAlias = Literal["balance", "payment", "statement", "rate", "payoff"]


def _some_of(table: str, kind: Any, about: str) -> Slot[Any]:
    async def parse(utterance: Utterance) -> Found[tuple[str, ...]] | None:
        named = utterance.lexicon.found_in(" ".join(token.text for token in _unnamed(utterance)), table)
        # A payoff is all that is owed. Beside another term, "owe" asks for something more.
        spans = utterance.spans(table, *["owed"] * (set(named) == {"payoff"}))
        beside = spans_of(_balance_beside_a_term(utterance) if table == "detail" else ())
        now = [token for token in utterance.having("date") if utterance.scope.today in token.value.period]
        spans += [] if utterance.having("past") else spans_of(now)  # the terms are today's
        if table == "limit":  # "the most I can spend", "can I take out 600?"
            spans += utterance.spans("order.largest", *["amount"] * bool(utterance.having("modal")))
        elif costs := _to_be_spared(utterance):
            named = {"statement" if each == "rate" else each for each in named} | {"payment"}
            spans += costs
        elif utterance.saying("due", "paid off"):  # "how many days until it's due?"
            spans += utterance.spans("until", "before", "count", "group.day")
        terms = (*["balance"] * bool(beside), *sorted(named))
        return Found(terms or None, [*spans, *beside]) if spans or terms else None

    return Slot(f"{table}s", kind, parse, about)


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
    leading = [token for token in utterance.tokens if tokens and token.start < tokens[0].start]
    payees = [token for token in leading if utterance.before(token).has("determiner")][:1]
    payees = [token for token in payees if not (token.has(*VALUES) or utterance.after(token).text in ("of", "for"))]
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


DETAILS: Slot[tuple[Detail, ...]] = _some_of("detail", tuple[Detail, ...], "Which terms. `payment` has its due date.")
LIMITS: Slot[tuple[LimitKind, ...]] = _some_of("limit", tuple[LimitKind, ...], "Which daily limits.")
NO_PAYOFF: Slot[None] = Slot("no_payoff", None, _payoff_missed)
"""Leaves "payoff" and "statement" unplaced, so that a balance never passes for either."""
CHECKS: Slot[tuple[str, ...]] = Slot(
    "checks", tuple[Annotated[str, Field(pattern=r"^\d{1,20}$")], ...], _checks, "The checks' numbers."
)
CHECK_SIZE = replace(SIZE, parse=_size_of_a_check)
NUMBER_OR_SIZE: Slot[str] = Slot("number_or_size", str, _number_or_size, "A bare figure.", open_ended=True)
QUESTION: Slot[str] = Slot(QUERY.name, str, _question, open_ended=True)
"""For the documents, where the records have nothing. Unlike `QUERY`, it places no word."""
