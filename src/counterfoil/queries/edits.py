"""What a message says of a query, and how that changes the query before. A first message edits an empty one."""

from dataclasses import dataclass
from datetime import date, timedelta

from counterfoil.base.periods import Period, add_months
from counterfoil.queries.query import Aggregate, Condition, Filter, Order, Query
from counterfoil.queries.subjects import NAME, SPANS, SPENDING, SUBJECTS

_WHAT_SORT = ("kind", "direction", "fee")


@dataclass(frozen=True, slots=True)
class Edit:
    filters: tuple[Filter, ...] = ()
    included: tuple[Filter, ...] = ()
    """What is to be counted as well: "with rent", "and cash too"."""
    aggregate: Aggregate | None = None
    group: str | None = None
    order: Order | None = None
    limit: int | None = None
    skip: int = 0
    compare: bool = False
    narrows: bool = False
    """It speaks of the records just found: "of those", "only"."""
    dropped: tuple[str, ...] = ()
    """The fields that are no longer to be filtered: "on everything", "of all time"."""
    rest: bool = False
    """Asks for the rows after those shown, or else for the records that the latest filter left out."""
    onward: bool = False
    """The word for `rest` was one like "more", which only ever means further rows."""


def edited(query: Query, edit: Edit, today: date, *, shown: int = 0, more: bool = False) -> Query:
    """`shown` rows of `query` were listed, and there were `more`."""
    is_only_more = edit == Edit(
        rest=True, onward=edit.onward, narrows=edit.narrows, aggregate=edit.aggregate and "list"
    )
    if is_only_more and (more or query.limit or query.skip or edit.onward):
        return query.but(skip=query.skip + shown, limit=None)
    if edit.rest:
        query = _the_rest(query)
    query = query.without(*(each for each in query.filters if each.field in edit.dropped))
    earlier = query.filters
    # "Not rent, fuel" only replaces the one with the other.
    swapped = {each.field for each in edit.filters if not each.negated}
    for each in edit.filters:
        if edit.compare and len(each.any_of) == 1:
            query = _compared(query, each)
        elif not (each.negated and each.field in swapped and each.but(negated=False) in earlier):
            query = _filtered(query, earlier, each, edit)
    for each in edit.included:
        query = _including(query, each)
    return _with_a_rival(_reshaped(query, edit), today)


def _the_rest(query: Query) -> Query:
    latest = [each for each in query.filters if each.field != SUBJECTS[query.subject].date][-1:]
    return query.without(*latest).narrowed(*(each.but(negated=not each.negated) for each in latest))


def _filtered(query: Query, earlier: tuple[Filter, ...], new: Filter, edit: Edit) -> Query:
    new = _with_the_same_bound(earlier, new)
    opposite = new.but(negated=not new.negated)
    replaced = [old for old in earlier if old == opposite or _gives_way(old, new, edit)]
    if new.is_vague and any(old.requires("kind") for old in earlier if old not in replaced):
        return query
    return query.without(new, *replaced).narrowed(new)


def _with_the_same_bound(earlier: tuple[Filter, ...], new: Filter) -> Filter:
    """After "over 50", "and 90?" is over 90."""
    size = new.any_of[0]
    for old in (each.any_of[0] for each in earlier if each.requires(new.field) and new.field in ("amount", "balance")):
        if size.low == size.high and None in (old.low, old.high):
            return new.but(any_of=(old.but(low=old.low and size.low, high=old.high and size.high),))
    return new


def _gives_way(old: Filter, new: Filter, edit: Edit) -> bool:
    if new.negated or old.negated:
        return False
    if old.field != new.field:
        return old.field in _WHAT_SORT and new.field in _WHAT_SORT and not edit.narrows
    first, second = old.any_of[0], new.any_of[0]
    if first.value is None:
        is_open_ended = None in (second.low, second.high)
        is_the_same_side = (first.low is None, first.high is None) == (second.low is None, second.high is None)
        is_the_opposite = (first.low, first.high) == (second.high, second.low)
        return is_the_same_side or is_the_opposite or not (is_open_ended and edit.narrows)
    is_vaguer = new.is_vague and not old.is_vague
    return not (edit.narrows and (old.field == NAME or is_vaguer))


