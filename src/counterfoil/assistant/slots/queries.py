"""The slot that holds a query over records. A first message edits an empty query, and a follow-up edits the last."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import partial

from counterfoil.assistant.slots.filters import OWN, Filters, read_filters
from counterfoil.assistant.slots.payee_names import with_payees
from counterfoil.assistant.slots.query_doubts import Doubts
from counterfoil.assistant.slots.query_senses import senses_in
from counterfoil.assistant.slots.query_stories import borrow_from
from counterfoil.assistant.slots.ranking import Shape, read_shape
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import Span, Token, spans_of, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.errors import Invalid
from counterfoil.language.amounts import Amount
from counterfoil.language.messages import Argument, Listing
from counterfoil.queries.arguments import parameters_of, query_of
from counterfoil.queries.edits import Edit, edited
from counterfoil.queries.query import VAGUE_KINDS, Condition, Filter, Query
from counterfoil.queries.subjects import NAME, OWN_TRANSACTIONS, SPENDING, SUBJECTS, Subject

SEARCH = "search"
_INTO = ("to", "into", "off", "onto", "toward", "towards", "pay", "paid")
_OUT = Filter.where("direction", "out")


@dataclass(frozen=True, slots=True)
class Shown:
    """How far the last reply's list went."""

    rows: int = 0
    more: bool = False


SHOWN: Slot[Shown] = Slot("shown", Shown)


@dataclass(frozen=True)
class Parsed:
    utterance: Utterance
    """With its merchants and categories tagged."""
    shape: Shape
    filters: Filters
    accounts: list[tuple[Token, bool]] = field(default_factory=list)
    """Each of the customer's accounts that is named, and whether it is left out."""


def search(usual: Query) -> Slot[Query]:
    """`usual` is what the skill runs where the words say no more."""
    parse, parameters = partial(_query, usual), parameters_of(SUBJECTS[usual.subject])
    return Slot(SEARCH, Query, parse, label=_figures, parameters=parameters, bind=partial(query_of, usual))


def _figures(query: Query) -> Listing:
    """What two readings of one message can differ in."""
    figures: list[Argument] = []
    for one in (one for each in query.filters for one in each.any_of):
        if bound := one.low or one.high:
            figure = SUBJECTS[query.subject].fields[one.field].bound(bound)
            figures.append(one.period if isinstance(figure, date) and one.low and one.high else figure)
    return Listing(figures)


def conditions_of(words: Utterance, subject: Subject, name: str) -> Sequence[Condition]:
    """For words that are known to be about one field. Empty unless they all are."""
    is_a_relation = subject.fields[name].type == "related"
    lead = words.lexicon.tag(words_of(f"{subject.noun} with")) if is_a_relation else []
    lead = lead or [Token(name, 0, 0, frozenset({"field", f"field.{name}"}))]
    lead = [replace(token, start=place - 2, end=place - 1) for place, token in enumerate(lead)]
    found = read_filters(words.part([*lead, *words.tokens]), subject)
    is_whole = len(found.kept) == 1 and found.kept[0].requires(name) and not found.missed
    return found.kept[0].any_of if is_whole and not any(t.has(*VALUES) for t in words.outside(found.spans)) else ()


def last_query(utterance: Utterance) -> Query | None:
    stored = utterance.earlier.get(SEARCH)
    return Query.model_validate(stored) if stored else None


async def own_transactions(utterance: Utterance) -> Parsed:
    return await parsed(utterance, OWN_TRANSACTIONS)


async def parsed(utterance: Utterance, subject: Subject) -> Parsed:
    utterance = await with_payees(utterance) if NAME in subject.fields else utterance
    before = last_query(utterance)
    utterance = utterance.claimed([*_the_same_amount(utterance, before), *senses_in(utterance, subject)])
    shape = read_shape(utterance, subject)
    dated = before.required(subject.date) if before and subject.date and before.subject == subject.name else []
    filters = read_filters(utterance, subject, shape.spans, dated[0].any_of[0].period if dated else None)
    if utterance.asides and subject.noun == "transactions":
        story = await with_payees(utterance.part(utterance.asides))
        borrow_from(story, utterance, subject, filters, is_first=before is None)
    elif utterance.asides:
        aside = utterance.part(utterance.asides)
        filters.missed += aside.spans("is") if read_filters(aside, subject).kept else []
    starts = {str(token.start): token for token in (*utterance.tokens, *utterance.asides)}
    own = ((at, each.negated) for each in filters.kept if each.field == OWN for at in each.values)
    return Parsed(utterance, shape, filters, [(starts[at], is_left_out) for at, is_left_out in own if at in starts])


