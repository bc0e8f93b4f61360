"""Reads what a query works out: a count, a sum or an average, in which groups, in what order, and how many."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast

from counterfoil.assistant.slots.operators import operator_before
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import GLUE, PAUSE, STOP, Span, Token, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.queries.edits import Edit
from counterfoil.queries.query import Aggregate, Order
from counterfoil.queries.subjects import SPANS, Subject

FEW = 5
_NOT_FOR_A_LIST = ("tell me", "give me", "get me", "let me know", "any", "see", "when", "when's")
_ADJECTIVES = ("big", "large", "main")
_OF_MONEY = ("how much", "sum", "add up", "adds up", "come to", "comes to")
_ONWARD = ("more", "next page", "continue", "keep going")
_BREAKDOWNS = ("breakdown", "break", "broken down", "break down", "split")
_BEFORE_A_GROUP = ("determiner", "number", "distinct", "name", "card", "is.spending", "noun.accounts", "field.expires")

_AGGREGATES: tuple[Aggregate, ...] = ("average", "count", "sum")


@dataclass
class Shape:
    edit: Edit = field(default_factory=Edit)
    spans: list[Span] = field(default_factory=list)
    missed: list[Span] = field(default_factory=list)

    def take(self, *tokens: Token, **changes: object) -> None:
        self.spans += [token.span for token in tokens]
        self.edit = replace(self.edit, **changes)  # type: ignore[arg-type]


async def _is_counted(utterance: Utterance) -> Found[bool] | None:
    shape = Shape()
    _limit(utterance, shape)
    return Found(True) if shape.edit.limit else None


COUNTED: Slot[bool] = Slot("counted", bool, _is_counted)
"""The message says how many, as "my last five" does and "my latest" doesn't."""


def read_shape(utterance: Utterance, subject: Subject) -> Shape:
    shape = Shape()
    _order(utterance, shape)
    _group(utterance, subject, shape)
    _limit(utterance, shape)
    _aggregate(utterance, subject, shape)
    for token in utterance.outside(shape.spans):
        following = utterance.after(token, "talk", "determiner")
        is_alone = not utterance.outside([token.span]) or token.text not in ("more", "less")
        is_taken_off = token.has("removing") and utterance.after(token).has("name")
        if token.has("rest") and is_alone and not following.has("amount"):
            shape.take(token, rest=True, onward=token.text in _ONWARD)
        elif token.has("compare", "than") and not is_taken_off:
            shape.take(token, compare=True)
    return shape


def _order(utterance: Utterance, shape: Shape) -> None:
    words = [t for t in utterance.having("order") if not (t.has("at_most") and _is_beside_an_amount(utterance, t))]
    words = [t for t in words if not (t.has("or_more", "or_less") and utterance.before(t).has("amount"))]
    words = [t for t in words if t.text != "past" or utterance.after(t).has("number", "rows", "recent")]
    words = [t for t in words if t.text != "first" or utterance.before(t, "determiner").text != "on"]  # it may be a day
    words = [t for t in words if t.text not in ("top", "bottom") or utterance.after(t).text != "of"]
    words = [t for t in words if t.text not in _ADJECTIVES or utterance.after(t).roles - GLUE]  # not "no big deal"
    if following_ones := utterance.having("next_one"):
        denials = [operator_before(utterance, word, "not") for word in words]
        shape.take(*following_ones, *filter(None, denials), skip=1)
    if not words:
        for verb in utterance.saying("came", "comes"):  # "which came second?"
            for place in filter(str.isdigit, (rank := utterance.after(verb)).of("ordinal")):
                shape.take(rank, order="largest", skip=int(place) - 1)
        if recent := utterance.having("recent"):
            shape.take(*recent, order="latest" if not utterance.having("sum", "count", "average") else None)
        return
    first, order = words[0], words[0].of("order")[0]
    if first.text == "top" and words[1:]:
        order = words[1].of("order")[0]
    following = utterance.after(first, "determiner", "talk")
    is_counted = (following.has("rows") or _is_plural(following)) and not following.has("group")
    if is_counted and first.text in ("most", "least"):
        order = f"{first.text}_often"
    for word in words:
        agrees = word.of("order")[0] in (order, "largest" if order.endswith("often") else "")
        is_said_again = word.text.split()[0] == first.text.split()[0]  # "my last pay and my last bill"
        is_the_same = word is first or (agrees and not is_said_again)
        is_a_tail = word.text in ("first", "last") and utterance.before(word) in words  # "biggest first"
        (shape.spans if is_the_same or is_a_tail else shape.missed).append(word.span)
    shape.take(order=cast("Order", order))
    ordinal = utterance.before(first, "to")
    if places := [int(place) for place in ordinal.of("ordinal") if place.isdigit() and place != "1"]:
        shape.take(ordinal, skip=places[0] - 1)


def _is_beside_an_amount(utterance: Utterance, token: Token) -> bool:
    return utterance.before(token).has("amount") or utterance.after(token).has("amount")


def _is_plural(token: Token) -> bool:
    is_a_noun = token.has("rows", "is", "noun", "group")
    return is_a_noun and token.text.endswith("s") and not token.text.endswith(("ss", "us"))


