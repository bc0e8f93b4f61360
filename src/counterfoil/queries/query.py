"""A query is plain data, so that it can be stored with a conversation, edited by a follow-up and sent over MCP."""

from __future__ import annotations

from datetime import date, timedelta
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from counterfoil.base.periods import Period

Aggregate: TypeAlias = Literal["list", "count", "sum", "average", "distinct"]
Order: TypeAlias = Literal["largest", "smallest", "latest", "earliest", "most_often", "least_often"]
VAGUE_KINDS = frozenset({"spending", "payment"})


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Condition(_Part):
    """A field equals `value`, or lies between `low` and `high`."""

    field: str
    value: str | None = Field(default=None, max_length=200, pattern=r"^[^\x00]*$")
    low: str | None = Field(
        default=None,
        description="An ISO date or a decimal number, as is `high`. An amount is compared by its size, in or out.",
    )
    high: str | None = None
    strict: bool = Field(default=False, description="Leaves the bounds themselves out.")
    having: tuple[Filter, ...] = Field(
        default=(), description="On a field of related records: which of them count towards `low` and `high`."
    )

    @classmethod
    def during(cls, field: str, period: Period) -> Self:
        return cls(field=field, low=period.start.isoformat(), high=period.end.isoformat())

    @property
    def period(self) -> Period:
        """Of a condition on a date."""
        inward = timedelta(days=self.strict)
        start = date.fromisoformat(self.low) + inward if self.low else date.min
        return Period(start, date.fromisoformat(self.high) - inward if self.high else date.max)


class Filter(_Part):
    any_of: tuple[Condition, ...] = Field(min_length=1, max_length=50)
    negated: bool = False

    @classmethod
    def where(cls, field: str, *values: str, negated: bool = False) -> Self:
        return cls(any_of=tuple(Condition(field=field, value=value) for value in values), negated=negated)

    @property
    def field(self) -> str:
        return self.any_of[0].field

    @property
    def values(self) -> list[str]:
        return [condition.value for condition in self.any_of if condition.value is not None]

    @property
    def is_vague(self) -> bool:
        """It says only "spent" or "paid"."""
        return self.requires("kind") and len(self.any_of) == 1 and self.any_of[0].value in VAGUE_KINDS

    def tests(self, *fields: str) -> bool:
        return any(condition.field in fields for condition in self.any_of)

    def requires(self, field: str) -> bool:
        return not self.negated and all(condition.field == field for condition in self.any_of)


class Query(_Part):
    subject: str
    filters: tuple[Filter, ...] = Field(default=(), description="A record must pass them all.")
    aggregate: Aggregate = Field(
        default="list",
        description="`distinct` counts the groups. "
        "With a span of time as the group, `average` is that of the spans' sums.",
    )
    group: str | None = None
    order: Order | None = Field(
        default=None, description="Of the groups if there are any, and otherwise of the records."
    )
    limit: int | None = Field(default=None, ge=1, description='Keeps only so many, as in "the largest three".')
    skip: int = Field(default=0, ge=0)
    page_size: int = Field(default=15, description="How many of a list without a limit are shown at a time.")
    compare: bool = Field(
        default=False, description="Sets one filter's alternatives against each other, in place of adding them up."
    )

    @property
    def is_a_count(self) -> bool:
        return self.aggregate in ("count", "distinct") or self.order in ("most_often", "least_often")

    def required(self, field: str) -> list[Filter]:
        return [each for each in self.filters if each.requires(field)]

    def narrowed(self, *filters: Filter) -> Self:
        return self.but(filters=(*self.filters, *filters))

    def without(self, *filters: Filter) -> Self:
        return self.but(filters=tuple(each for each in self.filters if each not in filters))

    def allows(self, field: str, day: date) -> bool:
        dated = (each for each in self.filters if all(one.field == field for one in each.any_of))
        return all(any(day in one.period for one in each.any_of) != each.negated for each in dated)

    def span(self, field: str) -> Period | None:
        """The days that the filters on a date leave open. None if they leave none."""
        span: Period | None = Period(date.min, date.max)
        for each in self.required(field):
            periods = [condition.period for condition in each.any_of]
            span = span and span.overlap(Period(min(p.start for p in periods), max(p.end for p in periods)))
        return span
