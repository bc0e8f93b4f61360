"""Typed values from the cells of a sheet. A bad cell is noted, and a stand-in returned, so that reading goes on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeVar

from counterfoil.administration.folders.dates import DateOrder, Dates, order_shown_by
from counterfoil.administration.folders.faults import Findings, quoted
from counterfoil.administration.folders.layouts import BySign, CsvOptions, plain
from counterfoil.administration.folders.numbers import Numbers, mark_shown_by
from counterfoil.administration.folders.sheets import Sheet
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money, decimals_of
from counterfoil.base.patterns import regex
from counterfoil.identity.bank_settings import BankSettings

T = TypeVar("T")

_NOTHING = {"", "-", "–", "—", "null", "NULL", "Null", "\\N", "N/A", "n/a", "#N/A", "NaN", "nan"}
_ALSO_SPELLED = {"canceled": "cancelled", "chequing": "checking", "current": "checking"}
_ALSO_SPELLED |= dict.fromkeys(("d", "dr", "db", "dbit", "-", "out"), "debit")
_ALSO_SPELLED |= dict.fromkeys(("c", "cr", "crdt", "+", "in"), "credit")
_AS_A_NUMBER = regex(r"(\d+|\d{1,3}(?:[,.' ]\d{3})+)(?:[.,]00?)?")
_PROGRESS_ROWS = 5000


class Table:
    """A sheet, with the way that its numbers and dates are written."""

    def __init__(self, name: str, sheet: Sheet, numbers: Numbers, dates: Dates, currency: str, findings: Findings):
        self.name, self.sheet, self.currency, self.findings = name, sheet, currency, findings
        self.numbers, self.dates = numbers, dates
        self.read_date = lru_cache(maxsize=4096)(dates.read)
        self.progress: Callable[[int, int], None] | None = None
        self.flag_columns = {flag: f"flags.{flag}" for flag in sheet.options.flags}
        self.codes = {
            column: {plain(code): meaning for code, meaning in codes.items()}
            for column, codes in sheet.options.codes.items()
        }

    def __iter__(self) -> Iterator[Row]:
        for done, (line, cells) in enumerate(self.sheet.rows(), 1):
            if self.progress and (done % _PROGRESS_ROWS == 0 or done == self.sheet.count):
                self.progress(done, self.sheet.count)
            yield Row(self, line, cells)


def make_tables(
    sheets: Mapping[str, Sheet],
    settings: BankSettings,
    csv: CsvOptions,
    today: date,
    findings: Findings,
    earlier_order: DateOrder | None,
) -> dict[str, Table]:
    """What `bank.toml` states comes first, then what the file shows, its neighbours, and the last export."""
    orders: dict[str, DateOrder | None] = {
        name: order_shown_by(sheet.cells_of(sheet.layout.dates), settings.locale) for name, sheet in sheets.items()
    }
    shown: set[DateOrder | None] = set(filter(None, orders.values())) or {earlier_order}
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
        self.currency, self.flag_columns = table.currency, table.flag_columns

    def refuse(self, column: str, cause: str) -> None:
        sheet = self._table.sheet
        self._table.findings.fault(sheet.file, self.line, f"{sheet.spelling(column)} {cause}")

    def has(self, column: str) -> bool:
        return column in self._cells

    def text(self, column: str, *, is_money_in: bool = False) -> str:
        text = self._cells.get(column, "")
        if codes := self._table.codes.get(column):
            meaning = codes.get(plain(text), text)
            text = (meaning.money_in if is_money_in else meaning.money_out) if isinstance(meaning, BySign) else meaning
        return "" if text in _NOTHING and (column, text) != ("direction", "-") else text

    def digits(self, column: str) -> str:
        """Without the decimals and the thousands marks that a spreadsheet gives a whole number."""
        whole = _AS_A_NUMBER.fullmatch(text := self.text(column))
        return re.sub(r"\D", "", whole[1]) if whole else text

    def required(self, column: str) -> str:
        if not (text := self.text(column)):
            self.refuse(column, "is empty. Fill it in.")
        return text

    def meant(self, column: str, *, is_money_in: bool = False) -> str | None:
        """The one of the column's choices that the cell spells."""
        text, choices = self.text(column, is_money_in=is_money_in), self._table.sheet.layout.choices[column]
        if text in choices:
            return text
        meant = _ALSO_SPELLED.get(plain(text), plain(text))
        return next((choice for choice in choices if plain(choice) == meant), None)

    def choice(self, column: str, default: str | None = None, *, is_money_in: bool = False) -> Any:
        if found := self.meant(column, is_money_in=is_money_in):
            return found
        if not (text := self.text(column)):
            return default or self.required(column)
        self.refuse(
            column,
            f"{quoted(text)} is none of {', '.join(self._table.sheet.layout.choices[column])}. "
            f"Mend it, or say what it means under [csv.{self._table.name}.codes.{column}] in bank.toml.",
        )
        return None

    def check_currency(self) -> None:
        if (named := self.text("currency")) and not self._table.numbers.is_own_currency(named):
            self.refuse(
                "currency",
                f"{quoted(named)} is not {self.currency}, in which this bank's accounts are kept. "
                f"Export the amount in {self.currency}, or leave the row out. If it is a code for {self.currency}, "
                f"say so under [csv.{self._table.name}.codes.currency] in bank.toml.",
            )

    def percent(self, column: str) -> Decimal | None:
        rate = self._parsed(column, lambda text: self._table.numbers.read(text.strip("% "), three_decimals_usual=True))
        if rate is not None and not -100 < rate < 1000:
            self.refuse(column, f"{rate} is not a rate. Give percent a year, like 4.75.")
        return rate

    def money(self, column: str) -> Money | None:
        currency = self._table.currency
        number = self.number(column, three_decimals_usual=decimals_of(currency) == 3)
        return None if number is None else self._parsed(column, lambda _: Money.parse(number, currency))

    def limit(self, column: str) -> Money | None:
        if (limit := self.money(column)) and limit.minor < 0:
            self.refuse(column, "is negative. Write a limit without a sign.")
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
            self.refuse(column, str(error))
            return None
