"""Columns that the layout doesn't name. One that could change what an amount means is read, or stops the import."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from babel.numbers import get_currency_symbol, is_currency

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
_NAMES_A_CURRENCY = regex(r"currenc|ccy|4217|^curr?(?:code|cd)?$|curr$")
_OF_THE_PURCHASE = regex(r"orig|foreign|local|merchant|fx")  # what was paid abroad, beside what was posted
_A_CHANGE = "revers|rvsl|void|storno|cancel|delet|correction|pending|declin"
_IS_A_CHANGE = regex(_A_CHANGE)
_NAMES_A_CHANGE = regex(rf"{_A_CHANGE}|^rev(?:ind|flag)?$|^(?:is)?(?:hold|memopost)(?:ind|flag)?$|status|^state$")
_MATTERS_EITHER_WAY = regex(r"posted|^(?:is)?(?:settled|booked|debit|credit)(?:ind|flag)?$")
_NAMES_A_SCALE = regex(r"exponent|scale|decimal|multiplier|^units?$|minorunit")
_NAMES_AN_AMOUNT = regex(r"(?:debit|credit|dr|cr|withdrawal|deposit|paidin|paidout)s?(?:amount|amt)?")
_UNSET = {"n", "no", "false", "f", "0", "0.00", "-", "null"}
_POSTED = {"posted", "booked", "settled", "cleared", "active"}
_FLAG_LENGTH = 12


@dataclass
class UnknownColumn:
    name: str
    values: set[str] = field(default_factory=set)
    """The first few that differ, in lower case."""


def meaning_of(
    column: UnknownColumn, table: str, has: Callable[[str], bool], currency: str, *, has_signs: bool
) -> str | None:
    """The column of Counterfoil's that it plainly is, or None if it is harmless. Raises `Invalid` if in doubt.

    `has_signs` is whether any amount of the file has a minus.
    """
    name, values, known = plain(column.name), column.values, LAYOUTS[table].columns
    if "currency" not in LAYOUTS[table].optional or not values:
        return None
    are_codes = all(is_currency(value.upper()) for value in values)
    if (_NAMES_A_CURRENCY.search(name) or are_codes) and not _OF_THE_PURCHASE.search(name):
        if not has("currency") and (_NAMES_A_CURRENCY.search(name) or currency.lower() in values):
            return "currency"
        if values != {currency.lower()}:
            raise _doubt(column, table, "name another currency", "currency")
    symbols = {value for value in values if len(value) == 1 and unicodedata.category(value) == "Sc"}
    if symbols - {get_currency_symbol(currency, "en")[-1]} and not _OF_THE_PURCHASE.search(name):
        raise _doubt(column, table, "name another currency", "currency")
    if _NAMES_A_SCALE.search(name) and _is_a_flag(values) and not values <= _UNSET:
        raise Invalid(
            f"The column {column.name} could scale the amounts. Export them in {currency}, and {_ignore(column, table)}"
        )
    if "direction" not in known or "card" in name:
        return None
    is_direction = _NAMES_A_DIRECTION.search(name) or (values <= _SURE_DIRECTIONS and values != {"-"})
    if is_direction and not has("direction"):
        if table == "accounts" and not _NAMES_A_DIRECTION.search(name) and values & {"debit", "credit"}:
            raise _doubt(column, table, "say which balances are owed", "direction")  # or only the kind of card
        return "direction"
    if table == "transactions":
        _refuse_if_it_bears_on_amounts(column, has, has_signs)
    return None


def _refuse_if_it_bears_on_amounts(column: UnknownColumn, has: Callable[[str], bool], has_signs: bool) -> None:
    name, values = plain(column.name), column.values
    is_split = has("direction") or (has("money_in") and has("money_out"))
    if values <= (_POSTED if _MATTERS_EITHER_WAY.search(name) else _POSTED | _UNSET):
        return
    # Beside unsigned amounts, any two or three codes may be the core's own for in and out.
    is_like_directions = values <= _LIKE_DIRECTIONS or (not has_signs and len(values) in (2, 3) and _is_a_flag(values))
    if not is_split and (is_like_directions or _NAMES_AN_AMOUNT.fullmatch(name)):
        instead = "direction" if is_like_directions else "money_in or money_out"
        raise _doubt(column, "transactions", "say which way the money went", instead)
    is_a_place = name == "state" and all(len(value) == 2 for value in values)
    is_named = _NAMES_A_CHANGE.search(name) or _MATTERS_EITHER_WAY.search(name)
    if _is_a_flag(values) and not is_a_place and (is_named or any(map(_IS_A_CHANGE.match, values))):
        raise _doubt(column, "transactions", "change what an amount means", "status or direction")


def _is_a_flag(values: set[str]) -> bool:
    return len(values) <= 8 and all(len(value) <= _FLAG_LENGTH and not re.search(r"\d\d", value) for value in values)


def _doubt(column: UnknownColumn, table: str, could: str, instead: str) -> Invalid:
    return Invalid(
        f"The column {column.name} could {could}. Map it to {instead} under [csv.{table}.columns] in bank.toml, "
        f"or if it has no bearing, {_ignore(column, table)}"
    )


def _ignore(column: UnknownColumn, table: str) -> str:
    return f'put ignore = ["{column.name}"] under [csv.{table}].'
