"""A query in words. They are made from the query that ran, so that a person can always see a misreading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.language.messages import Argument, Counted, Listing, Message
from counterfoil.queries.labels import category_name, label_of, word_for
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.subjects import NAME, SUBJECTS, Subject

_KINDS_OF_TRANSACTION = {
    "spending": Message("spending"),
    "payment": Message("purchases and direct debits"),
    "purchase": Message("purchases"),
    "direct_debit": Message("direct debits"),
    "direct_deposit": Message("direct deposits"),
    "deposit": Message("cash and cheques paid in"),
    "any_deposit": Message("deposits"),
    "transfer": Message("transfers"),
    "atm": Message("cash withdrawals"),
    "fee": Message("fees"),
    "interest": Message("interest"),
    "refund": Message("refunds"),
}
_ORDERS = {
    "largest": Message("the largest first"),
    "smallest": Message("the smallest first"),
    "latest": Message("the latest first"),
    "earliest": Message("the earliest first"),
    "most_often": Message("the most frequent first"),
    "least_often": Message("the least frequent first"),
}


def counted(subject: Subject, count: int) -> Message:
    match subject.noun:
        case "cards":
            return Counted("{count} card", "{count} cards", count=count)
        case "accounts":
            return Counted("{count} account", "{count} accounts", count=count)
        case "customers":
            return Counted("{count} customer", "{count} customers", count=count)
        case "cases":
            return Counted("{count} case", "{count} cases", count=count)
    return Counted("{count} transaction", "{count} transactions", count=count)


@dataclass(frozen=True)
class Wording:
    subject: Subject
    currency: str
    names: Mapping[str, Argument] = field(default_factory=dict)
    """What to call a value that is an id."""
    whose: Argument | None = None
    """The person or the record that the query is confined to."""

    def query(self, query: Query, *leaving_out: Filter) -> list[Argument]:
        """A phrase for each filter, and for the grouping and the order."""
        phrases: list[Argument] = [self.filter(each) for each in query.filters if each not in leaving_out]
        if self.whose:
            phrases.insert(0, self.whose)
        if query.group:
            phrases.append(Message("split by {group}", group=label_of(query.group, capital=False)))
        if query.order:
            phrases.append(_ORDERS[query.order])
        if query.skip and query.limit:
            phrases.append(Message("after the first {count}", count=query.skip))
        return phrases

    def filter(self, each: Filter) -> Argument:
        if each.negated and each.field in (NAME, "merchant", "category"):
            return Message("leaving out {what}", what=Listing([self.bare(one) for one in each.any_of]))
        if each.negated and each.any_of[0] == Condition(field=each.field, low="1", having=each.any_of[0].having):
            return Message("with no {what}", what=self._records(each.any_of[0]))
        phrase = Listing([self.condition(one) for one in each.any_of], either=True)
        if not each.negated:
            return phrase
        is_a_noun = self.subject.noun == "transactions" and each.field in ("kind", "direction")
        return Message("leaving out {what}", what=phrase) if is_a_noun else Message("not {what}", what=phrase)

    def condition(self, condition: Condition) -> Argument:
        match self.subject.fields[condition.field].type, condition.field:
            case "text", "merchant":
                return Message("at {merchant}", merchant=self.bare(condition))
            case "text", "to_account":
                return Message("to {account}", account=self.bare(condition))
            case "text", "category" | "account" | "name":
                return Message("on {name}", name=self.bare(condition))
            case "date", "expires":
                return Message("expiring {when}", when=_when(condition))
            case "date", "opened":
                return Message("opened {when}", when=_when(condition))
            case "date", "born":
                return Message("born {when}", when=_when(condition))
            case "date", _:
                return _when(condition)
            case "money", "balance":
                return Message("with a balance {size}", size=self._size(condition))
            case "number", _:
                return Message("aged {size}", size=self._size(condition))
            case "related", _:
                return self._related(condition)
        return self.bare(condition)

    def bare(self, condition: Condition) -> Argument:
        """With no word before it, as the label of a row."""
        if condition.value is not None:
            return self.value(condition.field, condition.value, capital=False)
        if self.subject.fields[condition.field].type != "date":
            return self._size(condition)
        return condition.period if condition.low and condition.high else _when(condition)

    def value(self, field: str, value: str | Period | None, *, capital: bool = True) -> Argument:
        if value is None or isinstance(value, Period):
            return value or Message("Not stated")
        if self.subject.noun == "transactions" and field == "kind":
            return _KINDS_OF_TRANSACTION[value]
        if self.subject.fields[field].type == "choice":
            return word_for(value, capital=capital)
        return category_name(value) if field == "category" else self.names.get(value, value)

    def _size(self, condition: Condition) -> Argument:
        is_money = self.subject.fields[condition.field].type == "money"
        low, high = (
            None if bound is None else Money.rounded(Decimal(bound), self.currency) if is_money else int(Decimal(bound))
            for bound in (condition.low, condition.high)
        )
        if low is not None and high is not None:
            if low == high:
                return Message("of exactly {size}", size=low)
            return Message("between {low} and {high}", low=low, high=high)
        if low is not None:
            return Message("over {size}", size=low) if condition.strict else Message("of {size} or more", size=low)
        assert high is not None
        return Message("under {size}", size=high) if condition.strict else Message("of {size} or less", size=high)

    def _records(self, condition: Condition) -> Argument:
        other = Wording(SUBJECTS[condition.field], self.currency, self.names)
        what: Argument = label_of(condition.field, capital=False)
        if condition.having:
            which = Listing([other.filter(each) for each in condition.having], only_commas=True)
            what = Message("{what} ({which})", what=what, which=which)
        return what

    def _related(self, condition: Condition) -> Argument:
        what = self._records(condition)
        if (condition.low, condition.high, condition.strict) == ("1", None, False):
            return Message("with {what}", what=what)
        return Message("with a number of {what} {size}", what=what, size=self._size(condition))


def _when(condition: Condition) -> Message:
    period = condition.period
    if period.start == date.min:
        return Message("up to {date}", date=period.end)
    if period.end == date.max:
        return Message("from {date}", date=period.start)
    if period.start == period.end:
        return Message("on {date}", date=period.start)
    return Message("in {period}", period=period)
