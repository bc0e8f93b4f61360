"""Columns that the layout doesn't name. One that could change what an amount means is read, or stops the import."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from babel.numbers import is_currency

from counterfoil.administration.folders.layouts import LAYOUTS, plain
from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex

MOST_VALUES = 60

_DEBIT, _CREDIT = "(?:d|dr|db|dbt|debit)", "(?:c|cr|cdt|credit)"
_NAMES_A_DIRECTION = regex(
    rf"(?:^|amount|amt|txn|tran)(?:{_DEBIT}(?:or)?{_CREDIT}|{_CREDIT}(?:or)?{_DEBIT}|sign|inout)"
    r"(?:ind|indicator|flag|code|cd|mark|type)?$"
)
_SURE_DIRECTIONS = {"dr", "cr", "db", "debit", "credit", "dbit", "crdt", "+", "-"}
_LIKE_DIRECTIONS = {*_SURE_DIRECTIONS, *"dcwio", "in", "out", "dep", "wd", "wdl", "deposit", "withdrawal"}
_NAMES_A_CURRENCY = regex(r"currenc|ccy|^curr?(?:code|cd)?$|curr$")
_OF_THE_PURCHASE = regex(r"orig|foreign|local|merchant|fx")  # what was paid abroad, beside what was posted
_NAMES_A_CHANGE = regex(
    r"revers|^rev(?:ind|flag)?$|rvsl|void|storno|cancel|delet|pending|posted|declin"
    r"|^(?:is)?(?:hold|memopost|debit|credit)(?:ind|flag)?$"
    r"|exponent|scale|decimal|multiplier|^units?$|minorunit|status|^state$"
)
_NAMES_AN_AMOUNT = regex(r"(?:debit|credit|dr|cr|withdrawal|deposit|paidin|paidout)s?(?:amount|amt)?")
_AS_USUAL = {"n", "no", "false", "f", "0", "0.00", "-", "null", "posted", "booked", "settled", "cleared", "active"}
_FLAG_LENGTH = 12


@dataclass
class UnknownColumn:
    name: str
    values: set[str] = field(default_factory=set)
    """The first few that differ, in lower case."""


def meaning_of(column: UnknownColumn, table: str, has: Callable[[str], bool], currency: str) -> str | None:
    """The column of Counterfoil's that it plainly is, or None if it is harmless. Raises `Invalid` if in doubt."""
    name, values, known = plain(column.name), column.values, LAYOUTS[table].columns
    if "currency" not in LAYOUTS[table].optional or not values:
        return None
    are_codes = all(is_currency(value.upper()) for value in values)
    if (_NAMES_A_CURRENCY.search(name) or are_codes) and not _OF_THE_PURCHASE.search(name):
        if not has("currency") and (_NAMES_A_CURRENCY.search(name) or currency.lower() in values):
            return "currency"
        if values != {currency.lower()}:
            raise _doubt(column, table, "name another currency", "currency")
    if "direction" not in known or "card" in name:
        return None
    is_direction = _NAMES_A_DIRECTION.search(name) or (values <= _SURE_DIRECTIONS and values != {"-"})
    if is_direction and not has("direction"):
        if table == "accounts" and not _NAMES_A_DIRECTION.search(name) and values & {"debit", "credit"}:
            raise _doubt(column, table, "say which balances are owed", "direction")  # or only the kind of card
        return "direction"
    if table == "transactions":
        _refuse_if_it_bears_on_amounts(column, has)
    return None


def _refuse_if_it_bears_on_amounts(column: UnknownColumn, has: Callable[[str], bool]) -> None:
    name, values = plain(column.name), column.values
    is_split = has("direction") or (has("money_in") and has("money_out"))
    if values <= _AS_USUAL:
        return
    if not is_split and (values <= _LIKE_DIRECTIONS or _NAMES_AN_AMOUNT.fullmatch(name)):
        instead = "direction" if values <= _LIKE_DIRECTIONS else "money_in or money_out"
        raise _doubt(column, "transactions", "say which way the money went", instead)
    is_a_flag = len(values) <= 8 and all(
        len(value) <= _FLAG_LENGTH and not re.search(r"\d\d", value) for value in values
    )
    is_a_place = name == "state" and all(len(value) == 2 for value in values)
    if _NAMES_A_CHANGE.search(name) and is_a_flag and not is_a_place:
        raise _doubt(column, "transactions", "change what an amount means", "status or direction")


def _doubt(column: UnknownColumn, table: str, could: str, instead: str) -> Invalid:
    return Invalid(
        f"The column {column.name} could {could}. Map it to {instead} under [csv.{table}.columns] in bank.toml, "
        f'or if it has no bearing, put ignore = ["{column.name}"] under [csv.{table}].'
    )
