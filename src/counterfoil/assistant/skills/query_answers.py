"""A query's outcome as sentences, a table and a chart, and as data. Each sentence says the whole query that ran."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Generic, TypeVar

from pydantic import Field

from counterfoil.assistant.replies.answer import Answer, Aside, Chart, Part, Table
from counterfoil.assistant.skills.paging import more_to_come
from counterfoil.assistant.skills.results import Cash, Page, Result, Row
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.queries import SHOWN, Shown
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.language.messages import Argument, Listing, Message
from counterfoil.queries.labels import label_of
from counterfoil.queries.query import Filter
from counterfoil.queries.running import Outcome, Totals, span_of
from counterfoil.queries.subjects import SPANS, SPENDING
from counterfoil.queries.wording import Wording, counted

T = TypeVar("T")

_MOST_GROUPS = 30


class Group(Result):
    name: str | None
    count: int
    amount: Cash | None


class Records(Page[T], Generic[T]):
    amount: Cash | None = Field(
        None, description="The sum of the posted transactions, or of the balances, where one was worked out."
    )
    groups: list[Group] = []


@dataclass(frozen=True)
class QueryAnswer:
    turn: Turn
    outcome: Outcome[Any]
    wording: Wording
    table: Callable[[Sequence[Any]], Sequence[Part]]
    row: type[Row]
    result: type[Records[Any]]
    period: Period | None = None
    """The days that were searched, where the records cover only some."""

    def answer(self) -> Answer:
        query, outcome = self.outcome.query, self.outcome
        parts = self._groups() if query.group else self._rows() if query.aggregate == "list" else self._figure()
        if outcome.alternatives:
            parts = self._alternatives(parts)
        cells = (cell for part in parts if isinstance(part, Table) for row in part.rows for cell in row)
        self.turn.evidence.quoted("the query", *(part for part in parts if isinstance(part, Message)), *cells)
        self.turn.keep(SHOWN, Shown(len(outcome.rows or outcome.groups), bool(outcome.more)))
        is_unlisted = bool(outcome.totals.count and not outcome.rows)
        prompts = [Message("More")] if outcome.more else [Message("Show me those")] * is_unlisted
        return Answer(parts, prompts=prompts, result=self._as_data())

    def _as_data(self) -> Records[Any]:
        outcome = self.outcome

        def amount(totals: Totals) -> Money | None:
            return Money(totals.net, totals.currency) if totals.currency else None

        groups = [Group(name=_key(key), count=totals.count, amount=amount(totals)) for key, totals in outcome.groups]
        items, totals = list(map(self.row.of, outcome.rows)), outcome.totals
        return self.result(items=items, total=totals.count, more=outcome.more, amount=amount(totals), groups=groups)

    def _money(self, minor: int) -> Money:
        amount = self.outcome.totals.money(minor, self.wording.currency)
        return self.turn.evidence.worked_out("the posted amounts that the query keeps, added up", amount)

    def _size(self, totals: Totals) -> Money:
        """Spending is said without its sign, and so is anything else that goes only one way."""
        query, whole = self.outcome.query, self.outcome.totals
        if SPENDING in query.filters:
            return self._money(-totals.net)
        goes_both_ways = whole.came_in and whole.went_out and not query.required("direction")
        return self._money(totals.net if goes_both_ways or self.wording.subject.noun == "accounts" else abs(totals.net))

    def _headline(self, found: Argument, *leaving_out: Filter) -> Message:
        """ "For May 2026, I found 3 transactions (purchases and over £50)." """
        query = self.outcome.query
        is_in_period = [each for each in query.required("date") if len(each.any_of) == 1] if self.period else []
        is_spent = SPENDING in leaving_out
        ungrouped = query.but(group=None, order=None) if is_spent and query.group else query
        phrases = self.wording.query(ungrouped, *leaving_out, *is_in_period)
        which = Listing(phrases, only_commas=True)
        said = Message("{what} ({which})", what=found, which=which) if phrases else found
        if is_spent and phrases:  # they read on from an amount: "on fuel", "over 50"
            said = Message("{what} {which}", what=found, which=which)
        if self.period:
            return Message("For {period}, {said}.", period=self.period, said=said)
        return Message("{said}.", said=said)

    def _found(self) -> Message:
        records = counted(self.wording.subject, self.outcome.totals.count)
        return self._headline(Message("I found {records}", records=records))

    def _rows(self) -> list[Part]:
        query, rows, totals = self.outcome.query, self.outcome.rows, self.outcome.totals
        picked = Message("I picked out {records}", records=counted(self.wording.subject, len(rows)))
        parts: list[Part] = [self._headline(picked) if query.limit and rows else self._found()]
        parts += self.table(rows) if rows else [Message("There are no more.")] * bool(totals.count)
        parts += self._in_all() if totals.summed > 1 and not (query.limit and query.order == "latest") else []
        return [*parts, *([more_to_come(self.outcome.more)] if self.outcome.more else [])]

    def _in_all(self) -> list[Part]:
        totals = self.outcome.totals
        if not totals.summed:
            return []
        if self.wording.subject.noun == "accounts":
            return [Message("Their balances come to {amount}.", amount=self._money(totals.net))]
        came_in, went_out = self._money(totals.came_in), self._money(totals.went_out)
        if came_in and went_out:
            both = Message("In all, {came_in} came in and {went_out} went out.", came_in=came_in, went_out=went_out)
            return [both, Message("The difference is {amount}.", amount=self._money(abs(totals.net)))]
        if came_in:
            return [Message("In all, {amount} came in.", amount=came_in)]
        return [Message("In all, {amount} went out.", amount=went_out)]

    def _figure(self) -> list[Part]:
        query, totals = self.outcome.query, self.outcome.totals
        if query.aggregate == "average" and totals.summed:
            mean = self._mean(self._size(totals), totals.summed)
            return [self._found(), Message("The average is {amount}.", amount=mean)]
        if query.aggregate == "sum" and SPENDING in query.filters and self.period:
            refunds = Message("That is after {amount} of refunds.", amount=self._money(totals.came_in))
            spent = self._headline(Message("you spent {amount}", amount=self._size(totals)), SPENDING)
            split = Message("Here it is by {group}.", group=label_of(query.group or "", capital=False))
            return [spent, *[refunds] * bool(totals.came_in), *[split] * bool(self.outcome.groups)]
        if query.aggregate == "sum" and not totals.summed:
            return [self._found(), Message("That comes to {amount}.", amount=self._money(0))]
        # A sum over a few records, such as one customer's accounts, says which they are.
        return [self._found(), *(self.table(self.outcome.rows) if self.outcome.rows else ()), *self._in_all()]

    def _mean(self, total: Money, count: int) -> Money:
        mean = Money.rounded(total.decimal / count, total.currency)
        return self.turn.evidence.worked_out("the sum, divided by the count", mean)

    def _measure(self, totals: Totals) -> Money | int:
        query = self.outcome.query
        if query.is_a_count or not self.outcome.totals.currency:
            return self.turn.evidence.worked_out("the records that the query keeps, counted", totals.count)
        is_a_mean = query.aggregate == "average" and query.group not in SPANS
        return self._mean(self._size(totals), totals.summed or 1) if is_a_mean else self._size(totals)

    def _groups(self) -> list[Part]:
        query, outcome = self.outcome.query, self.outcome
        assert query.group
        parts = self._figure() if query.aggregate == "sum" and not query.limit else [self._found()]
        if query.limit and outcome.groups:
            parts = [self._headline(Message("here is what leads"))]
        if query.aggregate == "distinct":
            parts.append(Message("The number of different ones is {count}.", count=outcome.group_count))
        field = self.wording.subject.date if query.group in SPANS else query.group
        shown = outcome.groups
        names = [self.wording.value(field or "", _within(key, self.period)) for key, _ in shown]
        if shown:
            parts += self._table(label_of(query.group), names, [self._measure(totals) for _, totals in shown])
        return parts + (self._mean_of_spans() if query.group in SPANS and not query.limit and shown else [])

    def _mean_of_spans(self) -> list[Part]:
        """Over the whole weeks or months only, with those in which nothing happened."""
        query = self.outcome.query
        if not self.period or query.aggregate not in ("sum", "average"):
            return []
        spans = {span_of(day, query.group or "") for day in self.period.days() if query.allows("date", day)}
        whole = [span for span in spans if self.period.overlap(span) == span]
        if not whole or (query.aggregate == "sum" and (len(whole) < 2 or query.group != "month")):
            return []
        total = self._size(sum((totals for key, totals in self.outcome.groups if key in whole), Totals()))
        span = label_of(query.group or "", capital=False)
        return [Message("A whole {span} came to {amount} on average.", span=span, amount=self._mean(total, len(whole)))]

    def _table(self, column: Argument, names: Sequence[Argument], figures: Sequence[Money | int]) -> list[Part]:
        heading = Message("Amount") if isinstance(figures[0], Money) else Message("Count")
        table = Table([column, heading], list(zip(names, figures, strict=True)), at_once=_MOST_GROUPS)
        title = Message("{label}: {value}", label=heading, value=column)
        chart = Chart(title, names[:_MOST_GROUPS], [(heading, figures[:_MOST_GROUPS])])
        return [table, *[Aside(chart)] * (len(names) > 1)]

    def _alternatives(self, whole: list[Part]) -> list[Part]:
        conditions = [one for one, _ in self.outcome.alternatives]
        figures = [self._measure(totals) for _, totals in self.outcome.alternatives]
        is_of_days = conditions[0].field == "date" and conditions[0].low and conditions[0].high
        names = [_within(one.period, self.period) if is_of_days else self.wording.bare(one) for one in conditions]
        table = self._table(label_of(conditions[0].field), names, figures)
        if not self.outcome.query.compare:
            return [*whole, *table]
        parts = [self._headline(Message("here is the comparison"), Filter(any_of=tuple(conditions))), *table]
        if len(figures) == 2:
            parts.append(self._difference(names, figures))
        lengths = [(name.end - name.start).days for name in names if isinstance(name, Period)]
        are_unequal = len(lengths) == 2 and abs(lengths[0] - lengths[1]) > 3
        return parts + [Message("The two periods are not the same length.")] * are_unequal

    def _difference(self, names: Sequence[Argument], figures: Sequence[Any]) -> Message:
        if figures[0] == figures[1]:
            return Message("They are the same.")
        larger = int(figures[1] > figures[0])
        gap = self.turn.evidence.worked_out("one figure less the other", figures[larger] - figures[1 - larger])
        one, other = names[larger], names[1 - larger]
        return Message("That is {amount} more for {one} than for {other}.", amount=gap, one=one, other=other)


def _within(key: Any, searched: Period | None) -> Any:
    return (key.overlap(searched) or key) if searched and isinstance(key, Period) else key


def _key(key: Period | date | str | None) -> str | None:
    if not isinstance(key, Period):
        return str(key) if key else None
    if key == Period.month_of(key.start):
        return f"{key.start:%Y-%m}"
    return str(key.start.year) if key == span_of(key.start, "year") else key.start.isoformat()
