"""Typed values from the cells of a sheet. A bad cell is noted, and a stand-in returned, so that reading goes on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from counterfoil.administration.folders.dates import DateOrder, Dates, order_shown_by
from counterfoil.administration.folders.faults import Findings, quoted
from counterfoil.administration.folders.layouts import CsvOptions, plain
from counterfoil.administration.folders.numbers import Numbers, mark_shown_by
from counterfoil.administration.folders.sheets import Sheet
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money, decimals_of
from counterfoil.identity.bank_settings import BankSettings

T = TypeVar("T")

_NOTHING = {"", "-", "–", "—", "null", "NULL", "Null", "\\N", "N/A", "n/a", "#N/A", "NaN", "nan"}
_ALSO_SPELLED = {"canceled": "cancelled", "chequing": "checking", "current": "checking"}


class Table:
    """A sheet, with the way that its numbers and dates are written."""

    def __init__(self, name: str, sheet: Sheet, numbers: Numbers, dates: Dates, currency: str, findings: Findings):
        self.name, self.sheet, self.currency, self.findings = name, sheet, currency, findings
        self.numbers, self.dates = numbers, dates
        self.read_date = cache(dates.read)
        self.codes = {
            column: {plain(code): meaning for code, meaning in codes.items()}
            for column, codes in sheet.options.codes.items()
        }

    def __iter__(self) -> Iterator[Row]:
        return (Row(self, line, cells) for line, cells in self.sheet.rows)


def make_tables(
    sheets: Mapping[str, Sheet], settings: BankSettings, csv: CsvOptions, today: date, findings: Findings
) -> dict[str, Table]:
    """What `bank.toml` states comes first, then what the file itself shows, then what the folder's other files do."""
    orders: dict[str, DateOrder | None] = {
        name: order_shown_by(sheet.cells_of(sheet.layout.dates), settings.locale) for name, sheet in sheets.items()
    }
    shown = set(filter(None, orders.values()))
    common_order = shown.pop() if len(shown) == 1 else None
    tables = {}
    for name, sheet in sheets.items():
        order = sheet.options.date_order or csv.date_order or orders[name] or common_order
        numbers = Numbers(
            settings.currency,
            settings.locale,
            stated=sheet.options.decimal_mark or csv.decimal_mark,
            shown=mark_shown_by(sheet.cells_of(sheet.layout.numbers)),
        )
        dates = Dates(settings.locale, settings.timezone, today, order)
        tables[name] = Table(name, sheet, numbers, dates, settings.currency, findings)
    return tables


class Row:
    def __init__(self, table: Table, line: int, cells: Mapping[str, str]) -> None:
        self._table = table
        self._cells = cells
        self.line = line

    def fault(self, cause: str) -> None:
        self._table.findings.fault(self._table.sheet.file, self.line, cause)

    def text(self, column: str) -> str:
        text = self._cells.get(column, "")
        if codes := self._table.codes.get(column):
            text = codes.get(plain(text), text)
        return "" if text in _NOTHING else text

    def required(self, column: str) -> str:
        if not (text := self.text(column)):
            self.fault(f"{column} is empty. Fill it in.")
        return text

    def choice(self, column: str, default: str | None = None) -> Any:
        text = self.text(column) or default or self.required(column)
        choices = self._table.sheet.layout.choices[column]
        if text in choices or not text:
            return text
        meant = _ALSO_SPELLED.get(plain(text), plain(text))
        if not (found := next((choice for choice in choices if plain(choice) == meant), None)):
            self.fault(
                f"{column} {quoted(text)} is none of {', '.join(choices)}. "
                f"Mend it, or say what it means under [csv.{self._table.name}.codes.{column}] in bank.toml."
            )
        return found

    def money(self, column: str) -> Money | None:
        currency = self._table.currency
        number = self.number(column, three_decimals_usual=decimals_of(currency) == 3)
        return None if number is None else self._parsed(column, lambda _: Money.parse(number, currency))

    def limit(self, column: str) -> Money | None:
        if (limit := self.money(column)) and limit.minor < 0:
            self.fault(f"{column} is negative. Write a limit without a sign.")
        return limit

    def number(self, column: str, *, three_decimals_usual: bool) -> Decimal | None:
        return self._parsed(
            column, lambda text: self._table.numbers.read(text, three_decimals_usual=three_decimals_usual)
        )

    def day(self, column: str, *, past: bool = False) -> date | None:
        return self._parsed(column, lambda text: self._table.read_date(text, past=past))

    def expiry(self, column: str) -> date | None:
        return self._parsed(column, self._table.dates.read_expiry)

    def _parsed(self, column: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(text) if (text := self.text(column)) else None
        except Invalid as error:
            self.fault(f"{column} {error}")
            return None
