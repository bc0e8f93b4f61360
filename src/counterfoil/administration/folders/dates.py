"""Dates as spreadsheets and core systems write them. `01/02/2026` is read only when something settles its order."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import Literal
from zoneinfo import ZoneInfo

from babel.dates import get_day_names

from counterfoil.administration.folders.faults import quoted
from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period
from counterfoil.language.dates import date_order
from counterfoil.language.month_names import month_named

DateOrder = Literal["dmy", "mdy", "ymd"]

_NUMERIC = regex(r"(\d{1,2})([./ -]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?")
_YEAR_FIRST = regex(r"(\d{4})[./ -] ?(\d{1,2})[./ -] ?(\d{1,2})\.?|(\d{4})(\d\d)(\d\d)")
_TIME = regex(r"(?:T|,? +)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]\.?m\.?)?$", re.IGNORECASE)
_ZONED = regex(r"\d{4}-\d\d-\d\d[T ][\d:.]+ ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)")
_MONTH = regex(r"(?P<month>\d{1,2}|[^\W\d]+)\.?[./ -]+(?P<year>\d{4}|\d\d)|(?P<y>\d{4})[./-](?P<m>\d{1,2})")
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "de"}
_YEARS_AHEAD = 20


def order_shown_by(texts: Iterable[str], locale: str) -> DateOrder | None:
    """The one order in which the most of these dates can be read. A few bad dates then stand out as faults."""
    counts: dict[DateOrder, int] = {"dmy": 0, "mdy": 0, "ymd": 0}
    for text in {_TIME.sub("", text) if ":" in text else text for text in texts}:
        if parts := _NUMERIC.fullmatch(text):
            for order in _readings(parts, locale):
                counts[order] += 1
    (best, most), (_, next_most), _ = sorted(counts.items(), key=lambda item: -item[1])
    return best if most > next_most else None


class Dates:
    """Reads the dates of one file."""

    def __init__(self, locale: str, timezone: str, today: date, order: DateOrder | None) -> None:
        self._locale = locale
        self._zone = ZoneInfo(timezone)
        self._today = today
        self.order = order

    def read(self, text: str, *, past: bool = False) -> date:
        """With `past`, as for a birth date, a year of two digits is never in the future."""
        try:
            year, month, day = self._parts_of(text)
            found = date(self._in_full(year, past), month, day)
        except (ValueError, OverflowError):
            hint = "A spreadsheet has saved it as a count of days: format the column as dates."
            cure = hint if re.fullmatch(r"\d{5}(\.\d+)?", text) else "Write it like 2026-01-31."
            raise Invalid(f"{quoted(text)} is not a date. {cure}") from None
        if not 1880 <= found.year <= 2200:
            raise Invalid(f"{quoted(text)} is not a date of our time. Check its year, or leave it empty.")
        return found

    def read_expiry(self, text: str) -> date:
        """A date, or a month, which runs to its last day."""
        if not (parts := _MONTH.fullmatch(text)):
            return self.read(text)
        name = parts["month"] or parts["m"]
        month = int(name) if name.isdecimal() else month_named(name, self._locale) or 0
        year = self._in_full(int(parts["year"] or parts["y"]), past=False)
        if not (1 <= month <= 12 and year >= 1880):
            raise Invalid(f"{quoted(text)} is not a month. Write it like 2029-05, or 05/29.")
        return Period.month_of(date(year, month, 1)).end

    def _parts_of(self, text: str) -> tuple[int, int, int]:
        if _ZONED.fullmatch(text):
            there = datetime.fromisoformat(re.sub(r" ?(Z|UTC)$", "Z", text)).astimezone(self._zone)
            return there.year, there.month, there.day
        text = _TIME.sub("", text)
        if parts := _YEAR_FIRST.fullmatch(text):
            year, month, day = (int(part) for part in parts.groups() if part)
            if year < 100:
                raise ValueError
            return year, month, day
        if parts := _NUMERIC.fullmatch(text):
            return self._in_order(parts)
        return self._with_month_name(text)

    def _in_order(self, parts: re.Match[str]) -> tuple[int, int, int]:
        readings = _readings(parts, self._locale, stated=self.order)
        if not readings:
            raise ValueError
        if self.order in readings:
            return readings[self.order]
        if self.order:
            raise Invalid(f"{quoted(parts[0])} is not in the order {self.order}, as the other dates are. Mend it.")
        if len(set(readings.values())) > 1:
            orders = " or ".join(f'"{order}"' for order in readings)
            raise Invalid(
                f"{quoted(parts[0])} is ambiguous, and no other date shows whether the day or the month comes first. "
                f"Say which with date_order = {orders} under [csv] in bank.toml."
            )
        return next(iter(readings.values()))

    def _with_month_name(self, text: str) -> tuple[int, int, int]:
        figures = re.findall(r"\d+", text)
        words = [word for word in re.findall(r"[^\d\s.,/'-]+", text.casefold()) if word not in _FILLERS]
        *before, name = words
        if (
            not (month := month_named(name, self._locale))
            or len(figures) != 2
            or not set(before) <= _weekdays(self._locale)
        ):
            raise ValueError
        year, day = figures if len(figures[0]) == 4 else reversed(figures)
        if len(year) not in (2, 4):
            raise ValueError
        return int(year), month, int(day)

    def _in_full(self, year: int, past: bool) -> int:
        latest = self._today.year + (0 if past else _YEARS_AHEAD)
        return year if year > 99 else latest - (latest - year) % 100


def _readings(
    parts: re.Match[str], locale: str, stated: DateOrder | None = None
) -> dict[DateOrder, tuple[int, int, int]]:
    first, second, third = int(parts[1]), int(parts[3]), int(parts[4])
    possible: dict[DateOrder, tuple[int, int, int]] = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if parts[2] == "." and stated != "mdy" and date_order(locale) == "dmy":
        del possible["mdy"]  # where the day comes first, no spreadsheet writes the month first with dots
    if stated == "ymd" or parts[2] == "-" or date_order(locale).startswith("y"):
        possible["ymd"] = (first, second, third)
    readings = {}
    for order, (year, month, day) in possible.items():
        with suppress(ValueError):
            date(year if year > 99 else 2000 + year, month, day)
            readings[order] = (year, month, day)
    return readings


@cache
def _weekdays(locale: str) -> set[str]:
    names = (get_day_names(width, locale=each) for each in ("en", locale) for width in ("wide", "abbreviated"))
    return {name.casefold().rstrip(".") for by_number in names for name in by_number.values()}