def _the_same_amount(utterance: Utterance, before: Query | None) -> Iterator[Token]:
    """After "over 50", "now under" is under 50. The amount takes the place of whatever follows the operator."""
    sizes = [each.any_of[0] for each in before.required("amount")] if before else []
    for operator in utterance.having("above", "below") if sizes and not utterance.having("amount") else ():
        if operator.text in ("under", "below", "above") and not utterance.outside([operator.span]):
            amount = Amount(Decimal(sizes[0].low or sizes[0].high or 0), None, operator.end, operator.end + 1)
            yield Token("", amount.start, amount.end, frozenset({"amount"}), amount)


async def _query(usual: Query, utterance: Utterance) -> Found[Query] | None:
    subject = SUBJECTS[usual.subject]
    found = await (utterance.once(own_transactions) if subject is OWN_TRANSACTIONS else parsed(utterance, subject))
    before = last_query(utterance)
    edit = _edit(found, subject, is_first=before is None)
    shown = SHOWN.load(utterance.earlier.get(SHOWN.name) or {})
    start = before if before and before.subject == subject.name else _starting(usual, edit, found.utterance)
    query = edited(start, edit, utterance.scope.today, shown=shown.rows, more=shown.more)
    spans = [*found.shape.spans, *found.filters.spans, *_its_own_words(found.utterance, subject)]
    doubts = Doubts(found.utterance, found.filters, edit, query, spans, is_first=before is None)
    missed = [*found.shape.missed, *found.filters.missed, *doubts.spans()]
    if found.accounts[1:] and (found.shape.edit.compare or found.filters.compared):
        query = query.but(compare=True)
    try:
        subject.check(query)
    except Invalid:
        missed += found.shape.spans or spans_of(utterance.tokens)
    others = [_reread(query, first, other) for first, *rest in found.filters.doubts[:1] for other in rest]
    return Found(query, spans, others, missed)


def _edit(found: Parsed, subject: Subject, *, is_first: bool) -> Edit:
    utterance, edit = found.utterance, found.shape.edit
    kept = [each for each in found.filters.kept if all(one.field != OWN for one in each.any_of)]
    kept = _by_the_account(found, _without_the_vague(kept, utterance))
    included = [each for each in found.filters.included if each.field == "kind" or not (is_first or each.field == OWN)]
    if not is_first and utterance.saying("too", "as well", "plus"):
        kept, included = [each for each in kept if each.negated], [*included, *(e for e in kept if not e.negated)]
    is_about_all = bool(utterance.saying("everything", "overall", "all categories")) and not kept and not edit.rest
    dropped = (*[subject.date or ""] * bool(utterance.having("ever")), *[NAME] * is_about_all)
    narrows = bool(utterance.having("narrowing", *["pronoun"] * (not utterance.having("correction"))))
    compare = (edit.compare or found.filters.compared) and not found.accounts[1:]
    edit = replace(edit, filters=tuple(kept), included=tuple(included))
    return replace(edit, narrows=narrows, dropped=dropped, compare=compare)


def _without_the_vague(filters: list[Filter], utterance: Utterance) -> list[Filter]:
    """ "Spent" and "paid" give way to whatever says more, as in "paid in fees"."""
    kinds = [each for each in filters if each.requires("kind")]
    vague, specific = [each for each in kinds if each.is_vague], [e for e in kinds if not VAGUE_KINDS & {*e.values}]
    if any(each.requires("fee") for each in filters):
        return [*(each for each in filters if each not in kinds), Filter.where("kind", "fee")]
    is_unposted = any(each.requires("status") and "posted" not in each.values for each in filters)
    is_incoming = any(each.requires("direction") and "in" in each.values for each in filters)
    if specific or is_unposted or is_incoming:
        is_earned = utterance.having("is.savings", "is.certificate")
        is_a_cost = bool(vague) and Filter.where("kind", "interest") in specific and not (is_earned or is_incoming)
        return [*(each for each in filters if each not in vague), *[_OUT] * is_a_cost]
    return [each for each in filters if not (vague[1:] and each == Filter.where("kind", "payment"))]