def _compared(query: Query, new: Filter) -> Query:
    for old in query.required(new.field)[-1:]:
        if new.any_of[0] not in old.any_of and new.field != "kind":
            return query.without(old).narrowed(old.but(any_of=(old.any_of[0], *new.any_of)))
        return query
    return query.narrowed(new)


def _including(query: Query, new: Filter) -> Query:
    """Takes back an exclusion, or widens a filter. What was counted anyway changes nothing."""
    for old in query.filters:
        if old.negated and (kept := tuple(one for one in old.any_of if one not in new.any_of)) != old.any_of:
            return query.without(old).narrowed(*([old.but(any_of=kept)] if kept else []))
    for old in query.required(new.field)[-1:]:
        return query.without(old).narrowed(old.but(any_of=tuple(dict.fromkeys((*old.any_of, *new.any_of)))))
    return query


def _reshaped(query: Query, edit: Edit) -> Query:
    if edit.order or edit.group:
        by_rows = edit.order and not edit.group and not (query.group and query.order)
        group = edit.group or (None if by_rows else query.group)
        usual = "list" if group is None else query.aggregate if query.aggregate != "list" else _usual_measure(query)
        query = query.but(aggregate=edit.aggregate or usual, group=group, compare=edit.compare)
        return query.but(order=edit.order, limit=edit.limit, skip=edit.skip)
    if edit.aggregate and edit.aggregate != query.aggregate:
        keeps_its_rows = edit.narrows and not query.group and (query.limit or 0) > 1
        ranking = {} if keeps_its_rows else {"order": None, "limit": None}
        return query.but(aggregate=edit.aggregate, group=None, skip=0, compare=edit.compare, **ranking)
    is_regrouped = any(each.requires(NAME) for each in edit.filters) and query.group == "category"
    group = None if is_regrouped or edit.aggregate else query.group
    compare = edit.compare or (query.compare and any(len(each.any_of) > 1 for each in query.filters))
    return query.but(
        limit=edit.limit or query.limit, skip=edit.skip and query.skip + edit.skip, group=group, compare=compare
    )


def _usual_measure(query: Query) -> Aggregate:
    is_declined = any(each.values == ["declined"] for each in query.required("status"))
    return "sum" if SUBJECTS[query.subject].noun == "transactions" and not is_declined else "count"


def _with_a_rival(query: Query, today: date) -> Query:
    """A past month is compared with this one, and any other period with the one before it."""
    field = SUBJECTS[query.subject].date
    if not query.compare or not field or query.group or any(len(each.any_of) > 1 for each in query.filters):
        return query
    named, this_month = query.required(field), Period.month_of(today)
    period = named[-1].any_of[0].period if named else this_month
    if period.start == date.min or period.end == date.max:
        return query.but(compare=False)
    length = period.end - period.start + timedelta(days=1)
    pair = [period, Period(period.start - length, period.end - length)]
    if period == this_month:
        pair = [period, Period.month_of(add_months(period.start, -1))]
    elif period == Period.month_of(period.start):
        pair = [this_month, period]
    return query.without(*named).narrowed(Filter(any_of=tuple(Condition.during(field, each) for each in pair)))


def without_refunds(query: Query) -> Query:
    """Refunds lessen a sum of spending, but they are no payments to count, rank or average."""
    payments = Filter.where("kind", "payment")
    is_a_mean = query.aggregate == "average" and query.group not in SPANS
    if query.is_a_count or is_a_mean or (query.order and not query.group):
        return query.but(filters=tuple(payments if each == SPENDING else each for each in query.filters))
    if query.aggregate == "sum" and not query.required("amount"):
        return query.but(filters=tuple(SPENDING if each == payments else each for each in query.filters))
    return query
