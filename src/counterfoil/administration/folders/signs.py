"""How a file writes an ordinary debit and credit, where a column says which a row is. The other sign is a reversal."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from counterfoil.administration.folders.cells import Row, Table
from counterfoil.administration.folders.numbers import HAS_A_MINUS
from counterfoil.base.errors import Invalid
from counterfoil.base.money import decimals_of

_SIGNS = {"positive": 1, "negative": -1, None: 0}
_FEW_REVERSALS, _DEBITS_TO_A_REVERSAL = 5, 10


class Signs(NamedTuple):
    debit: int
    credit: int
    are_debits_settled: bool
    """If not, the amounts have signs of their own, which the bank has not vouched for."""
    are_credits_settled: bool


class _Figure(NamedTuple):
    row: Row
    text: str
    sign: int
    """That of an ordinary row, if this one is ordinary or a refund."""


def read_signs(table: Table, leads: dict[str, int]) -> Signs:
    """A doubt is a fault. Adds what the file settles to `leads`, which has what earlier ones did."""
    sheet = table.sheet
    debit, credit = _SIGNS[sheet.options.debits], _SIGNS[sheet.options.credits]
    if not (sheet.has("money_out") or sheet.has("direction")):
        return Signs(debit or 1, credit or 1, debit < 0, credit > 0)
    votes, lines = Counter[tuple[str, int]](), dict[tuple[str, int], int]()
    for side, figure in _figures(table):
        votes[side, figure.sign] += 1
        lines.setdefault((side, figure.sign), figure.row.line)

    def doubt(side: str, sign: int, cause: str) -> None:
        cure = f'Say how an ordinary one is written, with {side}s = "positive" or "negative" under [csv.transactions].'
        table.findings.fault(sheet.file, lines[side, sign], f"{cause} {cure}")

    if not credit and votes["credit", -1] > votes["credit", 1]:
        doubt("credit", -1, "Most credits have a minus, and may be reversals.")
    column = "money_out" if sheet.has("money_out") else "direction"
    lead, earlier = votes["debit", 1] - votes["debit", -1], leads.get(column, 0)
    sign = debit or (-1 if (earlier or lead) < 0 else 1)
    # In any long history some reversal is of a part, or of a debit from before it.
    is_plain = votes["debit", 1] >= _DEBITS_TO_A_REVERSAL * votes["debit", -1]
    if not debit and earlier:
        # An earlier minus counts for less, since it may itself have been a reversal.
        if -sign * lead > min(_FEW_REVERSALS, abs(earlier) - (earlier < 0)):
            doubt(
                "debit", -sign, "Most debits have the opposite sign to those of earlier exports, and may be reversals."
            )
    elif not (debit or is_plain) and votes["debit", -sign] and not _all_undo_a_debit(table, -sign, is_a_tie=not lead):
        doubt("debit", -sign, "Debits have both signs, and nothing shows which are reversals.")
    leads[column] = sign * max(sign * lead, sign * earlier, abs(debit))
    return Signs(sign, credit or 1, True, True)


def _figures(table: Table) -> Iterator[tuple[str, _Figure]]:
    for row in (Row(table, line, cells) for line, cells in table.sheet.rows()):
        direction = row.meant("direction")
        for side, column in (("debit", "money_out"), ("credit", "money_in")):
            text = row.text(column) or (row.text("amount") if direction == side else "")
            if re.search("[1-9]", text):
                is_given_back = side == "debit" and row.meant("kind") == "refund"
                yield side, _Figure(row, text, -1 if bool(HAS_A_MINUS.search(text)) != is_given_back else 1)


def _all_undo_a_debit(table: Table, sign: int, *, is_a_tie: bool) -> bool:
    """Whether each row of that sign has a debit of its account and size to undo, on its day or before."""

    def debits(of_sign: int) -> Iterator[tuple[tuple[str, Decimal], date]]:
        for figure in (each for side, each in _figures(table) if side == "debit" and each.sign == of_sign):
            with suppress(Invalid):  # the row's own reading names the fault
                size = abs(table.numbers.read(figure.text, three_decimals_usual=decimals_of(table.currency) == 3))
                yield (figure.row.text("account"), size), table.read_date(figure.row.text("date"))

    waiting: dict[tuple[str, Decimal], list[date]] = {}
    for key, day in debits(sign):
        insort(waiting.setdefault(key, []), day)
    for key, day in debits(-sign):
        days = waiting.get(key, [])
        # With as many of each sign, a pair on one day could be read either way.
        if (at := (bisect_right if is_a_tie else bisect_left)(days, day)) < len(days):
            del days[at]
    return not any(waiting.values())