def _by_the_account(found: Parsed, filters: list[Filter]) -> list[Filter]:
    """ "Into savings" and "pay my card" are money in, and "on my debit card" is no direct debit."""
    named = [token for token, is_left_out in found.accounts if not is_left_out]
    if any(each.has("is.credit_card", "is.loan") for each in named) and found.utterance.having("is.interest"):
        return [each for each in filters if each.field != "direction"]  # on a debt it only goes out
    sides = {found.utterance.before(token, "determiner").text.rpartition(" ")[2]: token for token in named}
    if len(named) == 2 and sides.keys() & {"from", "of"} and (target := sides.get("to") or sides.get("into")):
        rest = [each for each in filters if each.field not in ("kind", "direction")]
        return [*rest, Filter.where("kind", "transfer"), Filter.where("to_account", *target.value.ids or [""])]
    words = {word for each in named for word in (each.text.split()[-1], found.utterance.after(each).text)}
    is_made = found.utterance.saying("payment", "payments") and found.utterance.saying("made", "make")
    is_to_a_card = any(each.has("is.credit_card") for each in named) and not found.utterance.having("name")
    paying = (found.utterance.after(verb, "determiner") for verb in found.utterance.saying("pay", "paid", "paying"))
    is_paid_on = any(word.text in ("on", "down") or word in named for word in paying)
    is_a_repayment = "payment" in words or (is_to_a_card and ("payments" in words or is_made or is_paid_on))
    if len(named) != 1 or (any(each.field == "direction" for each in filters) and not is_a_repayment):
        return filters
    marker, vague = found.utterance.before(named[0], "determiner").text, [each for each in filters if each.is_vague]
    if (is_a_repayment or marker.rpartition(" ")[2] in _INTO) and not found.utterance.having("narrowing"):
        return [*(e for e in filters if e not in vague and e.field != "direction"), Filter.where("direction", "in")]
    if (marker == "out of" and not vague) or (marker == "from" and Filter.where("kind", "transfer") in filters):
        return [*filters, _OUT]
    is_by_card = named[0].has("is.debit") and bool(vague)
    return [*filters, *[Filter.where("kind", "direct_debit", negated=True)] * is_by_card]


def _starting(usual: Query, edit: Edit, utterance: Utterance) -> Query:
    """What the skill usually filters by applies only where the words name no sort of record."""
    says_what = any(each.field in ("kind", "direction", "status") and not each.negated for each in edit.filters)
    if usual.subject != OWN_TRANSACTIONS.name:
        return usual if not says_what or usual.required("status") else usual.but(filters=())
    is_a_sum = edit.aggregate in ("sum", "average") or edit.group or edit.order in ("largest", "smallest")
    is_of_all_rows = any(token.key.startswith(("transaction", "txn")) for token in utterance.tokens)
    has_its_sort = says_what or is_of_all_rows or any(each.requires(NAME) for each in edit.filters)
    query = Query(subject=usual.subject, filters=() if has_its_sort else usual.filters or (SPENDING,) * bool(is_a_sum))
    if not (edit.order or edit.aggregate or edit.group or edit.limit or edit.filters[1:] or utterance.having("date")):
        query = query.but(order=usual.order, limit=usual.limit)
    is_spending = SPENDING in (*edit.filters, *query.filters) and not utterance.having("rows")
    asks_how_much = not any(each.field == "amount" for each in edit.filters) and not _is_yes_or_no(utterance)
    is_compared = utterance.having("compare", "than") and not edit.order
    return query.but(aggregate="sum") if is_compared or (is_spending and asks_how_much and not query.order) else query


def _is_yes_or_no(utterance: Utterance) -> bool:
    opening = next((token for token in utterance.tokens if token.has("question", "list")), None)
    return opening is not None and opening.text in ("did", "have", "have i", "has", "was", "when", "which")


def _its_own_words(utterance: Utterance, subject: Subject) -> list[Span]:
    """Words for the subject and its fields. Another subject's noun counts only before a reference: "card 1234"."""
    references = utterance.having("digits", "record", "person")
    roles = ["rows", "having", "past", "recent", "ever", "distinct", f"noun.{subject.noun}"]
    roles += [f"{table}.{name}" for name in subject.fields for table in ("field", "group") if name != "weekday"]
    if subject.noun == "transactions":
        roles += ["move", "income"]
        if references or any(token.has("rows") or not token.has("card") for token in utterance.having("rows", "is")):
            roles += ["card", *["noun.customers"] * (subject is not OWN_TRANSACTIONS)]
    own = [t for t in utterance.having(*roles) if not (t.has("move") and utterance.before(t).has("but"))]
    own += (noun for noun in nouns_in(utterance) if utterance.after(noun, "talk") in references)
    if subject.noun not in ("transactions", "cases"):
        own += filter(utterance.is_today, utterance.tokens)
    return [token.span for token in own if not token.has("not", "except")]


def nouns_in(utterance: Utterance) -> list[Token]:
    """The words for the staff's subjects. "Who" is no such word by itself."""
    return [token for token in utterance.having("noun") if token.has("noun.accounts") or not token.is_glue]


def _reread(query: Query, first: object, other: object) -> Query:
    filters = (each.but(any_of=tuple(other if one == first else one for one in each.any_of)) for each in query.filters)
    return query.but(filters=tuple(filters))
