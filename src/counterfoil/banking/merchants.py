"""Gives a transaction the merchant and the category that its core left out. It is done on reading, so a change to the
bank's table holds for every row at once, and what the core sent stays as it was."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from counterfoil.banking.activity import is_check, number_of_check
from counterfoil.banking.descriptors import has_references, is_raw, merchant_in, without_channel
from counterfoil.banking.records import Transaction
from counterfoil.identity.bank_settings import Merchant

_SPENDING = ("purchase", "direct_debit", "refund")
_WITH_A_PARTY = (*_SPENDING, "direct_deposit")
_LONGEST_KEY = 6

Words = tuple[str, ...]


class Merchants:
    def __init__(self, own: Mapping[str, Merchant] | None = None) -> None:
        self._listed = own or {}

    def sorted(self, rows: Iterable[Transaction]) -> tuple[Transaction, ...]:
        return tuple(self._sorted(row) if _has_a_party(row) else row for row in rows)

    def _sorted(self, row: Transaction) -> Transaction:
        given = row.merchant
        is_named = bool(given and not has_references(given) and not (given == row.description and is_raw(given)))
        if is_named and row.category:
            return row
        text = given or row.description
        name = given if is_named else merchant_in(text) if is_raw(text) else None
        ways = _words(without_channel(text)), _words(name or "")
        own, general = _found(self._own, ways), _found(_general(), ways)
        if not is_named:
            # A brand's name also starts those of others, as in "Apple Valley Dental", so it must be all of the name.
            name = own.name or (general.name if name and _is_brand(ways) else None) or name
        category = row.category
        if not category and row.kind in _SPENDING:
            usual = general.category if _is_brand(ways) else _by_trade(ways[1] or ways[0])
            category = _by_code().get(row.mcc or "") or (own.category and own.category.lower()) or usual
        return replace(row, merchant=name, category=category, description=row.description or ("" if is_named else text))

    @cached_property
    def _own(self) -> dict[Words, Merchant]:
        return {_words(start): merchant for start, merchant in self._listed.items()}


def _has_a_party(row: Transaction) -> bool:
    return row.kind in _WITH_A_PARTY and not (is_check(row) and number_of_check(row))


def _words(text: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", text.casefold().replace("'", "").replace("’", "")))


def _found(table: Mapping[Words, Merchant], ways: Iterable[Words]) -> Merchant:
    """By the longest start."""
    starts = (words[:length] for words in ways for length in range(min(len(words), _LONGEST_KEY), 0, -1))
    return next((table[start] for start in starts if start in table), _NOBODY)


def _is_brand(ways: tuple[Words, Words]) -> bool:
    """A common word, such as Shell or Target, names the brand only with nothing after it but a shop's usual words."""
    for words in ways:
        for length in range(min(len(words), _LONGEST_KEY), 0, -1):
            if words[:length] in _general():
                brand, rest = " ".join(words[:length]), (ways[1] or words)[length:]
                if brand in _tables()["surnames"]:
                    return _by_trade(rest) in (None, "fuel", _general()[words[:length]].category)
                return not is_a_common_word(brand) or {*rest} <= {*_tables()["shop_words"]}
    return False


def is_a_common_word(name: str) -> bool:
    return name in _tables()["common_words"]


def has_a_guessed_name(row: Transaction) -> bool:
    """Neither the core nor a table gave it, so it may be cut short, or hold a town or a core's code."""
    return _has_a_party(row) and (row.label.isupper() or row.merchant in (None, merchant_in(row.description)))


def _by_trade(words: Words) -> str | None:
    trades = _tables()["trades"]
    return next((category for word in reversed(words) for category, named in trades.items() if word in named), None)


_NOBODY = Merchant()


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("merchants.toml").read_text("utf-8"))


@cache
def _general() -> dict[Words, Merchant]:
    return {
        _words(spelling): Merchant(name=brand.partition("|")[0], category=category)
        for category, brands in _tables()["brands"].items()
        for brand in brands
        for spelling in brand.split("|")
    }


@cache
def _by_code() -> dict[str, str]:
    return {
        f"{code:04}": category
        for category, codes in _tables()["codes"].items()
        for run in codes.split()
        for code in range(int(run[:4]), int(run[-4:]) + 1)
    }