def _groups(utterance: Utterance, subject: Subject) -> Iterator[tuple[Token, str]]:
    """Each word for a field that is spoken of as a group: "by month", "which shop", "top three categories"."""
    for token in utterance.having("group"):
        leading, following = utterance.before(token, *_BEFORE_A_GROUP), utterance.after(token)
        is_ranked = bool(set(leading.of("order")) - {"latest", "earliest"}) and following.text != "at"
        is_asked_for = leading.text in ("which", "what") or leading.has("by", "count") or following.has("by")
        is_an_adverb = " " in token.text or token.text.endswith("ly") or token.text.startswith("trend")
        is_something_else = token.has(f"noun.{subject.noun}") or (token.has("fee") and following.has("is.fee"))
        # "Which day did I pay it?" asks about one payment.
        but = ("day", "account") if leading.text in ("what", "which") and not utterance.having("order") else ()
        if (is_asked_for or is_ranked or is_an_adverb) and not is_something_else:
            yield from ((token, group) for group in token.of("group") if group in subject.groups and group not in but)


def _group(utterance: Utterance, subject: Subject, shape: Shape) -> None:
    found, order = list(_groups(utterance, subject)), shape.edit.order or ""
    markers = [token for token in utterance.having("by") if not token.is_glue]
    if found:
        shape.take(*(token for token, group in found if group == found[0][1]), *markers, group=found[0][1])
        shape.missed += [token.span for token, group in found if group != found[0][1]]
    elif subject.noun == "transactions":
        asks_where = utterance.saying("where", "where's") and utterance.having("is.spending", "is.out", "from")
        is_a_breakdown = not order and (asks_where or utterance.saying(*_BREAKDOWNS))
        named = [name for name in utterance.having("name") if utterance.before(name).text == "which"]
        # As in "which did I spend most at?"
        named += [at for at in utterance.saying("at") if not utterance.after(at, STOP).text]
        is_which_of_them = order and any(not utterance.after(name).has("rows", "is") for name in named)
        if is_which_of_them or utterance.saying("who", *["where"] * (order not in ("", "latest", "earliest"))):
            shape.take(group="merchant")
        elif order.endswith("often") or is_a_breakdown or _is_what_on(utterance):
            is_by_merchant = order.endswith("often") or utterance.having("name")
            shape.take(*markers, group="merchant" if is_by_merchant else "category")
    rows = ("rows", "is.purchase", "is.payment", "group.merchant")
    per_row = [marker for marker in markers if utterance.after(marker, "name").has(*rows)]
    if utterance.having("average") and per_row and shape.edit.group in (None, "merchant"):
        shape.take(*per_row, group=None)


def _is_what_on(utterance: Utterance) -> bool:
    """As in "what do I spend the most on?", and not "what's the most I've spent on fuel?"."""
    leading = [token for most in utterance.saying("most", "least")[:1] for token in utterance.between(0, most.start)]
    is_of_one_row = any(token.has("is.purchase", "is.payment", "rows") for token in leading)
    return not (utterance.having("name") or is_of_one_row) and any(token.has("is.spending") for token in leading)


def _limit(utterance: Utterance, shape: Shape) -> None:
    for token in utterance.having("number"):
        leading, following = utterance.before(token), utterance.after(token, "recent")
        is_a_size = leading.has("above", "below", "at_least", "at_most", "having", "between")
        is_counted = leading.has("order") or (not is_a_size and (following.has("order") or _is_plural(following)))
        if is_counted and token.value.value in range(1, 101):
            shape.take(token, limit=int(token.value.value))
            return
    is_a_list = any(t.span not in shape.spans[:1] for t in (*utterance.having("ranking"), *utterance.saying("first")))
    if not shape.edit.order or is_a_list or (shape.edit.group in SPANS and shape.edit.order in ("latest", "earliest")):
        return
    nouns = [t for t in filter(_is_plural, utterance.tokens) if t.has("group") or not shape.edit.group]
    nouns = [t for t in nouns if not utterance.before(t).text.startswith(("of", "among", "excl"))]
    is_several = any(not token.has("own_account", "name") for token in nouns) or utterance.having("recent")
    shape.take(limit=FEW if is_several or utterance.saying("activity", "history") else 1)


def _is_asked_for_apart(utterance: Utterance, total: Token) -> bool:
    [order, *_] = *utterance.having("order"), total
    return any(token.has("and", PAUSE) for token in utterance.between(total.end, order.start))


def _aggregate(utterance: Utterance, subject: Subject, shape: Shape) -> None:
    aggregate: Aggregate | None = next((name for name in _AGGREGATES if utterance.having(name)), None)
    group, counts, compares = shape.edit.group, utterance.having("count"), utterance.having("compare")
    is_of_money = subject.noun == "transactions" or utterance.having("field.balance") or utterance.saying(*_OF_MONEY)
    if aggregate == "sum" and not (is_of_money and subject.field_of_type("money")):
        aggregate = "list" if utterance.saying("which") and not group else "count"
    if aggregate == "average":
        shape.missed += spans_of(counts)
    if aggregate == "count" and any(utterance.after(token, "distinct").has(f"group.{group}") for token in counts):
        aggregate = "distinct"
    if aggregate == "sum" and not group and (shape.edit.limit == 1 or (utterance.saying("which") and not compares)):
        aggregate = "list"
        totals = [token for token in utterance.saying("total") if _is_asked_for_apart(utterance, token)]
        shape.missed += spans_of(totals)  # "the total and the biggest one" asks for both
    asks_for_rows = any(token.text not in _NOT_FOR_A_LIST for token in utterance.having("list"))
    shown = (utterance.after(verb, "talk", "determiner", "pronoun") for verb in utterance.saying("see"))
    asks_for_rows |= any(map(_is_plural, shown))
    asks_for_rows |= any(utterance.after(verb).text in ("those", "them", "these") for verb in utterance.having("list"))
    is_a_sum_shown = utterance.saying("spending", "expenses", "spend", "spent") and not utterance.having("pronoun")
    if aggregate is None and asks_for_rows and not (group or is_a_sum_shown or compares):
        aggregate = "list"
    shape.take(*utterance.having(*_AGGREGATES), aggregate=aggregate)
